#pragma once

#include <cstdint>

#include <scoria/algorithm/random.hpp>
#include <scoria/detail/algorithm/generated/random.hpp>
#include <scoria/detail/algorithm/tile_kernel.hpp>

namespace scoria {

SCORIA_DETAIL_INLINE Random::Random(const Device& device, const TileTuning& tuning)
    : tuning_(tuning), kernel_(device, detail::spirv::random, detail::tile_kernel("random", tuning_)) {}

SCORIA_DETAIL_INLINE void Random::bits(Commands& cmd, const Span<std::uint32_t>& out,
                                       const RandomOptions& options) const {
  record(cmd, detail::bytes_of(out), sizeof(std::uint32_t), detail::Draw::bits, options);
}

SCORIA_DETAIL_INLINE void Random::bits(Commands& cmd, const Span<std::uint64_t>& out,
                                       const RandomOptions& options) const {
  record(cmd, detail::bytes_of(out), sizeof(std::uint64_t), detail::Draw::bits, options);
}

SCORIA_DETAIL_INLINE void Random::uniform(Commands& cmd, const Span<float>& out, const RandomOptions& options) const {
  record(cmd, detail::bytes_of(out), sizeof(float), detail::Draw::uniform_float, options);
}

SCORIA_DETAIL_INLINE void Random::uniform(Commands& cmd, const Span<double>& out, const RandomOptions& options) const {
  record(cmd, detail::bytes_of(out), sizeof(double), detail::Draw::uniform_double, options);
}

SCORIA_DETAIL_INLINE void Random::normal(Commands& cmd, const Span<float>& out, const RandomOptions& options) const {
  record(cmd, detail::bytes_of(out), sizeof(float), detail::Draw::normal_float, options);
}

SCORIA_DETAIL_INLINE void Random::advance(Commands& cmd, const Span<std::uint64_t>& device_offset,
                                          std::uint64_t positions) const {
  const detail::Call call("Random", kernel_.device(), cmd);
  call.expect_usable({}, {{"the device offset", device_offset.bytes()}});
  call.expect_size("the device offset", device_offset.size(), 1, "it is one position");
  const auto step = cmd.step("advance random");
  const std::uint64_t unused = 0;
  kernel_(cmd, Groups{1}, updates(device_offset), BufferAccess{}, BufferAccess{}, unused, unused, positions, 0U, 0U,
          detail::Draw::advance);
}

SCORIA_DETAIL_INLINE void Random::record(Commands& cmd, const detail::Bytes& out, std::uint32_t element_bytes,
                                         detail::Draw draw, const RandomOptions& options) const {
  const detail::Call call("Random", kernel_.device(), cmd);
  const std::uint32_t capacity = call.length("the output", out.size() / element_bytes);
  call.expect_count("the count", options.count);
  if (detail::is_given(options.device_offset)) {
    call.expect_size("the device offset", options.device_offset.size(), 1, "it is one position");
  }
  call.expect_usable({{"the count", options.count.bytes()}, {"the device offset", options.device_offset.bytes()}},
                     {{"the output", out.bytes()}});
  if (capacity == 0) return;

  // The span may start inside a block of 16 bytes, and then reaches into one more.
  const std::uint64_t blocks = detail::divide_up(out.size_bytes() + 16 - element_bytes, 16);
  const auto step = cmd.step("random");
  kernel_(cmd, detail::grid_for(kernel_.device(), detail::divide_up(blocks, tuning_.size())), writes(out),
          reads(options.count), reads(options.device_offset), options.seed, options.stream, options.offset, capacity,
          element_bytes == 4 ? 2U : 1U, draw);
}

}  // namespace scoria
