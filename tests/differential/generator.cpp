#include "generator.hpp"

#include "expressions.hpp"
#include "support/formatted.hpp"

namespace koine::differential {
namespace {

using Kind = Number::Kind;

constexpr Number word{Kind::unsigned_, 64};
constexpr Number counter{Kind::signed_, 32};

class KernelWriter {
 public:
  explicit KernelWriter(std::uint64_t seed) : seed_{seed}, dice_{seed}, make_{dice_} {}

  std::string write() && {
    for (unsigned i = 0; i < 3; ++i) fields_.push_back(make_.any_type());
    helper_type_ = make_.any_type();
    text_ = formatted("typedef struct {{ {} first; {} items[2]; {} last; }} Box{};\n",
                      fields_[0].name(), fields_[1].name(), fields_[2].name(), seed_);
    write_helper();

    text_ += formatted("kernel void k{}(global const ulong* in, global ulong* out) {{\n", seed_);
    text_ +=
        formatted("  const size_t id = get_global_id(0);\n  out += id * {};\n", outputs_per_item);
    make_.objects.clear();
    for (unsigned i = 0; i < 4; ++i) {
      make_.objects.push_back(
          {formatted("in[(id * {} + {}) % {}]", 2 * i + 1, i, input_words), word, false});
    }
    for (unsigned i = 0; i < 3; ++i) declare_variable();
    declare_box();
    for (unsigned i = 0; i < 5; ++i) write_statement(2);
    for (const Object& object : make_.objects) {
      if (object.is_writable) write_output(object);
    }
    return text_ + "}\n";
  }

 private:
  std::string fresh_name() { return formatted("v{}", names_++); }
  void line(const std::string& statement) { text_ += "  " + statement + "\n"; }

  void add_fields(const std::string& box) {
    make_.objects.push_back({box + "first", fields_[0]});
    make_.objects.push_back({box + "items[0]", fields_[1]});
    make_.objects.push_back({box + "items[id & 1]", fields_[1]});
    make_.objects.push_back({box + "last", fields_[2]});
  }

  void write_helper() {
    text_ +=
        formatted("{0} helper{1}(Box{1}* box, {0} x, size_t id) {{\n", helper_type_.name(), seed_);
    make_.objects = {{"x", helper_type_}};
    add_fields("box->");
    for (unsigned i = 0; i < 2; ++i) write_assignment();
    line(formatted("return {};", make_.storable(helper_type_, 2)));
    text_ += "}\n";
  }

  void declare_variable() {
    const Object variable{fresh_name(), make_.any_type()};
    line(formatted("{} {} = {};", variable.type.name(), variable.text,
                   make_.storable(variable.type, 1)));
    make_.objects.push_back(variable);
  }

  void declare_box() {
    const std::string last = make_.storable(fields_[2], 1);
    line(formatted("Box{} box = {{.last = {}, .items[1] = {}}};", seed_, last,
                   make_.storable(fields_[1], 0)));
    add_fields("box.");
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
    line(formatted("{} {} {};", target.text, op, make_.storable(target.type, 2)));
  }

  /// The sign of a zero is the one thing that `fmin` and `fmax` leave open.
  void write_output(const Object& object) {
    const Number& type = object.type;
    const std::string bits =
        formatted("as_{}(({})({}{}))", type.as(Kind::unsigned_).name(), type.name(), object.text,
                  type.is_floating() ? " + 0.0f" : "");
    line(formatted("out[{0}] = mix_{1}(out[{0}], convert_{1}({2}));", dice_.below(outputs_per_item),
                   word.with_lanes(type.lanes).name(), bits));
  }

  void write_block(const std::string& head, unsigned depth, const std::string& tail = "}") {
    const std::size_t outer = make_.objects.size();
    line(head + " {");
    for (unsigned count = 1 + dice_.below(2); count > 0; --count) write_statement(depth);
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
    line(formatted("{}* {} = {};", fields_[1].name(), name, choice));
    make_.objects.push_back({"(*" + name + ")", fields_[1]});
  }

  void write_call() {
    const Object result{fresh_name(), helper_type_};
    line(formatted("{} {} = helper{}(&box, {}, id);", result.type.name(), result.text, seed_,
                   make_.storable(helper_type_, 1)));
    make_.objects.push_back(result);
  }

  void write_statement(unsigned depth) {
    switch (dice_.below(depth == 0 ? 12 : 18)) {
      case 0: return declare_variable();
      case 1: return write_pointer();
      case 2: return write_call();
      case 3: return write_output(make_.target());
      case 4: {
        const char* exit = loops_ == 0 ? "return" : dice_.among({"break", "continue"});
        return line(formatted("if (id % 5 == 3 && {}) {};", make_.condition(1), exit));
      }
      case 5: return dice_.one_in(3) ? write_jump() : write_assignment();
      case 12:
      case 13: return write_block(formatted("if ({})", make_.condition(1)), depth - 1);
      case 14:
        write_block(formatted("if ({})", make_.condition(1)), depth - 1);
        return write_block("else", depth - 1);
      case 15:
      case 16: return write_loop(depth - 1);
      case 17: return write_switch(0);
      default: return write_assignment();
    }
  }

  std::uint64_t seed_;
  Dice dice_;
  Expressions make_;
  std::vector<Number> fields_;
  Number helper_type_;
  std::string text_;
  unsigned names_ = 0;
  unsigned loops_ = 0;
};

}  // namespace

// Drivers differ in what they fuse, so they could not be the reference for that.
std::string prelude() {
  return R"(#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
#define MIX(Type) __attribute__((noinline)) ulong mix_##Type(ulong hash, Type x)
MIX(ulong) { return hash * 1000003 + x; }
MIX(ulong2) { return mix_ulong(mix_ulong(hash, x.x), x.y); }
MIX(ulong3) { return mix_ulong(mix_ulong2(hash, x.xy), x.z); }
MIX(ulong4) { return mix_ulong2(mix_ulong2(hash, x.lo), x.hi); }
MIX(ulong8) { return mix_ulong4(mix_ulong4(hash, x.lo), x.hi); }
MIX(ulong16) { return mix_ulong8(mix_ulong8(hash, x.lo), x.hi); }
)";
}

std::string generate_kernel(std::uint64_t seed) { return KernelWriter{seed}.write(); }

}  // namespace koine::differential
