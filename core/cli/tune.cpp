// `koine tune`.

#include <charconv>
#include <ostream>

#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "support/arithmetic.hpp"
#include "support/os/paths.hpp"
#include "support/text.hpp"

namespace koine::cli {
namespace {

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  return failure == std::errc{} && end == text.data() + text.size() ? std::optional{value}
                                                                    : std::nullopt;
}

/// Numbers and tuned macros joined by `*` and `/`, from left to right. Division rounds up.
std::uint64_t evaluate_size(std::string_view text, const Macros& macros) {
  std::uint64_t result = 1;
  char operation = '*';
  for (std::string_view rest = text; operation != '\0';) {
    const std::size_t end = std::min(rest.find_first_of("*/"), rest.size());
    const std::string term{trimmed(rest.substr(0, end))};
    const std::int64_t value =
        macros.contains(term) ? macros.at(term) : parse_integer(term).value_or(-1);
    const auto factor = static_cast<std::uint64_t>(value);
    if (value < 0 || (operation == '/' ? value == 0 : !product_fits(result, factor))) {
      throw UsageError{
          formatted("cannot work out the size '{}' at '{}': it takes whole numbers and the names "
                    "given to --try, joined by * and /",
                    text, term)};
    }
    result = operation == '/' ? divide_up(result, factor) : result * factor;
    operation = end < rest.size() ? rest[end] : '\0';
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return result;
}

Range range_for(const Invocation& invocation, const Macros& macros) {
  const auto sizes = [&](std::string_view list) {
    Shape values;
    for (const std::string_view size : split(list, ","))
      values.push_back(evaluate_size(size, macros));
    return values;
  };
  Range range{sizes(invocation.global)};
  if (!invocation.local.empty()) range = range.local(sizes(invocation.local));
  return invocation.offset.empty() ? range : range.offset(sizes(invocation.offset));
}

Search parse_search(const Invocation& invocation) {
  Search search{.range = [&](const Macros& macros) { return range_for(invocation, macros); },
                .tolerance = invocation.tolerance.value_or(Search{}.tolerance),
                .ulps = invocation.allowed_ulps};
  for (const auto& [name, list] : parse_assignments("--try", invocation.tried_macros)) {
    for (const std::string_view text : split(list, ",")) {
      const auto value = parse_integer(text);
      if (!value) throw UsageError{formatted("--try {}: '{}' is no whole number", name, text)};
      search.macros[name].push_back(*value);
    }
  }
  for (const std::string& sizes : invocation.tried_local_sizes)
    search.local_sizes.push_back(parse_sizes(sizes, ",", "--try-local"));
  return search;
}

/// Arguments are read by the signature, so one variant has to build first.
std::optional<Program> build_any(const Device& device, const Tunable& tunable, const Search& search,
                                 const Macros& chosen, std::optional<Error>& first_failure) {
  if (chosen.size() == search.macros.size()) {
    try {
      return Program::from_sources(device, tunable.sources,
                                   Variant{chosen}.applied_to(tunable.options));
    } catch (const Error& error) {
      if (!first_failure) first_failure = error;
      return {};
    }
  }
  const auto& [name, values] = *std::next(search.macros.begin(), std::ssize(chosen));
  for (const std::int64_t value : values) {
    Macros longer = chosen;
    longer[name] = value;
    if (auto program = build_any(device, tunable, search, longer, first_failure)) return program;
  }
  return {};
}

/// Of diagnostics, the first error.
std::string_view gist_of(std::string_view problem) {
  if (const std::size_t error = problem.find("error: "); error != problem.npos)
    problem.remove_prefix(error);
  return problem.substr(0, problem.find('\n'));
}

void show_trial(std::ostream& err, const Trial& trial) {
  const std::string flags = trial.variant.flags();
  err << formatted("[{}/{}] {}: ", trial.number, trial.count, flags.empty() ? "as it is" : flags);
  switch (trial.outcome) {
    case Trial::Outcome::timed:
      err << formatted("{:.4g} ms", trial.variant.time.count() * 1e3);
      break;
    case Trial::Outcome::unusable: err << "unusable: " << gist_of(trial.problem); break;
    case Trial::Outcome::wrong: err << "WRONG: " << trial.problem; break;
  }
  err << '\n' << std::flush;
}

}  // namespace

void tune_kernel(const Invocation& invocation, const Streams& streams) {
  Search search = parse_search(invocation);
  const Assignments given = parse_assignments("--arg", invocation.arguments);
  Tunable tunable{{Source::from_file(os::path_of(invocation.file))},
                  "",
                  invocation.build_options(),
                  invocation.label};
  const Queue queue{Device::select(invocation.backend, invocation.device)};

  std::optional<Error> failure;
  const std::optional<Program> program = build_any(queue.device(), tunable, search, {}, failure);
  if (!program) throw Error{*failure};
  const Kernel kernel = choose_kernel(*program, invocation);
  tunable.kernel = kernel.name();
  const CommandArguments arguments{queue, kernel.signature(), given};
  search.arguments = arguments.list();
  search.progress = [&](const Trial& trial) { show_trial(streams.err, trial); };

  streams.err << "Tuning " << tunable.kernel << " on " << queue.device().name() << '\n';
  queue.print_to([](std::string_view) {});
  const Variant best = tune(queue, tunable, search);
  streams.err << formatted("The best takes {:.4g} ms:\n", best.time.count() * 1e3);
  streams.out << best.flags() << '\n';
}

}  // namespace koine::cli
