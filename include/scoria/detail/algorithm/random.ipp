#pragma once

#include <cstdint>
#include <memory>

#include <scoria/algorithm/random.hpp>
#include <scoria/detail/algorithm/generated/random.hpp>
#include <scoria/detail/algorithm/tile_kernel.hpp>
#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/dispatch/kernel_family.hpp>

namespace scoria {

SCORIA_DETAIL_INLINE Random::Random(const Device& device, const TileTuning& tuning)
    : tuning_(tuning), kernels_(detail::new_shared<const detail::KernelFamily>(device)) {
  static_cast<void>(kernel(detail::algorithm_constants::draw_uniform_float));
}

SCORIA_DETAIL_INLINE const Kernel& Random::kernel(std::uint32_t draw) const {
  return kernels_->get(detail::spirv::random, detail::tile_kernel("random", tuning_, {}, draw));
}

SCORIA_DETAIL_INLINE void Random::bits(Commands& cmd, const Span<std::uint32_t>& out,
                                       const RandomOptions& options) const {
  record(cmd, detail::bytes_of(out), sizeof(std::uint32_t), detail::algorithm_constants::draw_bits, options);
}

SCORIA_DETAIL_INLINE void Random::bits(Commands& cmd, const Span<std::uint64_t>& out,
                                       const RandomOptions& options) const {
  record(cmd, detail::bytes_of(out), sizeof(std::uint64_t), detail::algorithm_constants::draw_bits, options);
}

SCORIA_DETAIL_INLINE void Random::uniform(Commands& cmd, const Span<float>& out, const RandomOptions& options) const {
  record(cmd, detail::bytes_of(out), sizeof(float), detail::algorithm_constants::draw_uniform_float, options);
}

SCORIA_DETAIL_INLINE void Random::uniform(Commands& cmd, const Span<double>& out, const RandomOptions& options) const {
  record(cmd, detail::bytes_of(out), sizeof(double), detail::algorithm_constants::draw_uniform_double, options);
}

SCORIA_DETAIL_INLINE void Random::normal(Commands& cmd, const Span<float>& out, const RandomOptions& options) const {
  record(cmd, detail::bytes_of(out), sizeof(float), detail::algorithm_constants::draw_normal_float, options);
}

SCORIA_DETAIL_INLINE void Random::advance(Commands& cmd, const Span<std::uint64_t>& device_offset,
                                          std::uint64_t positions) const {
  const detail::Call call("Random", kernels_->device(), cmd);
  call.expect_usable({}, {{"the device offset", device_offset.bytes()}});
  call.expect_size("the device offset", device_offset.size(), 1, "it is one position");
  const Kernel& add = kernel(detail::algorithm_constants::draw_advance);
  const auto step = cmd.step("advance random");
  const std::uint64_t unused = 0;
  add(cmd, Groups{1}, updates(device_offset), BufferAccess{}, BufferAccess{}, unused, unused, positions, 0U, 0U);
}

SCORIA_DETAIL_INLINE void Random::record(Commands& cmd, const detail::Bytes& out, std::uint32_t element_bytes,
                                         std::uint32_t draw, const RandomOptions& options) const {
  const detail::Call call("Random", kernels_->device(), cmd);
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
  const Kernel& fill = kernel(draw);
  const auto step = cmd.step("random");
  fill(cmd, detail::grid_for(kernels_->device(), detail::divide_up(blocks, tuning_.size())), writes(out),
       reads(options.count), reads(options.device_offset), options.seed, options.stream, options.offset, capacity,
       element_bytes == 4 ? 2U : 1U);
}

}  // namespace scoria
