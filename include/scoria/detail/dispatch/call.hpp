// What the dispatchers share on the host: checks of a call's spans, its scratch, and the grid of a dispatch.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include <scoria/detail/dispatch/bytes.hpp>
#include <scoria/detail/dispatch/number_type.hpp>
#include <scoria/detail/memory/buffer_record.hpp>
#include <scoria/kernel/kernel.hpp>

namespace scoria::detail {

/// Shaders index with 32 bits.
inline void check_length(std::string_view call, std::string_view span, std::size_t size) {
  if (size > UINT32_MAX) {
    fail(ErrorKind::invalid_argument, call, ": ", span, " has ", size, " elements; the limit is ", UINT32_MAX,
         ". Work in pieces.");
  }
}

/// The checks of one call, which come before anything is recorded. Messages start with the call's name.
class Call {
 public:
  struct Operand {
    std::string_view name;
    ByteRange range;
  };

  Call(std::string_view name, const Device& device, Commands& cmd) : name_(name), cmd_(cmd) {
    cmd.check_computes(name, device);
  }

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    fail(ErrorKind::invalid_argument, name_, ": ", parts...);
  }

  [[nodiscard]] std::uint32_t length(std::string_view span, std::size_t size) const {
    check_length(name_, span, size);
    return static_cast<std::uint32_t>(size);
  }

  void expect_size(std::string_view span, std::size_t size, std::size_t wanted, std::string_view reason) const {
    if (size != wanted) refuse(span, " has ", size, " elements, but needs ", wanted, ": ", reason, ".");
  }

  void expect_room(std::string_view span, std::size_t size, std::size_t wanted, std::string_view reason) const {
    if (size < wanted) refuse(span, " has ", size, " elements, but needs at least ", wanted, ": ", reason, ".");
  }

  void expect_count(std::string_view span, const ConstWords& count) const {
    check_not_moved_from(name_, count.bytes(), span);
    if (is_given(count)) expect_size(span, count.size(), 1, "a count on the device is one element");
  }

  /// Every span must be reachable by address on the device, and no output may overlap another span.
  void expect_usable(std::initializer_list<Operand> inputs, std::initializer_list<Operand> outputs) const {
    for (const Operand& input : inputs) cmd_.check_usable(name_, input.range);
    for (const Operand& output : outputs) {
      cmd_.check_usable(name_, output.range);
      for (const Operand& input : inputs) expect_apart(output, input);
      for (const Operand* other = outputs.begin(); other != &output; ++other) expect_apart(output, *other);
    }
  }

  void expect_aligned(std::string_view span, const ByteRange& range, std::uint32_t alignment) const {
    if (range.address() % alignment != 0) {
      refuse(span, " must start at an address that is a multiple of ", alignment, " bytes.");
    }
  }

  /// `bytes` of the caller's `.scratch`, or of the list's if none is `given`. `usage` is what the call needs of it
  /// besides an address. Name `given` among the outputs of `expect_usable`.
  [[nodiscard]] Bytes scratch(const Bytes& given, std::size_t bytes, VkBufferUsageFlags usage = 0) const {
    if (!is_given(given)) return cmd_.scratch(bytes).span();
    expect_room("scratch", given.size(), bytes, "see scratch_bytes");
    expect_aligned("scratch", given.bytes(), 16);
    if (usage != 0) cmd_.check_usable(name_, given.bytes(), usage);
    return given.subspan(0, bytes);
  }

  /// The list's lasting scratch. Empty if it has none, or if the caller has `given` scratch to be used instead.
  [[nodiscard]] Bytes lasting_scratch(const Bytes& given, std::string_view name, std::uint32_t bytes) const {
    return is_given(given) || bytes == 0 ? Bytes() : cmd_.lasting_scratch(name, bytes);
  }

 private:
  void expect_apart(const Operand& output, const Operand& other) const {
    if (output.range.overlaps(other.range))
      refuse(output.name, " overlaps ", other.name, ". Give it memory of its own.");
  }

  std::string_view name_;
  Commands& cmd_;
};

/// Whether an output is its input, so that the call works in place.
[[nodiscard]] inline bool is_in_place(const ByteRange& output, const ByteRange& input) noexcept {
  return output.owner != nullptr && output.handle() == input.handle() && output.offset == input.offset;
}

/// The variant of a shader that adds such numbers. `what` names the dispatcher.
[[nodiscard]] inline SpirvWords choose_adding(const Device& device, std::string_view what, NumberType type,
                                              SpirvWords narrow, SpirvWords wide, SpirvWords f64) {
  if (type != number_type<double>) return type.choose(narrow, wide);
  if (!device.has(Feature::float64)) {
    fail(ErrorKind::unsupported, what, "<double> needs Feature::float64, which is not enabled on \"",
         device.info().name, "\". Require the feature, or use float.");
  }
  return f64;
}

/// At least `groups` workgroups, and at least one, in as many rows as the device needs. See scoria/shaders/group.glsl.
[[nodiscard]] inline Groups grid_for(const Device& device, std::uint64_t groups) {
  groups = std::max<std::uint64_t>(groups, 1);
  const std::uint64_t rows = divide_up(groups, device.info().limits.maxComputeWorkGroupCount[0]);
  return Groups{divide_up(groups, rows), rows};
}

}  // namespace scoria::detail
