#include "generator.hpp"

#include <span>

#include "expressions.hpp"
#include "support/formatted.hpp"

namespace koine::differential {
namespace {

using Kind = Number::Kind;

constexpr Number word{Kind::unsigned_, 64};
constexpr Number byte{Kind::unsigned_, 8};
constexpr Number counter{Kind::signed_, 32};

class KernelWriter {
 public:
  explicit KernelWriter(std::uint64_t seed) : seed_{seed}, dice_{seed}, make_{dice_} {}

  std::string write() && {
    // Most are small, as are the kernels that get several work-items a thread unasked. That also
    // keeps them quick to compile, since each work-item has its own copy of the code.
    const bool is_large = dice_.one_in(20);
    make_.is_narrow = !is_large && dice_.one_in(2);
    make_.most_lanes = is_large || (make_.is_narrow && dice_.one_in(8)) ? 16 : 2U << dice_.below(2);
    write_types();
    write_tables();
    write_helpers();

    text_ += formatted("KERNEL(k{}) {{\n", seed_);
    line("const size_t id = WORK_ITEM;");
    line(formatted("out += id * {0}, other += id * {0}, seen += id * {0}, room += id * {1};",
                   words_per_item, room_per_item));
    make_.objects = tables_;
    for (unsigned i = 0; i < 4; ++i) {
      make_.objects.push_back(
          {formatted("in[(id * {} + {}) % {}]", 2 * i + 1, i, input_words), word, false});
    }
    add_aliases();
    declare_box();
    const std::size_t first_variable = make_.objects.size();
    declare_variable();
    may_jump_ = dice_.one_in(8);
    for (unsigned i = 0; i < (is_large ? 4 : 2); ++i) write_statement(is_large ? 2 : i);
    write_hash(first_variable);
    return text_ + "}\n";
  }

 private:
  std::string fresh_name() { return formatted("v{}", names_++); }
  void line(const std::string& statement) { text_ += "  " + statement + "\n"; }

  void write_types() {
    for (Number* type : {&head_, &tail_, &item_, &helper_type_}) *type = make_.any_type();
    text_ += formatted("typedef struct {{ {} head; {} tail; }} Pair{};\n", head_.name(),
                       tail_.name(), seed_);
    text_ += formatted("typedef struct {{ {0} items[2]; Pair{1} pair; }} Box{1};\n", item_.name(),
                       seed_);
  }

  void write_tables() {
    const Number entry = make_.any_type();
    std::string entries;
    std::string pairs;
    for (unsigned i = 0; i < 3; ++i) {
      entries += make_.constant(entry) + ", ";
      pairs += "{" + make_.constant(head_);
      pairs += dice_.one_in(4) ? "}, " : ", " + make_.constant(tail_) + "}, ";
    }
    text_ += formatted("constant {} table{}[2][2] = {{{}}};\n", entry.name(), seed_, entries);
    text_ += formatted("constant Pair{0} pairs{0}[] = {{{1}}};\n", seed_, pairs);
    tables_ = {{formatted("table{}[id >> 1 & 1][id & 1]", seed_), entry, false},
               {formatted("pairs{}[id % 3].tail", seed_), tail_, false}};
  }

  void add_pair(const std::string& pair) {
    make_.objects.push_back({pair + "head", head_});
    make_.objects.push_back({pair + "tail", tail_});
  }

  void add_box(const std::string& box) {
    make_.objects.push_back({box + "items[0]", item_});
    make_.objects.push_back({box + "items[id & 1]", item_});
    add_pair(box + "pair.");
  }

  /// Depending on the launch, they are the very words that the results are mixed into.
  void add_aliases() {
    make_.objects.push_back({formatted("other[{}]", dice_.below(aliased_words)), word});
    make_.objects.push_back({formatted("seen[{}]", dice_.below(aliased_words)), word, false});
    make_.objects.push_back(
        {formatted("((global uchar*)other)[{}]", dice_.below(8 * std::size_t{aliased_words})),
         byte});
  }

  const char* inlining() { return dice_.one_in(3) ? "__attribute__((noinline)) " : ""; }

  void write_helpers() {
    text_ += formatted("static {2}{0} helper{1}(Box{1}* box, {0} x, size_t id) {{\n",
                       helper_type_.name(), seed_, inlining());
    make_.objects = tables_;
    make_.objects.push_back({"x", helper_type_});
    add_box("box->");
    write_assignment();
    line(formatted("return {};", make_.storable(helper_type_, 1)));
    text_ += "}\n";

    text_ += formatted("static {1}Pair{0} changed{0}(Pair{0} pair) {{\n", seed_, inlining());
    make_.objects.clear();
    add_pair("pair.");
    write_assignment();
    line("return pair;");
    text_ += "}\n";

    std::string hash = "hash";
    for (const Object& field : {Object{"box.items[0]", item_},
                                {"box.items[1]", item_},
                                {"box.pair.head", head_},
                                {"box.pair.tail", tail_}}) {
      hash = mixed(hash, field);
    }
    text_ += formatted(
        "static __attribute__((noinline)) ulong hash_of{0}(ulong hash, Box{0} box) {{ return {1}; "
        "}}\n",
        seed_, hash);
  }

  void declare_variable() {
    const Object variable{fresh_name(), make_.any_type()};
    line(formatted("{} {} = {};", variable.type.name(), variable.text,
                   make_.storable(variable.type, dice_.below(2))));
    make_.objects.push_back(variable);
  }

  void declare_box() {
    line(formatted("Box{0} box = {{.pair = pairs{0}[id & 1], .items[1] = {1}}};", seed_,
                   make_.storable(item_, 0)));
    add_box("box.");
  }

  std::string any_pair() {
    switch (dice_.below(4)) {
      case 0: return formatted("pairs{}[id % 3]", seed_);
      case 1: return formatted("changed{}(box.pair)", seed_);
      case 2: return formatted("{} ? box.pair : pairs{}[1]", make_.condition(0), seed_);
      default: {
        const std::string head = make_.storable(head_, 0);
        return formatted("(Pair{}){{{}, {}}}", seed_, head, make_.storable(tail_, 0));
      }
    }
  }

  void write_pair_in_memory() {
    const std::string name = fresh_name();
    line(formatted("global Pair{0}* {1} = (global Pair{0}*)room;", seed_, name));
    line(formatted("*{} = {};", name, any_pair()));
    add_pair(name + "->");
  }

  /// A vector is packed on its way to memory, which is where one lane's value can spill into the
  /// next.
  void write_stored_quotient() {
    const Object result{fresh_name(), make_.any_integer(2U << dice_.below(3))};
    const std::string dividend = make_.value(result.type, 0);
    line(formatted("{0} {1} = stored_quotient_{0}((global {0}*)(room + {2}), {3}, {4});",
                   result.type.name(), result.text, room_per_item / 2, dividend,
                   make_.value(result.type, 0)));
    make_.objects.push_back(result);
  }

  void write_assignment() {
    const Object target = make_.target();
    const bool wraps =
        target.type.kind == Kind::unsigned_ && (target.type.lanes > 1 || target.type.bits >= 32);
    if (wraps && dice_.one_in(8))
      return line(formatted("{}{};", target.text, dice_.among({"++", "--"})));
    const char* op = target.type.is_floating() ? "="
                     : wraps ? dice_.among({"=", "+=", "-=", "*=", "<<=", ">>=", "^="})
                             : dice_.among({"=", "=", "^=", "|=", ">>="});
    line(formatted("{} {} {};", target.text, op, make_.storable(target.type, 1 + dice_.below(2))));
  }

  /// The sign of a zero is the one thing that `fmin` and `fmax` leave open.
  static std::string mixed(const std::string& hash, const Object& object) {
    const Number& type = object.type;
    return formatted("mix_{0}({1}, as_{0}(({2})({3}{4})))", type.as(Kind::unsigned_).name(), hash,
                     type.name(), object.text, type.is_floating() ? " + 0.0f" : "");
  }

  void write_output(const Object& object) {
    const std::string place = formatted("out[{}]", dice_.below(words_per_item));
    line(formatted("{} = {};", place, mixed(place, object)));
  }

  void write_hash(std::size_t first_variable) {
    std::string hash = formatted("hash_of{}(seen[0], box)", seed_);
    for (const Object& object : std::span{make_.objects}.subspan(first_variable))
      hash = mixed(hash, object);
    line(formatted("out[{}] ^= {};", dice_.below(words_per_item), hash));
  }

  /// A thread's work-items take a branch together only if they agree, which random tests seldom do.
  std::string branch_condition() {
    return dice_.one_in(3) ? formatted("id {} 40", dice_.among({"<", ">"})) : make_.condition(1);
  }

  void write_block(const std::string& head, unsigned depth, const std::string& tail = "}") {
    const std::size_t outer = make_.objects.size();
    line(head + " {");
    ++blocks_;
    for (unsigned count = 1 + dice_.below(2); count > 0; --count) write_statement(depth);
    --blocks_;
    line(tail);
    make_.objects.resize(outer);
  }

  void write_loop(unsigned depth) {
    const std::string i = fresh_name();
    const std::string head =
        formatted("for (int {0} = 0; {0} < (int)(id % {1}); ++{0})", i, 2 + dice_.below(3));
    make_.objects.push_back({i, counter, false});
    ++loops_;
    write_block(head, depth);
    --loops_;
    make_.objects.pop_back();
  }

  void write_switch(unsigned depth) {
    line(formatted("switch ({} & 3) {{", make_.value(counter, 1)));
    for (const char* label : {"case 2:", "default:", "case 0:"})
      write_block(label, depth, dice_.one_in(2) ? "}" : "} break;");
    line("}");
  }

  /// It jumps past an initialiser, which C allows.
  void write_jump() {
    const std::string label = fresh_name();
    line(formatted("if ({}) goto {};", make_.condition(1), label));
    declare_variable();
    write_assignment();
    make_.objects.pop_back();
    line(label + ":;");
  }

  void write_pointer() {
    const std::string name = fresh_name();
    const char* choice = dice_.among(
        {"box.items + (id >> 1 & 1)", "&box.items[1]", "id % 3 ? box.items : box.items + 1"});
    line(formatted("{}* {} = {};", item_.name(), name, choice));
    make_.objects.push_back({"(*" + name + ")", item_});
  }

  void write_call() {
    const Object result{fresh_name(), helper_type_};
    line(formatted("{} {} = helper{}(&box, {}, id);", result.type.name(), result.text, seed_,
                   make_.storable(helper_type_, 1)));
    make_.objects.push_back(result);
  }

  void write_exit() {
    if (loops_ == 0 && blocks_ > 0 && !may_jump_) return write_assignment();
    const char* exit = loops_ == 0 ? "return" : dice_.among({"break", "continue"});
    line(formatted("if (id % 5 == 3 && {}) {};", make_.condition(1), exit));
  }

  void write_statement(unsigned depth) {
    switch (dice_.below(depth == 0 ? 13 : 19)) {
      case 0: return declare_variable();
      case 1: return write_pointer();
      case 2: return write_call();
      case 3: return write_output(make_.target());
      case 4: return write_exit();
      case 5: return may_jump_ ? write_jump() : write_call();
      case 6: return line(formatted("box.pair = {};", any_pair()));
      case 7: return write_pair_in_memory();
      case 8: return write_stored_quotient();
      case 13:
      case 14: return write_block(formatted("if ({})", branch_condition()), depth - 1);
      case 15:
        write_block(formatted("if ({})", branch_condition()), depth - 1);
        return write_block("else", depth - 1);
      case 16:
      case 17: return write_loop(depth - 1);
      case 18: return write_switch(0);
      default: return write_assignment();
    }
  }

  std::uint64_t seed_;
  Dice dice_;
  Expressions make_;
  Number head_, tail_, item_, helper_type_;
  std::vector<Object> tables_;
  std::string text_;
  unsigned names_ = 0;
  unsigned loops_ = 0;
  unsigned blocks_ = 0;
  /// By `goto`, or `return` from a block. Such a kernel keeps to one work-item a thread.
  bool may_jump_ = false;
};

}  // namespace

std::string generate_kernel(std::uint64_t seed) { return KernelWriter{seed}.write(); }

}  // namespace koine::differential
