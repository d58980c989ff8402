#include "cli/arguments.hpp"

#include "cli/command.hpp"
#include "cli/images.hpp"
#include "support/instance_names.hpp"
#include "support/os/files.hpp"
#include "support/text.hpp"

namespace koine::cli {
namespace {

bool names_png(const std::string& path) { return lower_case(path).ends_with(".png"); }

}  // namespace

Assignments parse_assignments(const char* flag, const std::vector<std::string>& words) {
  Assignments assignments;
  for (const std::string& word : words) {
    const std::size_t equals = word.find('=');
    if (equals == 0 || equals == std::string::npos || equals + 1 == word.size()) {
      throw UsageError{formatted("{} {}: write {} NAME=VALUE", flag, word, flag)};
    }
    assignments.emplace_back(trimmed(word.substr(0, equals)), word.substr(equals + 1));
  }
  return assignments;
}

Kernel choose_kernel(const Program& program, const Invocation& invocation) {
  if (is_instance_name(invocation.kernel)) return program.kernel(invocation.kernel);
  const std::vector<Signature> kernels = program.signatures();
  for (const KernelTemplate& each : program.templates()) {
    if (each.name != invocation.kernel && !(invocation.kernel.empty() && kernels.empty())) continue;
    throw UsageError{formatted("{0} is a template; give its arguments, as in --kernel '{0}<{1}>'",
                               each.name,
                               joined(each.template_parameters, ", ",
                                      [](const auto& parameter) { return parameter.name; }))};
  }
  if (kernels.empty()) throw DataError{invocation.file + " has no kernel"};
  if (invocation.kernel.empty() && kernels.size() == 1) return program.kernel(kernels[0].name);
  if (std::ranges::count(kernels, invocation.kernel, &Signature::name) == 0) {
    throw UsageError{formatted(
        "{}; choose with --kernel: {}",
        invocation.kernel.empty() ? "there are several kernels"
                                  : formatted("there is no kernel '{}'", invocation.kernel),
        joined(kernels, ", ", [](const Signature& kernel) { return kernel.name; }))};
  }
  return program.kernel(invocation.kernel);
}

CommandArguments::CommandArguments(const Queue& queue, const Signature& signature,
                                   const Assignments& given)
    : queue_{queue}, signature_{signature} {
  std::map<std::string, std::string> texts;
  for (const auto& [name, text] : given) {
    check_name("--arg", name);
    if (!texts.emplace(name, text).second) throw UsageError{"--arg " + name + " is given twice"};
  }
  for (const Parameter& parameter : signature.parameters) {
    if (texts.contains(parameter.name) || parameter.kind == Parameter::Kind::queue) continue;
    throw UsageError{formatted("--arg {}=... is missing; {}", parameter.name, parameter_list())};
  }
  for (const Parameter& parameter : signature.parameters) {
    const std::string context = formatted("--arg {} ({}): ", parameter.name, parameter.spelling);
    try {
      list_.push_back(argument_for(parameter, texts[parameter.name]));
    } catch (const UsageError& error) {
      throw UsageError{context + error.what()};
    } catch (const std::runtime_error& error) {
      throw DataError{context + error.what()};
    }
  }
}

void CommandArguments::check_is_output(const char* flag, const std::string& name,
                                       const std::string& path) const {
  check_name(flag, name);
  if (images_.contains(name)) {
    if (names_png(path)) check_suits_png(images_.at(name));
  } else if (!buffers_.contains(name) && !pipes_.contains(name)) {
    throw UsageError{formatted("{} {}: that is no buffer, image or pipe", flag, name)};
  } else if (names_png(path)) {
    throw UsageError{
        formatted("{} {}: only an image is saved as PNG; name a .npy file", flag, name)};
  }
}

void CommandArguments::save(const std::string& name, const std::string& path) const {
  names_png(path) ? save_png(queue_, images_.at(name), path) : read(name).save(path);
}

Elements CommandArguments::read(const std::string& name) const {
  if (images_.contains(name)) return elements_of(queue_, images_.at(name));
  if (pipes_.contains(name)) {
    const auto& [pipe, layout] = pipes_.at(name);
    const std::vector<std::byte> packets = queue_.read(pipe);
    queue_.write(pipe, packets);
    Elements elements{layout, {packets.size() / layout.size()}};
    std::ranges::copy(packets, elements.bytes().begin());
    return elements;
  }
  const auto& [buffer, layout, shape] = buffers_.at(name);
  Elements elements{layout, shape};
  queue_.read(buffer, elements.bytes());
  return elements;
}

std::string CommandArguments::parameter_list() const {
  const auto declaration = [](const Parameter& p) { return p.spelling + ' ' + p.name; };
  return formatted("the kernel is {}({})", signature_.name,
                   joined(signature_.parameters, ", ", declaration));
}

void CommandArguments::check_name(const char* flag, const std::string& name) const {
  if (std::ranges::count(signature_.parameters, name, &Parameter::name) > 0) return;
  throw UsageError{formatted("{} {}: no such parameter; {}", flag, name, parameter_list())};
}

Argument CommandArguments::pipe_for(const Parameter& parameter, const std::string& text) {
  const ElementLayout layout{parameter.type, signature_};
  const std::string form = lower_case(trimmed(text));
  const bool is_empty = form.starts_with("pipe:");
  Elements packets = is_empty ? Elements{layout, {0}} : elements_for(parameter, layout, text);
  const Pipe<std::byte> pipe{queue_, is_empty ? count_of(shape_in(form)) : packets.count(),
                             layout.size()};
  queue_.write(pipe, packets.bytes());
  pipes_.try_emplace(parameter.name, pipe, layout);
  return pipe;
}

Argument CommandArguments::argument_for(const Parameter& parameter, const std::string& text) {
  if (parameter.kind == Parameter::Kind::queue) return DeviceQueue{};
  if (parameter.kind == Parameter::Kind::sampler) return sampler_from_text(text);
  if (parameter.kind == Parameter::Kind::pipe) return pipe_for(parameter, text);
  if (parameter.kind == Parameter::Kind::image) {
    const Image image = image_from_text(queue_, parameter.image_kind, text);
    return images_.emplace(parameter.name, image).first->second;
  }
  const ElementLayout layout{parameter.type, signature_};
  const std::string form = lower_case(trimmed(text));
  const bool is_local = parameter.kind == Parameter::Kind::local_pointer;
  if (is_local != form.starts_with("local:")) {
    throw UsageError{is_local ? "local memory is given as local:N" : "this is no local pointer"};
  }
  if (is_local) return Local<std::byte>{count_of({count_of(shape_in(form)), layout.size()})};
  if (parameter.kind == Parameter::Kind::value) return value_for(parameter, layout, text);
  if (form == "null") return nullptr;

  NamedBuffer named{{}, layout, {}};
  if (form.starts_with("zeros:")) {
    named.shape = shape_in(form);
    named.buffer = {queue_, count_of({count_of(named.shape), layout.size()}), std::byte{0}};
  } else {
    Elements elements = elements_for(parameter, layout, text);
    named.shape = elements.shape();
    named.buffer = Buffer<std::byte>{queue_, elements.bytes()};
  }
  return buffers_.emplace(parameter.name, std::move(named)).first->second.buffer;
}

Argument CommandArguments::value_for(const Parameter& parameter, const ElementLayout& layout,
                                     const std::string& text) const {
  // As in OpenCL C, one number fills a vector.
  const bool fills = parameter.type.lanes > 1 && text.find_first_of(",:@") == std::string::npos;
  Elements elements = elements_for(
      parameter, layout, fills ? joined(std::vector(parameter.type.lanes, text), ",") : text);
  if (elements.count() != 1) {
    throw UsageError{formatted("it takes one value, not {}", elements.count())};
  }
  return Argument::from_bytes(elements.bytes());
}

Elements CommandArguments::elements_for(const Parameter& parameter, const ElementLayout& layout,
                                        const std::string& text) const {
  if (text.starts_with('@')) {
    const std::string path = text.substr(1);
    try {
      return Elements::from_array(layout, parse_npy(os::read_file(path, most_bytes())));
    } catch (const DataError& error) {
      throw DataError{formatted("cannot use {}: {}", path, error.what())};
    }
  }
  const std::string form = lower_case(trimmed(text));
  if (form.find(':') == std::string::npos) return Elements::from_list(layout, text);
  const std::string kind = form.substr(0, form.find(':'));
  if (kind != "zeros" && kind != "iota" && kind != "random") {
    throw UsageError{formatted("'{}:' is none of zeros:, iota:, random: and local:", kind)};
  }
  const Shape shape = shape_in(form);
  if (const std::uint64_t size = count_of({count_of(shape), layout.size()}); size > most_bytes()) {
    throw DataError{formatted("{} bytes are more than the device's memory allows a buffer, {}",
                              size, most_bytes())};
  }
  Elements elements{layout, shape};
  if (kind == "iota") elements.count_up();
  if (kind == "random") elements.randomize(parameter.name);
  return elements;
}

Shape CommandArguments::shape_in(const std::string& form) {
  return parse_sizes(form.substr(form.find(':') + 1), "x", form);
}

}  // namespace koine::cli
