#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "algorithm/measure_cub.hpp"
#include "algorithm/peers.hpp"

namespace bench::peers {

Measurement exclusive_sum(const std::uint32_t* input, std::uint32_t* output, std::size_t count) {
  const cuda::Memory in(input, count * sizeof *input);
  const cuda::Memory out(in.bytes());
  const Measurement measured = measure(count, [&](void* scratch, std::size_t& bytes, cuda::Stream stream) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, in.data<std::uint32_t>(), out.data<std::uint32_t>(),
                                         static_cast<int>(count), stream);
  });
  cuda::copy(output, out.data(), out.bytes());
  return measured;
}

Measurement sum(const float* input, float& result, std::size_t count) {
  const cuda::Memory in(input, count * sizeof *input);
  const cuda::Memory out(sizeof result);
  const Measurement measured = measure(count, [&](void* scratch, std::size_t& bytes, cuda::Stream stream) {
    return cub::DeviceReduce::Sum(scratch, bytes, in.data<float>(), out.data<float>(), static_cast<int>(count), stream);
  });
  cuda::copy(&result, out.data(), out.bytes());
  return measured;
}

Measurement select_flagged(const std::uint32_t* input, const std::uint32_t* flags, std::uint32_t* output,
                           std::uint32_t& kept, std::size_t count) {
  const cuda::Memory in(input, count * sizeof *input);
  const cuda::Memory in_flags(flags, in.bytes());
  const cuda::Memory out(in.bytes());
  const cuda::Memory out_count(sizeof kept);
  const Measurement measured = measure(count, [&](void* scratch, std::size_t& bytes, cuda::Stream stream) {
    return cub::DeviceSelect::Flagged(scratch, bytes, in.data<std::uint32_t>(), in_flags.data<std::uint32_t>(),
                                      out.data<std::uint32_t>(), out_count.data<std::uint32_t>(),
                                      static_cast<int>(count), stream);
  });
  cuda::copy(output, out.data(), out.bytes());
  cuda::copy(&kept, out_count.data(), out_count.bytes());
  return measured;
}

}  // namespace bench::peers
