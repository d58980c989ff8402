#include "module/codec.hpp"

#include "module/schema.hpp"
#include "support/formatted.hpp"

namespace koine::module {
namespace {

/// Raise this when the compiler and the library of different releases could misunderstand each
/// other. Nothing that users keep depends on it.
constexpr std::uint32_t codec_version = 3;

/// One of the others is set. As it is one field, no shorter part of it is taken for the whole.
struct Envelope {
  std::uint32_t version = 0;
  std::optional<Request> request;
  std::optional<Module> module;
  std::optional<Failure> failure;
  std::optional<Verdicts> verdicts;
};

constexpr tagged::Tag version_tag = 1, request_tag = 2, module_tag = 3, failure_tag = 4,
                      verdicts_tag = 5;

}  // namespace

template <>
inline constexpr auto tagged::schema<Envelope> = tagged::message(
    tagged::field<version_tag, &Envelope::version>, tagged::field<request_tag, &Envelope::request>,
    tagged::field<module_tag, &Envelope::module>, tagged::field<failure_tag, &Envelope::failure>,
    tagged::field<verdicts_tag, &Envelope::verdicts>);

namespace {

/// An `Envelope`'s bytes, made without copying the value into one.
template <class T>
std::string enveloped(tagged::Tag tag, const T& value) {
  std::string bytes;
  tagged::Writer writer{bytes};
  writer.add_uint32(version_tag, codec_version);
  tagged::Codec<T>::write(writer, tag, value);
  return bytes;
}

Envelope opened(std::string_view bytes, std::string_view kind) {
  auto envelope = tagged::from_bytes<Envelope>(bytes);
  if (envelope.version == 0) throw Malformed{formatted("this is no Koine {}", kind)};
  if (envelope.version != codec_version) {
    throw Malformed{
        formatted("this Koine {} has version {}, not {}", kind, envelope.version, codec_version)};
  }
  return envelope;
}

template <class T>
T required(std::optional<T> value, std::string_view kind) {
  if (!value) throw Malformed{formatted("this is no Koine {}", kind)};
  return std::move(*value);
}

}  // namespace

std::string encode(const Request& request) { return enveloped(request_tag, request); }
std::string encode(const Module& module) { return enveloped(module_tag, module); }
std::string encode(const Verdicts& verdicts) { return enveloped(verdicts_tag, verdicts); }

std::string encode(const Reply& reply) {
  const auto* module = std::get_if<Module>(&reply);
  return module != nullptr ? encode(*module) : enveloped(failure_tag, std::get<Failure>(reply));
}

Request decode_request(std::string_view bytes) {
  return required(opened(bytes, "request").request, "request");
}

Module decode_module(std::string_view bytes) {
  return required(opened(bytes, "module").module, "module");
}

Verdicts decode_verdicts(std::string_view bytes) {
  return required(opened(bytes, "list of verdicts").verdicts, "list of verdicts");
}

Reply decode_reply(std::string_view bytes) {
  Envelope envelope = opened(bytes, "reply");
  if (envelope.module) return std::move(*envelope.module);
  return required(std::move(envelope.failure), "reply");
}

}  // namespace koine::module
