// What the dispatchers share on the host: checks of a call's spans, and the grid of a dispatch.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include <scoria/detail/algorithm/bytes.hpp>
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

  Call(std::string_view name, const Device& device, const Commands& cmd) : name_(name), cmd_(cmd) {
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

 private:
  void expect_apart(const Operand& output, const Operand& other) const {
    if (output.range.overlaps(other.range))
      refuse(output.name, " overlaps ", other.name, ". Give it memory of its own.");
  }

  std::string_view name_;
  const Commands& cmd_;
};

/// At least `groups` workgroups, and at least one, in as many rows as the device needs. See shaders/group.glsl.
[[nodiscard]] inline Groups grid_for(const Device& device, std::uint64_t groups) {
  groups = std::max<std::uint64_t>(groups, 1);
  const std::uint64_t rows = divide_up(groups, device.info().limits.maxComputeWorkGroupCount[0]);
  return Groups{divide_up(groups, rows), rows};
}

}  // namespace scoria::detail
