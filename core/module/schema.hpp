#pragma once

// The tag of every stored member, inner structs first. To add a member, give it the next tag here.
// Tags, enumerators' numbers and the defaults of members that old files lack are part of the .kbin
// format (docs/kbin.md): never change one, and never use a tag again.

#include "module/kbin.hpp"
#include "module/request.hpp"
#include "module/tagged.hpp"

// clang-format off
namespace koine::module::tagged {

// Signatures.

template <> inline constexpr auto last<Scalar> = Scalar::f64;
template <> inline constexpr auto last<Type::Kind> = Type::Kind::opaque;
template <> inline constexpr auto schema<Type> = message(
    field<1, &Type::kind>,
    field<2, &Type::name>,
    field<3, &Type::scalar>,
    field<4, &Type::lanes>,
    field<5, &Type::size>,
    field<6, &Type::alignment>);

template <> inline constexpr auto schema<Field> = message(
    field<1, &Field::name>,
    field<2, &Field::type>,
    field<3, &Field::offset>,
    field<4, &Field::extents>);

template <> inline constexpr auto schema<Record> = message(
    field<1, &Record::type>,
    field<2, &Record::is_union>,
    field<3, &Record::fields>);

template <> inline constexpr auto last<ImageKind> = ImageKind::image_2d_array_depth;
template <> inline constexpr auto last<Parameter::Kind> = Parameter::Kind::queue;
template <> inline constexpr auto schema<Parameter> = message(
    field<1, &Parameter::name>,
    field<2, &Parameter::kind>,
    field<3, &Parameter::type>,
    field<4, &Parameter::spelling>,
    field<5, &Parameter::is_const>,
    field<6, &Parameter::is_volatile>,
    field<7, &Parameter::is_restrict>,
    field<8, &Parameter::image_kind>,
    field<9, &Parameter::is_read>,
    field<10, &Parameter::is_written>);

template <> inline constexpr auto schema<Signature> = message(
    field<1, &Signature::name>,
    field<2, &Signature::parameters>,
    field<3, &Signature::records>,
    field<4, &Signature::required_group_size>,
    field<5, &Signature::attributes>,
    field<6, &Signature::needs_uniform_groups>,
    field<7, &Signature::required_sub_group_size>);

template <> inline constexpr auto schema<KernelTemplate::TemplateParameter> = message(
    field<1, &KernelTemplate::TemplateParameter::name>,
    field<2, &KernelTemplate::TemplateParameter::is_type>,
    field<3, &KernelTemplate::TemplateParameter::is_optional>);

template <> inline constexpr auto schema<KernelTemplate::Parameter> = message(
    field<1, &KernelTemplate::Parameter::name>,
    field<2, &KernelTemplate::Parameter::is_pointer>,
    field<3, &KernelTemplate::Parameter::template_parameter>);

template <> inline constexpr auto schema<KernelTemplate> = message(
    field<1, &KernelTemplate::name>,
    field<2, &KernelTemplate::template_parameters>,
    field<3, &KernelTemplate::parameters>);

// Modules.

template <> inline constexpr auto last<Slot::Source> = Slot::Source::argument_details;
template <> inline constexpr auto schema<Slot> = message(
    field<1, &Slot::source>,
    field<2, &Slot::index>);

template <> inline constexpr auto last<Condition::Kind> = Condition::Kind::least_items;
template <> inline constexpr auto schema<Condition> = message(
    field<1, &Condition::kind>,
    field<2, &Condition::value>);

template <> inline constexpr bool may_be_passed_over<Variant> = true;
template <> inline constexpr auto schema<Variant> = message(
    field<1, &Variant::unit>,
    field<2, &Variant::symbol>,
    field<3, &Variant::conditions>,
    field<4, &Variant::padded>,
    field<5, &Variant::items_per_thread>,
    field<6, &Variant::may_start_early>,
    field<7, &Variant::slots>,
    field<8, &Variant::row>);

template <> inline constexpr auto schema<Rewrite> = message(
    field<1, &Rewrite::variant>,
    field<2, &Rewrite::rows_per_thread>,
    field<3, &Rewrite::group_size>,
    field<4, &Rewrite::summary>);

template <> inline constexpr auto schema<Kernel> = message(
    field<1, &Kernel::signature>,
    field<2, &Kernel::variants>,
    field<3, &Kernel::observes_groups>,
    field<4, &Kernel::largest_group>,
    field<5, &Kernel::local_size>,
    field<6, &Kernel::dynamic_local_size>,
    field<7, &Kernel::payload_words>,
    field<8, &Kernel::has_loops>,
    field<9, &Kernel::group_multiple>);

template <> inline constexpr auto schema<Template> = message(
    field<1, &Template::description>,
    field<2, &Template::unit>);

template <> inline constexpr auto schema<PrintFormat> = message(
    field<1, &PrintFormat::text>,
    field<2, &PrintFormat::lanes>);

template <> inline constexpr auto last<Checks::Site::Kind> = Checks::Site::Kind::write;
template <> inline constexpr auto schema<Checks::Site> = message(
    field<1, &Checks::Site::kind>,
    field<2, &Checks::Site::file>,
    field<3, &Checks::Site::text>,
    field<4, &Checks::Site::line>);

template <> inline constexpr auto schema<Checks::Object> = message(
    field<1, &Checks::Object::name>,
    field<2, &Checks::Object::element_size>);

template <> inline constexpr auto schema<Checks> = message(
    field<1, &Checks::of_bounds>,
    field<2, &Checks::sites>,
    field<3, &Checks::objects>);

template <> inline constexpr auto last<Dependency::Kind> = Dependency::Kind::no_folder;
template <> inline constexpr auto schema<Dependency> = message(
    field<1, &Dependency::kind>,
    field<2, &Dependency::path>,
    field<3, &Dependency::identity>);

template <> inline constexpr auto schema<InitialBytes> = message(
    field<1, &InitialBytes::offset>,
    field<2, &InitialBytes::bytes>);

template <> inline constexpr auto last<CodeUnit::Format> = CodeUnit::Format::driver_binary;
template <> inline constexpr auto schema<CodeUnit> = message(
    field<1, &CodeUnit::format>,
    field<2, &CodeUnit::code>,
    field<3, &CodeUnit::pieces>);

template <> inline constexpr auto schema<Piece> = message(
    field<1, &Piece::text>,
    field<2, &Piece::line_directive>,
    field<3, &Piece::uses>);

template <> inline constexpr auto schema<Module> = message(
    field<1, &Module::target>,
    field<2, &Module::units>,
    field<3, &Module::driver_options>,
    field<4, &Module::kernels>,
    field<5, &Module::children>,
    field<6, &Module::samplers>,
    field<7, &Module::print_formats>,
    field<8, &Module::strings>,
    field<9, &Module::checks>,
    field<10, &Module::variables_size>,
    field<11, &Module::initial_bytes>,
    field<12, &Module::initializer>,
    field<13, &Module::initializer_unit>,
    field<14, &Module::warnings>,
    field<15, &Module::dependencies>,
    field<16, &Module::pieces>,
    field<17, &Module::rewrites>,
    field<18, &Module::obstacles>,
    field<19, &Module::vendor_version>,
    field<20, &Module::templates>);

// .kbin files.

template <> inline constexpr auto schema<Source> = message(
    field<1, &Source::name>,
    field<2, &Source::text>);

template <> inline constexpr auto schema<kbin::KeptUnit> = message(
    field<1, &kbin::KeptUnit::sources>,
    field<2, &kbin::KeptUnit::headers>,
    field<3, &kbin::KeptUnit::options>,
    field<4, &kbin::KeptUnit::files>);

template <> inline constexpr bool may_be_passed_over<kbin::Entry> = true;
template <> inline constexpr auto schema<kbin::Entry> = message(
    field<1, &kbin::Entry::module>,
    field<2, &kbin::Entry::needs_fp64>,
    field<3, &kbin::Entry::driver>,
    field<4, &kbin::Entry::driver_codes>);

template <> inline constexpr auto last<BinaryInfo::Kind> = BinaryInfo::Kind::library;
template <> inline constexpr auto schema<kbin::Contents> = message(
    field<1, &kbin::Contents::producer>,
    field<2, &kbin::Contents::options>,
    field<3, &kbin::Contents::signatures>,
    field<4, &kbin::Contents::entries>,
    field<5, &kbin::Contents::units>,
    field<6, &kbin::Contents::includes>,
    field<7, &kbin::Contents::kind>);

// The compiler's pipe and the cache, of which users keep nothing.

template <> inline constexpr auto last<Fact::Kind> = Fact::Kind::image_format;
template <> inline constexpr auto schema<Fact> = message(
    field<1, &Fact::kind>,
    field<2, &Fact::index>,
    field<3, &Fact::value>);

template <> inline constexpr auto schema<Specialization> = message(
    field<1, &Specialization::kernel>,
    field<2, &Specialization::facts>);

template <> inline constexpr auto schema<Verdict> = message(
    field<1, &Verdict::facts>,
    field<2, &Verdict::winner>,
    field<3, &Verdict::speed_percent>,
    field<4, &Verdict::nanoseconds_a_launch>,
    field<5, &Verdict::is_final>);

template <> inline constexpr auto schema<Verdicts> = message(
    field<1, &Verdicts::all>);

template <> inline constexpr auto last<Standard> = Standard::cpp2021;
template <> inline constexpr auto schema<Options> = message(
    field<1, &Options::standard>,
    field<2, &Options::front_end>,
    field<3, &Options::optimize>,
    field<4, &Options::debug_info>,
    field<5, &Options::line_info>,
    field<6, &Options::flush_denormals>,
    field<7, &Options::exact_divide_and_sqrt>,
    field<8, &Options::vendor_may_fuse>,
    field<9, &Options::unsafe_math>,
    field<10, &Options::finite_math>,
    field<11, &Options::fast_math>,
    field<12, &Options::items_per_thread>,
    field<13, &Options::checks_bounds>,
    field<14, &Options::checks_races>,
    field<15, &Options::warns_of_portability>,
    field<16, &Options::dump_passes>,
    field<17, &Options::suited_compilers>,
    field<18, &Options::forced_rewrite>,
    field<19, &Options::allows_rewrites>,
    field<20, &Options::most_registers>,
    field<21, &Options::instances>,
    field<22, &Options::late_instance>);

template <> inline constexpr auto schema<Unit> = message(
    field<1, &Unit::sources>,
    field<2, &Unit::headers>,
    field<3, &Unit::options>,
    field<4, &Unit::files>);

template <> inline constexpr auto last<Request::Stage> = Request::Stage::assemble;
template <> inline constexpr auto schema<Request> = message(
    field<1, &Request::units>,
    field<2, &Request::options>,
    field<3, &Request::target>,
    field<4, &Request::missing_extensions>,
    field<5, &Request::stage>,
    field<6, &Request::emitted>,
    field<7, &Request::specialization>,
    field<8, &Request::macros>);

template <> inline constexpr auto last<Failure::Cause> = Failure::Cause::internal;
template <> inline constexpr auto schema<Failure> = message(
    field<1, &Failure::cause>,
    field<2, &Failure::message>);

}  // namespace koine::module::tagged
// clang-format on
