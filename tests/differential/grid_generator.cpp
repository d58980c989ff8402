#include "grid_generator.hpp"

#include <array>
#include <vector>

#include "dice.hpp"
#include "support/formatted.hpp"

namespace koine::differential {
namespace {

/// How one number in an element is read as a `uint`, and written from one.
struct Part {
  const char* member;
  const char* read;
  const char* written;
  bool adds = false;  ///< `+=` cannot overflow or round.
};

struct GridElement {
  const char* name;
  std::size_t size;
  std::vector<Part> parts;
};

const std::vector<GridElement>& grid_elements() {
  static const std::vector<GridElement> all{
      {"uchar", 1, {{"", "(uint)", "(uchar)", true}}},
      {"short", 2, {{"", "(uint)", "(short)", true}}},
      {"uint", 4, {{"", "", "", true}}},
      {"float", 4, {{"", "as_uint", "as_float"}}},
      {"ulong", 8, {{"", "folded", "spread", true}}},
      {"uchar4", 4, {{"", "as_uint", "as_uchar4"}, {".y", "(uint)", "(uchar)", true}}},
      {"Record",
       12,
       {{".p", "", "", true},
        {".q", "(uint)", "(short)", true},
        {".r", "(uint)", "(short)", true},
        {".s", "as_uint", "as_float"}}},
  };
  return all;
}

constexpr const char* grid_prelude = R"(typedef struct { uint p; short q, r; float s; } Record;
uint folded(ulong x) { return (uint)(x ^ x >> 32); }
ulong spread(uint x) { return x * 0x100000003ul; }
void stir(uint* x, uint y) { *x = *x * 33 + y; }
uint mirrored(int at, int end) { if (at < 0) return -at; return at >= end ? 2 * end - at - 1 : at; }
)";

/// They follow the types `A` and `B`.
constexpr const char* grid_helpers =
    R"(B fetched(global const B* from, uint at) { return from[at]; }
void copied(global A* to, global const A* from) { A whole = *from; *to = whole; }
)";

class GridWriter {
 public:
  explicit GridWriter(std::uint64_t seed) : dice_{seed} {}

  GridKernel write() && {
    const bool is_flat = dice_.one_in(3);
    const int beyond = grouping_ == Grouping::none && dice_.one_in(2) ? 3 : 0;
    const char* id = dice_.among({"int", "int", "uint", "size_t"});
    text_ = formatted(
        "{0}typedef {1} A;\ntypedef {2} B;\n{3}kernel void grid(global A* out, global A* other, "
        "global const B* in, global uint* counts, int w, int h, int n) {{\n",
        grid_prelude, output_.name, input_.name, grid_helpers);
    if (grouping_ == Grouping::barriers) line("local uint board[256];");
    const std::string first = global_id(0);
    line(is_flat ? formatted("{} i = {}, x = i % w, y = i / w;", id, first)
                 : formatted("{} x = {}, y = {}, i = y * w + x;", id, first, global_id(1)));
    line("int sizes[2] = {w, h};");
    if (grouping_ != Grouping::barriers) {
      // Tests that are the same for all work-items, though their variables may not stay so.
      if (dice_.one_in(3)) line(dice_.among({"if (sizes[1] < 1) return;", "if (!other) return;"}));
      if (beyond != 0 || dice_.one_in(2)) line("if (x >= w || y >= h) return;");
      if (dice_.one_in(4)) line("if (x < 1 || y < 1 || x >= w - 1) return;");
    }
    line("uint a = x, b = y * 7, c = n, kept[3] = {1, 2, 3};");
    if (has_alias_) line("uint* alias = &c;");
    if (dice_.one_in(4)) line("other += i; other -= i;");
    if (cells_ >= 32 && dice_.one_in(2)) walk_row();
    statements(2 + dice_.below(4));
    for (unsigned left = grouping_ == Grouping::barriers ? 1 + dice_.below(2) : 0; left > 0; --left)
      exchange();
    store("out", "a ^ b * 3 ^ c * 5 ^ kept[1]");
    Range range =
        is_flat ? Range{width_ * height_ + beyond} : Range{width_ + beyond, height_ + beyond};
    if (grouping_ != Grouping::none) {
      const int across = dice_.one_in(2) ? 16 : 32;
      range = is_flat ? range.local(8 * across) : range.local(across, 8);
    }
    return {text_ + "}\n", range, width_, height_, cells_, output_.size, input_.size};
  }

 private:
  /// How much the kernel knows of its groups.
  enum class Grouping : std::uint8_t { none, ids, barriers };

  std::string global_id(unsigned dimension) {
    if (grouping_ == Grouping::none || dice_.one_in(3))
      return formatted("get_global_id({})", dimension);
    return formatted("get_group_id({0}) * get_local_size({0}) + get_local_id({0})", dimension);
  }

  /// Work-items pass values through local memory, once or in a loop.
  void exchange() {
    const char* size = "(get_local_size(0) * get_local_size(1))";
    const char* own = "get_local_id(1) * get_local_size(0) + get_local_id(0)";
    line(dice_.among({"for (int turn = 0; turn < 3; ++turn) {", "{",
                      "for (int turn = 0; turn <= get_group_id(0) % 2; ++turn) {"}));
    ++depth_;
    line(formatted("board[{}] = {};", own, value(1)));
    line("barrier(CLK_LOCAL_MEM_FENCE);");
    const char* target = variable();
    line(formatted("{} += board[({} + {}) % {}];", target,
                   dice_.among({own, "get_local_id(0)", "get_local_id(1)", "b"}),
                   1 + dice_.below(70), size));
    statement();
    line("barrier(CLK_LOCAL_MEM_FENCE);");
    --depth_;
    line("}");
  }

  void line(const std::string& words) { text_ += std::string(2 * depth_, ' ') + words + '\n'; }
  const char* variable() { return dice_.among({"a", "b", "c", has_alias_ ? "(*alias)" : "c"}); }

  /// From 0, and less than `n`.
  std::string cell() {
    if (!counters_.empty() && !dice_.one_in(5)) return dice_.among(counters_);
    return std::to_string(dice_.below(std::min(cells_, 4)));
  }

  std::string own_index() {
    const std::string which = cell();
    constexpr std::array patterns{"i * n + ", "(y * w + x) * n + ", "(x * h + y) * n + "};
    return layout_ < patterns.size() ? patterns.at(layout_) + which
                                     : formatted("({}) * w * h + i", which);
  }

  std::string input_index() {
    std::string first = cell();
    const unsigned near = dice_.below(5);
    switch (dice_.below(13)) {
      case 0: return formatted("y * n + {}", first);
      case 1: return formatted("({}) * w + x", first);
      case 2: return first;
      case 3: return formatted("(y + {}) * w + x + {}", near, first);
      case 4: return formatted("{} % 1000", variable());
      case 5: return formatted("(uint)(i + 0xfffffff0u) + {}", 16 + near);
      case 6: return formatted("i + {}", near);
      case 7: return formatted("mirrored((int)y + {} - 2, h) * w + x", near);
      case 8:
        return formatted("i / {0} * 8 + (i + {1}) % {0}", dice_.among({"2", "12", "16"}), near);
      case 9: return formatted("min((int)y + {}, h) * w + (x >> 1) + (x & 3)", near);
      default: return own_index();
    }
  }

  std::string load() {
    const bool is_own = dice_.one_in(4);
    const Part& part = dice_.among((is_own ? output_ : input_).parts);
    const char* buffer = is_own ? dice_.among({"out", "other"}) : "in";
    const std::string index = is_own ? own_index() : input_index();
    if (!is_own && dice_.one_in(4))
      return formatted("{}(fetched(in, {}){})", part.read, index, part.member);
    return formatted("{}({}[{}]{})", part.read, buffer, index, part.member);
  }

  std::string condition() {
    switch (dice_.below(6)) {
      case 0: return formatted("x % {} != 1", 3 + dice_.below(20));
      case 1: return formatted("y > {}", dice_.below(3));
      case 2: return formatted("n > {}", dice_.below(5));
      case 3: return formatted("{} != 1", cell());
      case 4: return formatted("{} & 3", variable());
      default: return formatted("{} & 4", load());
    }
  }

  std::string value(unsigned room) {
    const unsigned kind = dice_.below(room == 0 ? 3 : 7);
    if (kind == 0 && grouping_ != Grouping::none && dice_.one_in(3)) {
      const char* query = dice_.among({"local_id", "group_id", "num_groups", "global_size"});
      return formatted("(uint)get_{}({})", query, dice_.below(2));
    }
    if (kind == 0) return variable();
    if (kind < 3) return load();
    const std::string left = value(room - 1);
    const std::string right = value(room - 1);
    if (kind == 3) return formatted("({} ? {} : {})", condition(), left, right);
    return formatted("({} {} {})", left, dice_.among({"+", "-", "*", "^"}), right);
  }

  void store(const char* buffer, const std::string& stored) {
    const Part& part = dice_.among(output_.parts);
    const std::string index = own_index();
    line(formatted("{}[{}]{} {} {}({});", buffer, index, part.member,
                   part.adds && dice_.one_in(2) ? "+=" : "=", part.written, stored));
  }

  void block(const std::string& head, const std::string& counter = "") {
    line(head + " {");
    ++depth_;
    if (!counter.empty()) counters_.push_back(counter);
    statements(1 + dice_.below(3));
    if (!counter.empty()) counters_.pop_back();
    --depth_;
    line("}");
  }

  void loop() {
    const std::string j = formatted("j{}", depth_);
    const char* type = dice_.among({"int", "int", "uint", "long", "uchar"});
    switch (dice_.below(7)) {
      case 0: return block(formatted("for (int {0} = n - 1; {0} >= 0; {0}--)", j), j);
      case 1: return block(formatted("for ({1} {0} = 1; {0} < n; ++{0})", j, type), j);
      case 2: return block(formatted("for ({1} {0} = 0; {0} < n; {0} += 2)", j, type), j);
      case 3: return block(formatted("for (int {0} = 0; {0} < n && {0} <= x % 3; ++{0})", j), j);
      case 4:
        return block(formatted("for (int {0} = x * n; {0} < (int)(x + 1) * n; ++{0})", j),
                     formatted("({} - (int)x * n)", j));
      default: return block(formatted("for ({1} {0} = 0; {0} < n; ++{0})", j, type), j);
    }
  }

  /// Chance alone seldom gives a loop that is plain enough to go through local memory.
  void walk_row() {
    const Part& from = input_.parts.front();
    const Part& to = output_.parts.front();
    counters_.emplace_back("j");
    line("for (int j = 0; j < n; ++j) {");
    line(formatted("  a = a * 3 + {}(in[i * n + j]{});", from.read, from.member));
    line(formatted("  out[{}]{} = {}(a);", own_index(), to.member, to.written));
    line("}");
    counters_.pop_back();
  }

  void leave() {
    if (counters_.empty() && grouping_ == Grouping::barriers) return;
    const char* jump = counters_.empty() ? "return" : dice_.among({"break", "continue", "break"});
    line(formatted("if (!({})) {};", condition(), jump));
  }

  void statement() {
    constexpr unsigned deepest = 3;
    const unsigned kind = dice_.below(depth_ > deepest || counters_.size() > 1 ? 14 : 20);
    if (kind >= 16) return loop();
    if (kind >= 14) {
      block(formatted("if ({})", condition()));
      if (dice_.one_in(2)) block("else");
      return;
    }
    if (kind == 13 && dice_.one_in(2)) return leave();
    if (kind == 12 && dice_.one_in(2)) {
      const std::string target = own_index();
      return line(formatted("copied(out + ({}), other + ({}));", target, own_index()));
    }
    const std::string result = value(2);
    if (kind < 5) return store(dice_.among({"out", "out", "other"}), result);
    const char* target = variable();
    if (kind == 5 && counts_ != nullptr)
      return line(formatted("{}(&counts[{} % {}], {});", counts_, target, grid_counts, result));
    if (kind == 6 && dice_.one_in(2)) return line(formatted("kept[{} % 3] += {};", target, result));
    if (kind == 7 && dice_.one_in(2)) return line(formatted("stir(&{}, {});", target, result));
    line(formatted("{} {} {};", target, dice_.among({"+=", "^=", "="}), result));
  }

  void statements(unsigned count) {
    for (unsigned i = 0; i < count; ++i) statement();
  }

  Dice dice_;
  const GridElement& output_ = dice_.among(grid_elements());
  const GridElement& input_ = dice_.among(grid_elements());
  Grouping grouping_ = dice_.one_in(2) ? Grouping::none : static_cast<Grouping>(1 + dice_.below(2));
  int width_ = grouping_ == Grouping::none ? dice_.among(std::array{32, 48, 68, 36, 37}) : 64;
  int height_ = grouping_ == Grouping::none ? dice_.among(std::array{8, 16, 12, 9}) : 16;
  int cells_ = dice_.among(std::array{1, 1, 1, 2, 3, 4, 8, 19, 32, 64, 72});
  bool has_alias_ = dice_.one_in(3);
  unsigned layout_ = dice_.below(4);
  const char* counts_ =
      dice_.among({"atomic_add", "atomic_max", "atomic_xor", "atomic_sub", nullptr});
  std::string text_;
  std::size_t depth_ = 1;
  std::vector<std::string> counters_;
};

}  // namespace

GridKernel generate_grid_kernel(std::uint64_t seed) { return GridWriter{seed}.write(); }

}  // namespace koine::differential
