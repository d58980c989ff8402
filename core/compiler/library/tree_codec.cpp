#include "compiler/library/tree_codec.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

namespace koine::compiler {
namespace {

/// Names each node's fields once, for both directions. `Stream` supplies `bytes`, `count`, and the
/// two kinds of pointer.
template <class Stream>
class TreeFields {
 public:
  template <class... Fields>
  void transfer(Fields&... fields) {
    (field(fields), ...);
  }

 protected:
  void own_fields(ir::Variable& variable) {
    transfer(variable.name, variable.type, variable.qualifiers, variable.alignment,
             variable.is_restrict, variable.is_static, variable.initializer);
  }
  void own_fields(ir::Record& record) {
    transfer(record.is_union, record.is_complete, record.size, record.alignment, record.fields);
  }
  void own_fields(ir::Type& type) {
    transfer(type.kind);
    if (type.is_number()) transfer(type.scalar);
    if (type.is_vector() || type.is_array()) stream().count(type.count);
    if (type.is_pointer() || type.is_array()) transfer(type.element, type.pointee);
  }

 private:
  friend Stream;
  TreeFields() = default;

  Stream& stream() { return static_cast<Stream&>(*this); }

  template <class Plain>
    requires std::is_trivially_copyable_v<Plain> && (!std::is_pointer_v<Plain>)
  void field(Plain& plain) {
    if constexpr (!std::is_empty_v<Plain>)
      stream().bytes(std::as_writable_bytes(std::span{&plain, 1}));
  }
  void field(const ir::Type*& type) { stream().type(type); }
  void field(ir::Variable*& variable) { stream().variable(variable); }
  void field(std::string& text) {
    resize(text);
    stream().bytes(std::as_writable_bytes(std::span{text}));
  }
  template <class Item>
  void field(std::vector<Item>& items) {
    resize(items);
    for (Item& item : items) field(item);
  }
  template <class Item>
  void optional_field(std::optional<Item>& item) {
    bool is_present = item.has_value();
    field(is_present);
    if (is_present) field(item ? *item : item.emplace());
  }
  void field(std::optional<ir::Expression>& item) { optional_field(item); }
  template <class... Nodes>
  void field(std::variant<Nodes...>& kind) {
    std::uint64_t wanted = kind.index();
    stream().count(wanted);
    if (std::uint64_t position = 0; wanted != kind.index()) {
      ((position++ == wanted ? void(kind.template emplace<Nodes>()) : void()), ...);
    }
    std::visit([this](auto& node) { this->field(node); }, kind);
  }
  template <class Sequence>
  void resize(Sequence& sequence) {
    std::uint64_t size = sequence.size();
    stream().count(size);
    sequence.resize(size);
  }

  void field(ir::Field& f) { transfer(f.name, f.type, f.offset, f.alignment, f.is_volatile); }
  void field(ir::Expression& node) { transfer(node.kind, node.type, node.operands); }
  void field(ir::Reference& node) { transfer(node.variable); }
  void field(ir::Update& node) { transfer(node.op, node.form, node.may_fuse, node.computed_in); }
  void field(ir::Builtin& node) { transfer(node.name); }
  void field(ir::Intrinsic& node) { transfer(node.spelling); }
  void field(ir::Call& /*node*/) { ir::report_bug("the library holds a resolved call"); }
  void field(ir::Statement& node) { transfer(node.kind); }
  void field(ir::Declare& node) { transfer(node.variable, node.value); }
  void field(ir::Evaluate& node) { transfer(node.value); }
  void field(ir::If& node) { transfer(node.condition, node.then, node.otherwise); }
  void field(ir::Loop& node) {
    transfer(node.form, node.start, node.condition, node.step, node.body);
    optional_field(node.unroll);
  }
  void field(ir::Switch& node) { transfer(node.value, node.body); }
  void field(ir::Case& node) { transfer(node.value); }
  void field(ir::Label& node) { transfer(node.name); }
  void field(ir::Goto& node) { transfer(node.label); }
  void field(ir::Return& node) { transfer(node.value); }
  void field(ir::Function& f) {
    transfer(f.name, f.result, f.parameters, f.temporaries, f.body, f.verbatim_body, f.inlining);
  }
};

/// A count below this takes one byte; this byte announces a full-width one.
constexpr std::uint8_t long_count = 255;

/// Types and variables are numbered as they first appear, and spelled out only then.
class TreeWriter : public TreeFields<TreeWriter> {
 public:
  std::string output;

  void bytes(std::span<std::byte> data) {
    for (const std::byte byte : data) output += static_cast<char>(byte);
  }
  void count(std::uint64_t& value) {
    auto first = static_cast<std::uint8_t>(std::min<std::uint64_t>(value, long_count));
    transfer(first);
    if (first == long_count) transfer(value);
  }
  void type(const ir::Type*& type) {
    if (!is_new(types_, type)) return;
    ir::Type copy = *type;
    own_fields(copy);
    if (!type->is_record()) return;
    ir::Record record = *type->record;
    transfer(record.name);
    own_fields(record);
  }
  void variable(ir::Variable*& variable) {
    if (!is_new(variables_, variable)) return;
    transfer(variable->is_static);
    if (!variable->is_static) return own_fields(*variable);
    TreeWriter table;
    table.own_fields(*variable);
    transfer(table.output);
  }

 private:
  template <class Pointer>
  bool is_new(std::vector<Pointer>& seen, Pointer pointer) {
    auto number = static_cast<std::uint64_t>(std::ranges::find(seen, pointer) - seen.begin());
    count(number);
    if (number < seen.size()) return false;
    seen.push_back(pointer);
    return true;
  }

  std::vector<const ir::Type*> types_;
  std::vector<ir::Variable*> variables_;
};

}  // namespace

class TreeReader : public TreeFields<TreeReader> {
 public:
  TreeReader(FunctionDecoder& shared, std::string_view input) : shared_{shared}, input_{input} {}

  void bytes(std::span<std::byte> data) {
    std::memcpy(data.data(), input_.data(), data.size());
    input_.remove_prefix(data.size());
  }
  void count(std::uint64_t& value) {
    std::uint8_t first = 0;
    transfer(first);
    value = first;
    if (first == long_count) transfer(value);
  }
  void type(const ir::Type*& type) {
    const std::uint64_t number = next_number(types_);
    if (types_[number] == nullptr) read_type(number);
    type = types_[number];
  }
  void variable(ir::Variable*& variable) {
    const std::uint64_t number = next_number(variables_);
    if (variables_[number] == nullptr) {
      ir::Variable* read = read_variable();
      variables_[number] = read;
    }
    variable = variables_[number];
  }

 private:
  template <class Pointer>
  std::uint64_t next_number(std::vector<Pointer>& seen) {
    std::uint64_t number = 0;
    count(number);
    if (number == seen.size()) seen.push_back(nullptr);
    return number;
  }

  void read_type(std::uint64_t number) {
    ir::Types& types = shared_.program_.types;
    ir::Type shape;
    own_fields(shape);
    switch (shape.kind) {
      case ir::Type::Kind::void_: types_[number] = types.void_type(); break;
      case ir::Type::Kind::scalar:
      case ir::Type::Kind::vector:
        types_[number] = types.number(shape.scalar, shape.lanes());
        break;
      case ir::Type::Kind::pointer:
        types_[number] = types.pointer(shape.element, shape.pointee);
        break;
      case ir::Type::Kind::array: types_[number] = types.array(shape.element, shape.count); break;
      case ir::Type::Kind::record: {
        std::string name;
        transfer(name);
        ir::Record* record = shared_.program_.shared_record(name);
        types_[number] = types.record(record);
        own_fields(*record);
      }
    }
  }

  ir::Variable* read_variable() {
    bool is_static = false;
    transfer(is_static);
    if (!is_static) return read_own_fields();
    std::string encoding;
    transfer(encoding);
    ir::Variable*& table = shared_.tables_[encoding];
    if (table == nullptr) table = TreeReader{shared_, encoding}.read_own_fields();
    return table;
  }

  ir::Variable* read_own_fields() {
    ir::Variable* variable = shared_.program_.add_variable({});
    own_fields(*variable);
    return variable;
  }

  FunctionDecoder& shared_;
  std::string_view input_;
  std::vector<const ir::Type*> types_;
  std::vector<ir::Variable*> variables_;
};

std::string encode_function(ir::Function& function) {
  TreeWriter writer;
  writer.transfer(function);
  return std::move(writer.output);
}

ir::Function& FunctionDecoder::decode(std::string_view bytes) {
  ir::Function& function = program_.add_function({});
  TreeReader{*this, bytes}.transfer(function);
  return function;
}

}  // namespace koine::compiler
