#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include <scoria/detail/core/small_vector.hpp>
#include <scoria/detail/kernel/push_number.hpp>
#include <scoria/detail/pipeline/pipeline.hpp>

namespace scoria::detail {

/// The push constants of one dispatch.
///
/// Arguments that fill the block when laid out as C++ would are taken so, which lets a caller spell out padding or give
/// one value for several members. Otherwise each goes to the next member. Either way a number takes the type of the
/// scalar that it lands on.
class PushConstants {
 public:
  PushConstants(const InstanceState& instance, const Pipeline& pipeline) noexcept
      : instance_(instance), pipeline_(pipeline), layout_(pipeline.push_layout) {}

  /// Gives the place to which the caller copies the values, each at its offset.
  [[nodiscard]] std::byte* expect(std::span<const PushValue> values, std::uint64_t signature) {
    given_ = values;
    signature_ = signature;
    packed_.extend((given_bytes() + 3) / 4 * 4);
    return packed_.data();
  }

  /// Refuses arguments that do not fit the block.
  void finish() {
    if (!layout_.takes_verbatim(signature_)) fit();
  }

  [[nodiscard]] const std::byte* data() noexcept { return placed_.empty() ? packed_.data() : placed_.data(); }

 private:
  using Scalar = PushLayout::Scalar;

  [[nodiscard]] std::size_t needed() const noexcept { return pipeline_.reflection.push_constant_bytes; }
  [[nodiscard]] std::size_t given_bytes() const noexcept { return given_.empty() ? 0 : given_.back().end(); }

  [[nodiscard]] PushNumber number(const PushValue& value) noexcept {
    return {{packed_.data() + value.offset, value.bytes}, value.kind};
  }

  /// Whether the bytes are right as they are. C++ has no 16-bit float, so the bits of one may come as an integer.
  static bool has_type(const PushValue& value, const Scalar& target) noexcept {
    const bool wants_float = target.kind == ScalarKind::floating;
    return value.bytes == target.bytes &&
           ((value.kind == PushKind::floating) == wants_float || (wants_float && value.bytes <= 2));
  }

  void fit() {
    // Only the padding at the end of a struct may reach past the block.
    const std::size_t padding = given_.empty() ? 0 : given_.back().most_padding();
    if (packed_.size() < needed() || given_bytes() > needed() + padding) return place_by_member();
    if (has_all_types()) return layout_.note_verbatim(signature_);
    if (fills_by_chance()) return place_by_member();
    convert_in_place();
  }

  /// The usual call: each number lies on a scalar of its own type.
  [[nodiscard]] bool has_all_types() const noexcept {
    return std::all_of(given_.begin(), given_.end(), [&](const PushValue& value) {
      if (!value.is_number()) return true;
      const Scalar* target = layout_.first_from(value.offset);
      return target != nullptr && target->offset == value.offset && has_type(value, *target);
    });
  }

  /// Whether there is one value for each scalar, and the sizes add up only because a `double` or a `size_t` makes up
  /// for a value that is too short.
  [[nodiscard]] bool fills_by_chance() const {
    if (given_.size() != layout_.scalars().size()) return false;
    bool spans_members = false;
    bool spells_padding = false;
    bool spans_floats = false;
    for (const PushValue& value : given_) {
      if (value.kind == PushKind::bytes) return false;
      const Scalar* first = layout_.first_from(value.offset);
      const bool lands = first != nullptr && first->offset == value.offset;
      spells_padding |= !lands && !layout_.is_filled(value.offset);
      const Scalar* second =
          lands && value.is_number() && value.bytes > first->bytes ? layout_.first_from(value.offset + 1) : nullptr;
      if (second == nullptr || second->offset >= value.offset + value.bytes) continue;
      spans_members |= second->member != first->member;
      spans_floats |= value.kind == PushKind::floating && first->kind == ScalarKind::floating;
    }
    return spans_floats || (spans_members && !spells_padding);
  }

  void convert_in_place() {
    for (std::size_t i = 0; i < given_.size(); ++i) {
      const PushValue& value = given_[i];
      const Scalar* target = value.is_number() ? layout_.first_from(value.offset) : nullptr;
      if (target == nullptr || target->offset != value.offset || has_type(value, *target)) continue;
      const Scalar* next = layout_.first_from(value.offset + 1);
      const bool one_for_one = (next == nullptr || next->offset >= value.offset + value.bytes) &&
                               (i + 1 == given_.size() || given_[i + 1].offset >= target->end());
      if (value.kind == PushKind::floating && (!one_for_one || target->kind != ScalarKind::floating)) {
        warn_of_bits(value, *target);
      } else if (one_for_one) {
        if (loses_bits(value, *target)) warn(value, *target, "is too large for", "It is cut to its low bits.");
        number(value).store(*target, packed_.data() + value.offset);
      }
    }
  }

  void place_by_member() {
    placed_.extend(needed());
    const std::span<const Scalar> all = layout_.scalars();
    std::span<const Scalar> left = all;
    for (const PushValue& value : given_) {
      if (left.empty()) refuse(concat("Argument ", value.position, " has no member left"));
      const std::size_t filled = value.is_number() ? place_number(value, left.front()) : place_bytes(value, left);
      if (filled == 0) refuse(concat("Argument ", value.position, " does not fit ", member_of(left.front())));
      left = left.subspan(filled);
    }
    if (all.empty()) refuse("Match the shader's types");
    if (!left.empty()) refuse(concat("Nothing is left to fill ", member_of(left.front())));
  }

  // These two give the number of scalars that they have filled: 0 if the argument does not fit.

  std::size_t place_number(const PushValue& value, const Scalar& target) {
    const bool float_for_integer = value.kind == PushKind::floating && target.kind != ScalarKind::floating;
    if ((float_for_integer || target.is_address) && value.bytes != target.bytes) return 0;
    if (loses_bits(value, target)) return 0;
    if (float_for_integer) warn_of_bits(value, target);
    if (float_for_integer || has_type(value, target)) {
      std::memcpy(placed_.data() + target.offset, packed_.data() + value.offset, value.bytes);
    } else {
      number(value).store(target, placed_.data() + target.offset);
    }
    return 1;
  }

  /// A struct that covers gaps must know the shader's layout, and so must end where a member does.
  std::size_t place_bytes(const PushValue& value, std::span<const Scalar> left) {
    const std::size_t start = left.front().offset;
    const std::size_t end = start + value.bytes;
    std::size_t count = 0;
    std::size_t covered = 0;
    std::size_t reach = start;
    for (; count < left.size() && left[count].offset >= start && left[count].end() <= end; ++count) {
      if (value.kind == PushKind::address && left[count].kind == ScalarKind::floating) return 0;
      covered += left[count].bytes;
      reach = (std::max)(reach, left[count].end());
    }
    if (count == 0) return 0;
    if (covered != value.bytes) {
      const bool cuts =
          count < left.size() && (left[count].member == left[count - 1].member || left[count].offset < end);
      if (cuts || value.kind == PushKind::address || end - reach > value.most_padding()) return 0;
    }
    std::memcpy(placed_.data() + start, packed_.data() + value.offset, reach - start);
    return count;
  }

  [[nodiscard]] bool loses_bits(const PushValue& value, const Scalar& target) noexcept {
    return value.kind != PushKind::floating && target.kind != ScalarKind::floating && !number(value).fits(target.bytes);
  }

  [[nodiscard]] std::string member_of(const Scalar& scalar) const {
    return describe(pipeline_.reflection.push_constants[scalar.member]);
  }

  void warn_of_bits(const PushValue& value, const Scalar& target) const {
    warn(value, target, "is a floating-point number, which is not converted for", "Its bits are passed as they are.");
  }

  void warn(const PushValue& value, const Scalar& target, std::string_view fault, std::string_view outcome) const {
    if (!instance_.on_message || !layout_.is_first_warning(target.member)) return;
    instance_.tell({Severity::warning, "scoria-push-constant",
                    concat("Kernel \"", pipeline_.name, "\": argument ", value.position, " ", fault, " ",
                           member_of(target), ". ", outcome, " Cast the value.")});
  }

  [[noreturn]] void refuse(std::string_view fault) const {
    std::string members;
    for (const ShaderPushConstant& member : pipeline_.reflection.push_constants) {
      members += (members.empty() ? " The members are " : ", ") + describe(member);
    }
    pipeline_.refuse(ErrorKind::invalid_argument, "its push constants take ", needed(), " bytes, but ", given_bytes(),
                     " were given. ", fault, ".", members, members.empty() ? "" : ".");
  }

  const InstanceState& instance_;
  const Pipeline& pipeline_;
  const PushLayout& layout_;
  std::span<const PushValue> given_;
  std::uint64_t signature_ = 0;
  SmallVector<std::byte, 128> packed_;
  SmallVector<std::byte, 128> placed_;
};

}  // namespace scoria::detail
