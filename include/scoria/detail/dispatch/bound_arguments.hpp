// The host's side of shaders/parameters.glsl: a call's arguments, checked against the parameters of a user's function.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/dispatch/call.hpp>
#include <scoria/detail/dispatch/snippet_signature.hpp>
#include <scoria/detail/kernel/push_number.hpp>
#include <scoria/dispatch/argument.hpp>

namespace scoria::detail {

[[nodiscard]] inline std::string describe(const ElementType& type) {
  if (!type.kind) return concat("a type of ", type.bytes, " bytes");
  constexpr std::array kinds{"boolean", "signed integer", "unsigned integer", "float"};
  return concat("a ", type.bytes, "-byte ", kinds.at(static_cast<std::size_t>(*type.kind)));
}

/// A number must be of the kind of all that the GLSL type holds. Any one-byte integer may stand for a `bool`.
[[nodiscard]] inline bool matches(const ElementType& given, const GlslType& wanted) {
  return given.bytes == wanted.bytes && std::ranges::all_of(wanted.leaves, [&](const GlslType::Leaf& leaf) {
           return !given.kind || given.kind == leaf.scalar->kind ||
                  (leaf.scalar->kind == ScalarKind::boolean && given.kind != ScalarKind::floating);
         });
}

/// Stores a number on the host as one of another type. False if either is no number, or if that would lose a fraction
/// or high bits.
[[nodiscard]] inline bool convert_value(const Argument& given, const ElementType& wanted, void* target) {
  const auto is_number = [](const ElementType& type) {
    return type.kind && type.kind != ScalarKind::boolean && type.bytes <= 8;
  };
  if (!is_number(given.type()) || !is_number(wanted)) return false;
  const bool is_float = given.type().kind == ScalarKind::floating;
  const bool is_signed = given.type().kind == ScalarKind::signed_integer;
  const PushNumber number(std::as_bytes(std::span(given.value())), is_float    ? PushKind::floating
                                                                   : is_signed ? PushKind::signed_integer
                                                                               : PushKind::unsigned_integer);
  if (wanted.kind != ScalarKind::floating && (is_float || !number.fits(wanted.bytes))) return false;
  number.store({0, static_cast<std::uint32_t>(wanted.bytes), *wanted.kind}, static_cast<std::byte*>(target));
  return true;
}

/// The length that spans of one element are repeated to.
[[nodiscard]] inline std::size_t common_length(std::span<const Argument> arguments) {
  for (const Argument& argument : arguments) {
    if (argument.value().empty() && argument.length() != 1) return argument.length();
  }
  return 1;
}

/// It borrows the arguments.
template <std::size_t Words>
class BoundArguments {
 public:
  BoundArguments() = default;

  BoundArguments(const Call& call, std::span<const SnippetParameter> parameters, std::span<const Argument> arguments,
                 std::size_t length) {
    if (arguments.size() != parameters.size()) {
      call.refuse(arguments.size(), " arguments were given for ", parameters.size(), " parameters.");
    }
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const std::string name = concat("the argument for `", parameters[i].type.name, " ", parameters[i].name, "`");
      if (arguments[i].value().empty()) {
        bind_span(call, name, parameters[i], arguments[i], length);
        broadcast_ |= arguments[i].length() != length ? 1U << i : 0;
        are_narrow_ &= arguments[i].length() != length || parameters[i].type.bytes <= 4;
      } else {
        bind_value(call, name, parameters[i], arguments[i]);
        pushed_ |= 1U << i;
      }
    }
  }

  /// Refuses spans that are not usable, or that overlap one of `outputs`.
  void expect_apart(const Call& call, std::initializer_list<Call::Operand> outputs) const {
    for (std::size_t i = 0; i < names_.size(); ++i) call.expect_usable({{names_[i], accesses_[i].range}}, outputs);
  }

  /// A span that is written may be the very span of an input, and must overlap nothing else.
  void expect_no_races(const Call& call, const Call::Operand& count) const {
    for (std::size_t out = 0; out < names_.size(); ++out) {
      const ByteRange& written = accesses_[out].range;
      if (accesses_[out].access == Access::read) continue;
      call.expect_usable({count}, {{names_[out], written}});
      for (std::size_t in = 0; in < names_.size(); ++in) {
        const ByteRange& range = accesses_[in].range;
        const bool in_place = accesses_[in].access == Access::read && is_in_place(written, range) &&
                              written.size == range.size && element_bytes_[in] == element_bytes_[out];
        if (in != out && !in_place) call.expect_usable({{names_[in], range}}, {{names_[out], written}});
      }
    }
  }

  /// Whether no span has more than a word for each element.
  [[nodiscard]] bool are_narrow() const noexcept { return are_narrow_; }

  void specialise(KernelOptions& options) const {
    options.constants.emplace_back(snippet_constants::id_pushed, pushed_);
    options.constants.emplace_back(snippet_constants::id_broadcast, broadcast_);
  }

  /// These two are the last arguments of the kernel.
  [[nodiscard]] const std::array<std::uint32_t, Words>& words() const noexcept { return words_; }
  [[nodiscard]] Reached reached() const noexcept { return {accesses_}; }

 private:
  void bind_span(const Call& call, const std::string& name, const SnippetParameter& parameter, const Argument& argument,
                 std::size_t length) {
    const ByteRange range = argument.memory().bytes();
    call.expect_usable({{name, range}}, {});
    if (!matches(argument.type(), parameter.type)) {
      call.refuse(name, " is a span of ", describe(argument.type()), ", but the parameter has ", parameter.type.bytes,
                  " bytes and must be of the same kind.");
    }
    if (parameter.is_written && !argument.writable()) call.refuse(name, " is written, so it cannot be const.");
    if (parameter.is_written || argument.length() != 1) {
      call.expect_size(name, argument.length(), length, "all spans have one length, or an input one element");
    }
    call.expect_aligned(name, range, (std::min)(parameter.type.bytes, 4U));
    const VkDeviceAddress address = range.address();
    std::memcpy(&words_.at(parameter.slot), &address, sizeof address);
    names_.push_back(name);
    element_bytes_.push_back(parameter.type.bytes);
    const bool updates = parameter.is_read && parameter.is_written;
    accesses_.push_back({range, updates ? Access::read_write : parameter.is_read ? Access::read : Access::write});
  }

  void bind_value(const Call& call, const std::string& name, const SnippetParameter& parameter,
                  const Argument& argument) {
    const GlslType& type = parameter.type;
    if (parameter.is_written) call.refuse(name, " is written, so it must be a span, not a value.");
    if (type.words() > parameter.slot_words) {
      call.refuse(name, " does not fit the push constants. Give it as a span of one element.");
    }
    std::uint32_t* slot = &words_.at(parameter.slot);
    if (matches(argument.type(), type)) {
      std::memcpy(slot, argument.value().data(), type.bytes);
    } else if (type.leaves.size() != 1 || !convert_value(argument, {type.bytes, type.leaves[0].scalar->kind}, slot)) {
      call.refuse(name, " is ", describe(argument.type()), ", which does not convert to it without loss.");
    }
  }

  std::array<std::uint32_t, Words> words_{};
  std::uint32_t pushed_ = 0;
  std::uint32_t broadcast_ = 0;
  bool are_narrow_ = true;
  // Of the spans.
  std::vector<std::string> names_;
  Vector<std::uint32_t> element_bytes_;
  Vector<BufferAccess> accesses_;
};

/// Of an operator's map or a predicate.
using MapArguments = BoundArguments<snippet_constants::map_argument_words>;

}  // namespace scoria::detail
