#include <curand.h>
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/gather.h>

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_merge.cuh>
#include <memory>
#include <string>

#include "algorithm/measure_cub.hpp"
#include "algorithm/primitive_peers.hpp"

namespace bench::peers {
namespace {

using std::uint32_t;

/// Times `call(stream)`, a call of a library that may not allow a graph to capture it.
template <class Call>
Measurement measure_on_stream(std::size_t count, const Call& call) {
  cuda::Work work;
  work.run = [&](cuda::Stream stream, std::size_t) { call(stream); };
  work.batch = batch_for(count);
  work.as_graph = false;
  return {cuda::time_on_device(work)};
}

template <class Sample, class Level>
Measurement histogram_even(const Sample* input, std::size_t count, Level low, Level high, uint32_t* counts,
                           std::size_t bins) {
  const cuda::Memory in(input, count * sizeof *input);
  const cuda::Memory out(bins * sizeof *counts);
  const Measurement measured = measure(count, [&](void* scratch, std::size_t& bytes, cuda::Stream stream) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, in.data<Sample>(), out.data<uint32_t>(),
                                               static_cast<int>(bins + 1), low, high, static_cast<int>(count), stream);
  });
  cuda::copy(counts, out.data(), out.bytes());
  return measured;
}

void check_curand(curandStatus_t status) {
  require(status == CURAND_STATUS_SUCCESS, "cuRAND: status " + std::to_string(static_cast<int>(status)));
}

}  // namespace

Measurement gather(const uint32_t* input, const uint32_t* indices, uint32_t* output, std::size_t count) {
  const cuda::Memory in(input, count * sizeof *input);
  const cuda::Memory map(indices, in.bytes());
  const cuda::Memory out(in.bytes());
  const Measurement measured = measure_on_stream(count, [&](cuda::Stream stream) {
    thrust::gather(thrust::cuda::par_nosync.on(stream), map.data<uint32_t>(), map.data<uint32_t>() + count,
                   in.data<uint32_t>(), out.data<uint32_t>());
  });
  cuda::copy(output, out.data(), out.bytes());
  return measured;
}

Measurement lower_bound(const uint32_t* sorted, const uint32_t* values, uint32_t* positions, std::size_t count) {
  const cuda::Memory keys(sorted, count * sizeof *sorted);
  const cuda::Memory wanted(values, keys.bytes());
  const cuda::Memory out(keys.bytes());
  const Measurement measured = measure_on_stream(count, [&](cuda::Stream stream) {
    thrust::lower_bound(thrust::cuda::par_nosync.on(stream), keys.data<uint32_t>(), keys.data<uint32_t>() + count,
                        wanted.data<uint32_t>(), wanted.data<uint32_t>() + count, out.data<uint32_t>());
  });
  cuda::copy(positions, out.data(), out.bytes());
  return measured;
}

Measurement merge_halves(const uint32_t* input, uint32_t* output, std::size_t count) {
  const cuda::Memory in(input, count * sizeof *input);
  const cuda::Memory out(in.bytes());
  const int first = static_cast<int>(count / 2);
  const Measurement measured = measure(count, [&](void* scratch, std::size_t& bytes, cuda::Stream stream) {
    return cub::DeviceMerge::MergeKeys(scratch, bytes, in.data<uint32_t>(), first, in.data<uint32_t>() + first,
                                       static_cast<int>(count) - first, out.data<uint32_t>(), {}, stream);
  });
  cuda::copy(output, out.data(), out.bytes());
  return measured;
}

Measurement histogram(const float* input, std::size_t count, double low, double high, uint32_t* counts,
                      std::size_t bins) {
  return histogram_even(input, count, static_cast<float>(low), static_cast<float>(high), counts, bins);
}

Measurement histogram(const std::uint8_t* input, std::size_t count, double low, double high, uint32_t* counts,
                      std::size_t bins) {
  return histogram_even(input, count, static_cast<int>(low), static_cast<int>(high), counts, bins);
}

Measurement random(float* output, std::size_t count, bool normal) {
  const cuda::Memory out(count * sizeof *output);
  curandGenerator_t generator = nullptr;
  check_curand(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10));
  const std::shared_ptr<curandGenerator_st> owner(generator, curandDestroyGenerator);
  const Measurement measured = measure_on_stream(count, [&](cuda::Stream stream) {
    check_curand(curandSetStream(generator, stream));
    check_curand(normal ? curandGenerateNormal(generator, out.data<float>(), count, 0, 1)
                        : curandGenerateUniform(generator, out.data<float>(), count));
    // The stream dies before the generator does.
    check_curand(curandSetStream(generator, nullptr));
  });
  cuda::copy(output, out.data(), out.bytes());
  return measured;
}

}  // namespace bench::peers
