#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>

#include <scoria/algorithm/permute.hpp>
#include <scoria/detail/algorithm/generated/permute.hpp>
#include <scoria/detail/algorithm/tile_kernel.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE UntypedPermute::UntypedPermute(const Device& device, std::uint32_t element_bytes,
                                                    const std::optional<TileTuning>& tuning)
    : element_bytes_(element_bytes),
      tuning_(tuning.value_or(TileTuning{})),
      kernel_(device,
              device.has(Feature::storage_8bit) && device.has(Feature::storage_16bit)
                  ? SpirvWords(spirv::permute_narrow)
                  : SpirvWords(spirv::permute),
              tile_kernel("permute", tuning_, {.bytes = element_bytes})) {}

SCORIA_DETAIL_INLINE void UntypedPermute::record(Commands& cmd, const ConstBytes& in, const ConstWords& indices,
                                                 const Bytes& out, const PermuteOptions& options, Way way) const {
  const Call call("Permute", kernel_.device(), cmd);
  const bool scatters = way == Way::scatter;
  const std::uint32_t capacity = call.length("the span of indices", indices.size());
  const std::uint32_t inputs = call.length("the input", in.size() / element_bytes_);
  const std::uint32_t outputs = call.length("the output", out.size() / element_bytes_);
  call.expect_size(scatters ? "the input" : "the output", scatters ? inputs : outputs, capacity, "one for each index");
  call.expect_count("the count", options.count);
  call.expect_usable(
      {{"the input", in.bytes()}, {"the span of indices", indices.bytes()}, {"the count", options.count.bytes()}},
      {{"the output", out.bytes()}});
  if (inputs == 0 || outputs == 0) return;

  const std::uint32_t piece_bytes = 1U << std::countr_zero(in.address() | out.address() | element_bytes_ | 16U);
  const std::uint32_t tile = (std::max)(tuning_.size() / (element_bytes_ / piece_bytes), 1U);
  const auto step = cmd.step(scatters ? "scatter" : "gather");
  kernel_(cmd, grid_for(kernel_.device(), divide_up(capacity, tile)), reads(in), reads(indices), writes(out),
          reads(options.count), capacity, scatters ? outputs : inputs, tile, piece_bytes, scatters ? 1U : 0U);
}

}  // namespace scoria::detail
