#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "harness/cuda.hpp"
#include "sort/peers.hpp"

namespace bench::peers {
namespace {

/// One column of a batch on the GPU: the input, and the two halves of the double buffer that it is sorted in.
template <class T>
class Column {
 public:
  Column(T* host, std::size_t count, std::size_t batch)
      : host_(host), count_(count), input_(host, count * batch * sizeof(T)), front_(bytes()), back_(bytes()) {}

  cub::DoubleBuffer<T> buffers(std::size_t run) const {
    return {front_.data<T>() + run * count_, back_.data<T>() + run * count_};
  }
  void restore(cuda::Stream stream) const { cuda::copy_async(front_.data(), input_.data(), bytes(), stream); }
  void download(int selector) const { cuda::copy(host_, (selector == 0 ? front_ : back_).data(), bytes()); }

 private:
  std::size_t bytes() const { return input_.bytes(); }

  T* host_;
  std::size_t count_;
  cuda::Memory input_;
  cuda::Memory front_;
  cuda::Memory back_;
};

/// Times `sort(scratch, bytes, run, stream)`, which returns the half that holds the result.
template <class Sort, class... T>
Measurement measure(const Sort& sort, std::size_t count, std::size_t batch, bool as_graph,
                    const Column<T>&... columns) {
  std::size_t bytes = 0;
  sort(nullptr, bytes, 0, nullptr);
  const cuda::Memory scratch(bytes);
  int selector = 0;
  cuda::Work work;
  work.prepare = [&](cuda::Stream stream) { (columns.restore(stream), ...); };
  work.run = [&](cuda::Stream stream, std::size_t run) { selector = sort(scratch.data(), bytes, run, stream); };
  work.batch = batch;
  work.as_graph = as_graph;
  const double microseconds = cuda::time_on_device(work);
  (columns.download(selector), ...);
  return {microseconds, bytes + count * (sizeof(T) + ...)};
}

}  // namespace

template <class Key>
Measurement sort_keys(Key* keys, std::size_t count, std::size_t batch) {
  const Column<Key> column(keys, count, batch);
  const auto sort = [&](void* scratch, std::size_t& bytes, std::size_t run, cuda::Stream stream) {
    auto buffers = column.buffers(run);
    cuda::check(
        cub::DeviceRadixSort::SortKeys(scratch, bytes, buffers, static_cast<int>(count), 0, 8 * sizeof(Key), stream));
    return buffers.selector;
  };
  return measure(sort, count, batch, true, column);
}

template <class Key>
Measurement sort_pairs(Key* keys, std::uint32_t* values, std::size_t count, std::size_t batch) {
  const Column<Key> key_column(keys, count, batch);
  const Column<std::uint32_t> value_column(values, count, batch);
  const auto sort = [&](void* scratch, std::size_t& bytes, std::size_t run, cuda::Stream stream) {
    auto key_buffers = key_column.buffers(run);
    auto value_buffers = value_column.buffers(run);
    cuda::check(cub::DeviceRadixSort::SortPairs(scratch, bytes, key_buffers, value_buffers, static_cast<int>(count), 0,
                                                8 * sizeof(Key), stream));
    return key_buffers.selector;
  };
  return measure(sort, count, batch, true, key_column, value_column);
}

Measurement sort_segments(std::uint32_t* keys, std::size_t count, const std::uint32_t* offsets, std::size_t segments) {
  const Column<std::uint32_t> column(keys, count, 1);
  const cuda::Memory device_offsets(offsets, (segments + 1) * sizeof(std::uint32_t));
  const int* starts = device_offsets.data<int>();
  const auto sort = [&](void* scratch, std::size_t& bytes, std::size_t run, cuda::Stream stream) {
    auto buffers = column.buffers(run);
    cuda::check(cub::DeviceSegmentedSort::StableSortKeys(scratch, bytes, buffers, static_cast<int>(count),
                                                         static_cast<int>(segments), starts, starts + 1, stream));
    return buffers.selector;
  };
  // It reads the sizes of its classes of segments back to the host, so it cannot be a graph.
  return measure(sort, count, 1, false, column);
}

template Measurement sort_keys(std::uint32_t*, std::size_t, std::size_t);
template Measurement sort_keys(std::uint64_t*, std::size_t, std::size_t);
template Measurement sort_keys(float*, std::size_t, std::size_t);
template Measurement sort_pairs(std::uint32_t*, std::uint32_t*, std::size_t, std::size_t);
template Measurement sort_pairs(std::uint64_t*, std::uint32_t*, std::size_t, std::size_t);

}  // namespace bench::peers
