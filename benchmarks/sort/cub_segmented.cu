#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "sort/cub_calls.hpp"

namespace bench::peers {
namespace {

/// Returns `sort(keys, values)` for the call's double buffers.
template <class Key, class Sort>
cudaError_t sort_as(CubCall& call, const Sort& sort) {
  cub::DoubleBuffer<Key> keys(static_cast<Key*>(call.keys[0]), static_cast<Key*>(call.keys[1]));
  cub::DoubleBuffer<std::uint32_t> values(call.values[0], call.values[1]);
  const cudaError_t status = sort(keys, values);
  call.selector = keys.selector;
  return status;
}

template <class Sort>
cudaError_t sort_pairs(CubCall& call, const Sort& sort) {
  if (call.values[0] == nullptr || call.type.is_signed_integer() || call.type.bits < 32) return cudaErrorNotSupported;
  if (call.type.is_floating()) return call.type.bits == 32 ? sort_as<float>(call, sort) : sort_as<double>(call, sort);
  return call.type.bits == 32 ? sort_as<std::uint32_t>(call, sort) : sort_as<std::uint64_t>(call, sort);
}

}  // namespace

int cub_segmented_sort(CubCall& call) {
  if (call.values[0] == nullptr && call.type.kind == KeyType::Kind::unsigned_integer && call.type.bits == 32) {
    return sort_as<std::uint32_t>(call, [&](auto& keys, auto&) {
      return cub::DeviceSegmentedSort::StableSortKeys(call.scratch, call.scratch_bytes, keys, call.count, call.segments,
                                                      call.offsets, call.offsets + 1, call.stream);
    });
  }
  return sort_pairs(call, [&](auto& keys, auto& values) {
    return cub::DeviceSegmentedSort::StableSortPairs(call.scratch, call.scratch_bytes, keys, values, call.count,
                                                     call.segments, call.offsets, call.offsets + 1, call.stream);
  });
}

int cub_segmented_radix_sort(CubCall& call) {
  return sort_pairs(call, [&](auto& keys, auto& values) {
    return cub::DeviceSegmentedRadixSort::SortPairs(call.scratch, call.scratch_bytes, keys, values, call.count,
                                                    call.segments, call.offsets, call.offsets + 1, 0, call.end_bit,
                                                    call.stream);
  });
}

}  // namespace bench::peers
