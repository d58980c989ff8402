// A message of Oclgrind's is an unindented title, then indented lines. Those used here are:
//
//   First entity:  Global(15,0,0) Local(7,0,0) Group(1,0,0)
//     store i32 %conv, ...
//   At line 3 (column 11) of race.cl:

#include "runtime/base/race_report.hpp"

#include <algorithm>
#include <vector>

#include "support/formatted.hpp"
#include "support/text.hpp"

namespace koine::detail {
namespace {

struct RaceParty {
  std::string work_item;
  std::string group;
  std::string builtin;  ///< That the user's line calls, if the access is within one.
  std::string place;    ///< `file:line`
  bool is_plain_read = false;

  /// These are made to be used by many at once, and some are built on plain accesses.
  bool is_synchronized() const {
    return builtin.starts_with("atom") || builtin.find("pipe") != std::string::npos;
  }
  std::string who() const { return formatted("work-item {} of group {}", work_item, group); }
};

struct OclgrindMessage {
  std::string title;
  std::string detail;
  std::vector<RaceParty> parties;
};

/// Empty if `line` lacks `open`.
std::string_view text_between(std::string_view line, std::string_view open, char close) {
  const std::size_t start = line.find(open);
  if (start == std::string_view::npos) return {};
  line.remove_prefix(start + open.size());
  return line.substr(0, line.find(close));
}

std::string ids_after(std::string_view line, std::string_view open) {
  std::string ids = "(";
  for (const char c : text_between(line, open, ')')) {
    if (c != ' ') ids += c == ',' ? ", " : std::string{c};
  }
  return ids + ')';
}

void read_place(std::string_view line, RaceParty& party) {
  std::string_view file = line.substr(line.find(") of ") + 5);
  file.remove_suffix(1);
  if (file.starts_with('<')) {
    party.builtin = text_between(file, "<", '>');
    file.remove_prefix(std::min(party.builtin.size() + 2, file.size()));
  }
  party.place = formatted("{}:{}", file, text_between(line, "At line ", ' '));
}

std::vector<OclgrindMessage> messages_in(std::string_view log) {
  std::vector<OclgrindMessage> messages;
  for (std::size_t end = 0; !log.empty(); log.remove_prefix(std::min(end + 1, log.size()))) {
    end = std::min(log.find('\n'), log.size());
    const std::string_view line = log.substr(0, end);
    if (!line.empty() && line[0] != '\t') messages.push_back({std::string{line}});
    if (messages.empty()) continue;
    OclgrindMessage& message = messages.back();
    if (line.find("Global(") != std::string_view::npos && !line.starts_with("\t ")) {
      message.parties.push_back({ids_after(line, "Global("), ids_after(line, "Group(")});
    } else if (line.starts_with("\tWork-group: ")) {
      message.parties.push_back({.group = ids_after(line, "(")});
    } else if (line.starts_with("\tPrevious work-items")) {
      message.parties.emplace_back();
    } else if (line.starts_with("\tOnly ")) {
      message.detail = formatted("only {} of the {} work-items", text_between(line, "Only ", ' '),
                                 text_between(line, "out of ", ' '));
    } else if (!message.parties.empty() && message.parties.back().place.empty()) {
      if (line.starts_with("\tAt line ")) read_place(line, message.parties.back());
      message.parties.back().is_plain_read |= line.find(" = load ") != std::string_view::npos;
    }
  }
  return messages;
}

class RaceReport {
 public:
  RaceReport(const std::string& kernel, RaceHistory& history)
      : kernel_{kernel}, history_{history} {}

  void add(OclgrindMessage message) {
    if (message.title.find("data race") != std::string::npos && message.parties.size() == 2) {
      add_race(message.title, message.parties[0], message.parties[1]);
    } else if (message.title.starts_with("Work-group divergence") && !message.parties.empty()) {
      add_divergence(message);
    } else if (message.title.starts_with("Invalid ") && !message.parties.empty()) {
      const RaceParty& party = message.parties[0];
      add_once(party.place,
               formatted("{}: error: out-of-bounds {} by {}, in kernel '{}'\n", party.place,
                         text_between(message.title, "Invalid ", ' '), party.who(), kernel_));
      add_note("--check bounds tells the argument and the index");
    } else if (message.title.find("suppressing further") != std::string::npos) {
      add_once("", "error: Oclgrind stopped looking, after too many reports: try smaller ranges\n");
    } else if (!message.title.ends_with("exceeds static array size (1)")) {
      // An open array at the end of a struct is emitted with one element.
      add_once(message.title, formatted("error: Oclgrind says: {}\n", message.title));
    }
  }

  std::string text() const { return errors_.empty() ? "" : errors_ + notes_; }

 private:
  void add_once(const std::string& key, const std::string& error) {
    if (history_.errors.insert(kernel_ + ' ' + key).second) errors_ += error;
  }

  void add_note(std::string_view note) {
    if (history_.notes.insert(note).second) notes_ += formatted("note: {}\n", note);
  }

  void add_race(const std::string& title, RaceParty first, RaceParty second) {
    if (first.is_synchronized() && second.is_synchronized()) return;
    if (second.is_plain_read) std::swap(first, second);
    const char* verb = first.is_plain_read          ? "reads"
                       : title.starts_with("Write") ? "writes"
                                                    : "uses";
    const auto [one, other] = std::minmax(first.place, second.place);
    add_once(one + other,
             formatted("{}: error: data race in kernel '{}': {} {} {} memory that {} {}\n"
                       "{}: note: the other access is here\n",
                       first.place, kernel_, first.who(), verb, text_between(title, " at ", ' '),
                       second.who(), first.is_plain_read ? "writes" : verb, second.place));
    add_note(
        first.group != second.group
            ? "a barrier only joins the work-items of one group, and nothing orders one group "
              "against another: finish the work in a second kernel, or use atomics"
            : "within a group, put a barrier between the two accesses, with the fence for that "
              "memory: CLK_LOCAL_MEM_FENCE or CLK_GLOBAL_MEM_FENCE");
    add_note("accesses that the kernel orders through atomics are reported too, wrongly");
  }

  /// The parties are the group alone; or that, a work-item, and those that went to another barrier.
  void add_divergence(const OclgrindMessage& message) {
    const std::vector<RaceParty>& parties = message.parties;
    const bool has_parted = parties.size() == 3;
    const RaceParty& party = parties[has_parted ? 1 : 0];
    const std::string what = party.builtin.empty() ? "barrier" : party.builtin;
    add_once(
        party.place + what,
        formatted("{}: error: divergent barrier in kernel '{}': {} of group {} reach this {}\n{}",
                  party.place, kernel_,
                  message.detail.empty() ? "not all work-items" : message.detail, party.group, what,
                  has_parted ? parties[2].place + ": note: the others wait here\n" : ""));
    add_note("every work-item of a group must reach the same barriers and collectives");
  }

  const std::string& kernel_;
  RaceHistory& history_;
  std::string errors_;
  std::string notes_;
};

}  // namespace

std::string explain_oclgrind_log(std::string_view log, const std::string& kernel,
                                 RaceHistory& history) {
  RaceReport report{kernel, history};
  for (OclgrindMessage& message : messages_in(log)) report.add(std::move(message));
  return report.text();
}

}  // namespace koine::detail
