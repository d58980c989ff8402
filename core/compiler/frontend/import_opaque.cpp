// Images, samplers and pipes become the plain values that core/builtins/library.h describes.

#include "compiler/frontend/importer.hpp"
#include "compiler/ir/build.hpp"
#include "module/image.hpp"

namespace koine::compiler {
namespace {

constexpr std::array<llvm::StringLiteral, 3> image_parts{"pixels", "shape", "textures"};
constexpr std::int64_t pipe_header_words = 32;

/// `image2d_t`, whatever the access qualifier.
std::string image_name(const clang::BuiltinType* image) {
  return image->getName(clang::PrintingPolicy{clang::LangOptions{}}).rsplit(' ').second.str();
}

std::optional<ImageKind> image_kind(const clang::BuiltinType* image) {
  static constexpr std::array<std::string_view, 8> names{
      "image1d_t",       "image1d_buffer_t", "image1d_array_t", "image2d_t",
      "image2d_array_t", "image3d_t",        "image2d_depth_t", "image2d_array_depth_t"};
  const auto found = llvm::find(names, image_name(image));
  if (found == names.end()) return std::nullopt;
  return static_cast<ImageKind>(found - names.begin());
}

/// As `clGetKernelArgInfo` gives it: typedefs kept, qualifiers and spaces dropped.
std::string spelling_of(clang::QualType type) {
  if (type->isPointerType()) return spelling_of(type->getPointeeType()) + "*";
  std::string text = type.getUnqualifiedType().getAsString();
  if (text == "__fp16") return "half";
  if (text == "signed char") return "char";
  if (text.starts_with("unsigned ")) text.replace(0, std::string_view{"unsigned "}.size(), "u");
  return text;
}

}  // namespace

const ir::Type* Importer::image_type(const clang::BuiltinType* image, clang::SourceLocation where) {
  if (!image_kind(image)) {
    refuse(where, "multi-sample images are outside Koine's dialect: use an array of images");
  }
  ir::Record* record = program_.shared_record("koine_" + image_name(image));
  if (record->fields.empty()) {
    const std::array part_types{types_.pointer(types_.scalar(Scalar::u8), {ir::Space::global}),
                                types_.number(Scalar::u32, sizeof(module::ImageShape) / 4),
                                types_.number(Scalar::u64, module::texture_count)};
    for (const auto& [name, part] : llvm::zip(image_parts, part_types))
      record->append({name.str(), part});
  }
  return types_.record(record);
}

void Importer::describe_parameter(const clang::ParmVarDecl* declaration, ir::Variable& parameter) {
  const clang::QualType declared = declaration->getType();
  Parameter& described =
      parameter.declared_as.emplace(Parameter{.spelling = spelling_of(declared)});
  // A template's argument has lost its typedef, and a vector has no other name.
  if (llvm::cast<clang::FunctionDecl>(declaration->getDeclContext())->isTemplateInstantiation())
    described.spelling = ir::type_name(parameter.type);
  if (declared->isSamplerT()) described.kind = Parameter::Kind::sampler;
  if (declared->isQueueT()) described.kind = Parameter::Kind::queue;
  if (declared->isImageType()) {
    const auto* image = declared->castAs<clang::BuiltinType>();
    const llvm::StringRef qualified = image->getName(context_.getPrintingPolicy());
    described.kind = Parameter::Kind::image;
    described.spelling = image_name(image);
    described.image_kind = *image_kind(image);
    described.is_read = qualified.contains("read");
    described.is_written = qualified.contains("write");
  } else if (const auto* pipe = declared->getAs<clang::PipeType>()) {
    described.kind = Parameter::Kind::pipe;
    described.spelling = spelling_of(pipe->getElementType());
    described.is_read = pipe->isReadOnly();
    described.is_written = !pipe->isReadOnly();
    parameter.packet = type(pipe->getElementType(), declaration->getLocation());
  }
}

ir::Expression Importer::sampler(const clang::Expr* flags) {
  const std::optional<ir::Expression> constant = folded(flags);
  if (!constant)
    refuse(flags->getExprLoc(), "a sampler's flags must be constant: pass a sampler instead");
  const auto bits = static_cast<std::uint32_t>(constant->as<ir::Integer>()->bits) %
                    (1U << module::sampler_texture_shift);
  std::vector<std::uint32_t>& known = program_.samplers;
  if (!llvm::is_contained(known, bits) && known.size() < module::texture_count)
    known.push_back(bits);
  const auto found = llvm::find(known, bits);
  const std::int64_t texture = found == known.end() ? 0 : found - known.begin() + 1;
  return ir::constant(types_.scalar(Scalar::u32), texture << module::sampler_texture_shift | bits);
}

std::optional<ir::Expression> Importer::opaque_call(const clang::CallExpr* source,
                                                    const std::string& name,
                                                    std::vector<ir::Expression>& operands) {
  if (llvm::StringRef part = name;
      part.consume_front("koine_image_") && llvm::is_contained(image_parts, part)) {
    ir::Expression& image = operands[0];
    return ir::as_value(ir::member(
        image.is<ir::Load>() ? image.take(0) : std::move(image),
        static_cast<std::uint32_t>(llvm::find(image_parts, part) - image_parts.begin())));
  }
  if (name == "capture_event_profiling_info") return capture_profile(std::move(operands));
  if (name.starts_with("get_kernel_")) {
    operands.pop_back();  // The answers are the same for every block.
    return ir::builtin("koine_" + name, type_of(source), std::move(operands));
  }
  if (operands.empty() || !source->getArg(0)->getType()->isPipeType()) return std::nullopt;

  const bool is_transfer = name == "read_pipe" || name == "write_pipe";
  // Clang leaves a count or an index in whatever integer type it was written in.
  for (std::size_t i = 1; i < operands.size(); ++i) {
    if (source->getArg(static_cast<unsigned>(i))->getType()->isIntegerType()) {
      operands[i] = ir::convert(types_.scalar(Scalar::u32), std::move(operands[i]));
    }
  }
  if (is_transfer) return pipe_transfer(name, std::move(operands));
  return ir::builtin("koine_" + name, type_of(source), std::move(operands));
}

/// The library finds the slot; the copy is made here, where the packet's type is known.
ir::Expression Importer::pipe_transfer(const std::string& name,
                                       std::vector<ir::Expression> operands) {
  const ir::Type* status = types_.scalar(Scalar::i32);
  const auto define = [&](ir::Function& helper) {
    std::vector<ir::Expression> arguments = ir::values_of(helper.parameters);
    ir::Expression packet = ir::dereference(std::move(arguments.back()));
    arguments.pop_back();
    ir::Expression slots = ir::convert(types_.pointer(packet.type, {ir::Space::global}),
                                       ir::arithmetic(types_, ir::BinaryOp::add, arguments[0],
                                                      ir::constant(status, pipe_header_words)));

    ir::Variable* slot = program_.add_variable("slot", types_.scalar(Scalar::u64));
    ir::Expression stored = ir::index(std::move(slots), ir::value_of(slot));
    if (name == "read_pipe") std::swap(packet, stored);
    helper.body = {
        ir::declare(slot, ir::builtin("koine_" + name, slot->type, std::move(arguments))),
        {ir::If{ir::compare(types_, ir::BinaryOp::equal, ir::value_of(slot),
                            ir::constant(slot->type, -1)),
                {ir::return_value(ir::constant(status, -1))}}},
        ir::evaluate(ir::assign(std::move(stored), ir::load(std::move(packet)))),
        ir::return_value(ir::zero(status)),
    };
  };
  ir::Function* helper = program_.helper(name + "_packet", status, ir::types_of(operands), define);
  return ir::call(helper, std::move(operands));
}

}  // namespace koine::compiler
