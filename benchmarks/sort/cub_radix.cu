#include <cuda_fp16.h>

#include <cub/device/device_radix_sort.cuh>

#include "sort/cub_calls.hpp"

namespace bench::peers {

int cub_radix_sort(CubCall& call) {
  return with_key<__half>(call.type, [&](auto key) {
    using Key = decltype(key);
    cub::DoubleBuffer<Key> keys(static_cast<Key*>(call.keys[0]), static_cast<Key*>(call.keys[1]));
    cub::DoubleBuffer<std::uint32_t> values(call.values[0], call.values[1]);
    const cudaError_t status = call.values[0] == nullptr
                                   ? cub::DeviceRadixSort::SortKeys(call.scratch, call.scratch_bytes, keys, call.count,
                                                                    0, call.end_bit, call.stream)
                                   : cub::DeviceRadixSort::SortPairs(call.scratch, call.scratch_bytes, keys, values,
                                                                     call.count, 0, call.end_bit, call.stream);
    call.selector = keys.selector;
    return status;
  });
}

}  // namespace bench::peers
