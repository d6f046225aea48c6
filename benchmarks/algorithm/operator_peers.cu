#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>
#include <cuda/std/functional>
#include <cuda/std/tuple>
#include <vector>

#include "algorithm/measure_cub.hpp"
#include "algorithm/operator_peers.hpp"

namespace bench::peers {
namespace {

using std::uint32_t;

struct Axpy {
  float a;
  __host__ __device__ float operator()(float x, float y) const { return y + a * x; }
};

struct RowOf {
  uint32_t row;
  __host__ __device__ uint32_t operator()(uint32_t index) const { return index / row; }
};

struct Compose {
  __host__ __device__ Affine operator()(const Affine& a, const Affine& b) const {
    return {b.scale * a.scale, b.scale * a.shift + b.shift};
  }
};

}  // namespace

Measurement axpy(float a, const float* x, const float* y, float* output, std::size_t count) {
  const cuda::Memory in(x, count * sizeof *x);
  const cuda::Memory out(y, in.bytes());
  const auto step = [&](cuda::Stream stream) {
    cuda::check(cub::DeviceTransform::Transform(::cuda::std::make_tuple(in.data<float>(), out.data<float>()),
                                                out.data<float>(), static_cast<int>(count), Axpy{a}, stream));
  };
  step(nullptr);
  cuda::copy(output, out.data(), out.bytes());
  cuda::Work work;
  work.run = [&](cuda::Stream stream, std::size_t) { step(stream); };
  work.batch = batch_for(count);
  return {cuda::time_on_device(work), 0};
}

Measurement inclusive_sum_of_rows(const float* input, float* output, std::size_t count, std::size_t row) {
  const RowOf row_of{static_cast<uint32_t>(row)};
  std::vector<uint32_t> rows(count);
  for (std::size_t i = 0; i < count; ++i) rows[i] = row_of(static_cast<uint32_t>(i));
  const cuda::Memory keys(rows.data(), count * sizeof(uint32_t));
  const cuda::Memory in(input, count * sizeof *input);
  const cuda::Memory out(in.bytes());
  const auto by = [&](auto key_iterator) {
    return measure(count, [&](void* scratch, std::size_t& bytes, cuda::Stream stream) {
      return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, key_iterator, in.data<float>(), out.data<float>(),
                                                static_cast<int>(count), ::cuda::std::equal_to<>{}, stream);
    });
  };
  const Measurement stored = by(keys.data<uint32_t>());
  const Measurement computed = by(thrust::make_transform_iterator(thrust::make_counting_iterator(0U), row_of));
  cuda::copy(output, out.data(), out.bytes());
  return stored.microseconds < computed.microseconds ? stored : computed;
}

Measurement inclusive_composition(const Affine* input, Affine* output, std::size_t count) {
  const cuda::Memory in(input, count * sizeof *input);
  const cuda::Memory out(in.bytes());
  const Measurement measured = measure(count, [&](void* scratch, std::size_t& bytes, cuda::Stream stream) {
    return cub::DeviceScan::InclusiveScan(scratch, bytes, in.data<Affine>(), out.data<Affine>(), Compose{},
                                          static_cast<int>(count), stream);
  });
  cuda::copy(output, out.data(), out.bytes());
  return measured;
}

Measurement arg_max(const float* input, uint32_t& position, std::size_t count) {
  const cuda::Memory in(input, count * sizeof *input);
  const cuda::Memory maximum(sizeof(float));
  const cuda::Memory where(sizeof(std::int64_t));
  const Measurement measured = measure(count, [&](void* scratch, std::size_t& bytes, cuda::Stream stream) {
    return cub::DeviceReduce::ArgMax(scratch, bytes, in.data<float>(), maximum.data<float>(),
                                     where.data<std::int64_t>(), static_cast<std::int64_t>(count), stream);
  });
  std::int64_t found = 0;
  cuda::copy(&found, where.data(), where.bytes());
  position = static_cast<uint32_t>(found);
  return measured;
}

Measurement sum_of_rows(const float* input, float* sums, std::size_t rows, std::size_t row) {
  std::vector<int> starts(rows + 1);
  for (std::size_t i = 0; i <= rows; ++i) starts[i] = static_cast<int>(i * row);
  const cuda::Memory offsets(starts.data(), starts.size() * sizeof(int));
  const cuda::Memory in(input, rows * row * sizeof *input);
  const cuda::Memory out(rows * sizeof *sums);
  const Measurement measured = measure(rows * row, [&](void* scratch, std::size_t& bytes, cuda::Stream stream) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, in.data<float>(), out.data<float>(), static_cast<int>(rows),
                                           offsets.data<int>(), offsets.data<int>() + 1, stream);
  });
  cuda::copy(sums, out.data(), out.bytes());
  return measured;
}

Measurement sum_by_key(const uint32_t* keys, const float* values, uint32_t* run_keys, float* sums, uint32_t& runs,
                       std::size_t count) {
  const cuda::Memory in_keys(keys, count * sizeof *keys);
  const cuda::Memory in(values, count * sizeof *values);
  const cuda::Memory out_keys(in_keys.bytes());
  const cuda::Memory out(in.bytes());
  const cuda::Memory out_count(sizeof runs);
  const Measurement measured = measure(count, [&](void* scratch, std::size_t& bytes, cuda::Stream stream) {
    return cub::DeviceReduce::ReduceByKey(scratch, bytes, in_keys.data<uint32_t>(), out_keys.data<uint32_t>(),
                                          in.data<float>(), out.data<float>(), out_count.data<uint32_t>(),
                                          ::cuda::std::plus<>{}, static_cast<int>(count), stream);
  });
  cuda::copy(run_keys, out_keys.data(), out_keys.bytes());
  cuda::copy(sums, out.data(), out.bytes());
  cuda::copy(&runs, out_count.data(), out_count.bytes());
  return measured;
}

Measurement unique(const uint32_t* keys, uint32_t* run_keys, uint32_t& runs, std::size_t count) {
  const cuda::Memory in(keys, count * sizeof *keys);
  const cuda::Memory out(in.bytes());
  const cuda::Memory out_count(sizeof runs);
  const Measurement measured = measure(count, [&](void* scratch, std::size_t& bytes, cuda::Stream stream) {
    return cub::DeviceSelect::Unique(scratch, bytes, in.data<uint32_t>(), out.data<uint32_t>(),
                                     out_count.data<uint32_t>(), static_cast<int>(count), stream);
  });
  cuda::copy(run_keys, out.data(), out.bytes());
  cuda::copy(&runs, out_count.data(), out_count.bytes());
  return measured;
}

}  // namespace bench::peers
