#include <algorithm>
#include <array>
#include <optional>

#include "harness/cuda.hpp"
#include "sort/cub_calls.hpp"
#include "sort/peers.hpp"

namespace bench::peers {
namespace {

/// One column of a batch on the GPU: the input, and the two halves of the double buffer that it is sorted in.
class Column {
 public:
  explicit Column(const SortColumn& host)
      : host_(host), input_(host.input, host.bytes), front_(host.bytes), back_(host.bytes) {}

  template <class T>
  std::array<T*, 2> halves(std::size_t byte_offset) const {
    return {reinterpret_cast<T*>(front_.data<char>() + byte_offset),
            reinterpret_cast<T*>(back_.data<char>() + byte_offset)};
  }
  void restore(cuda::Stream stream) const { cuda::copy_async(front_.data(), input_.data(), host_.bytes, stream); }
  void download(int selector) const { cuda::copy(host_.output, (selector == 0 ? front_ : back_).data(), host_.bytes); }

 private:
  SortColumn host_;
  cuda::Memory input_;
  cuda::Memory front_;
  cuda::Memory back_;
};

}  // namespace

Measurement sort(CubSort which, const SortJob& job) {
  const Column keys(job.keys);
  std::optional<Column> values;
  if (job.values.bytes != 0) values.emplace(job.values);
  const cuda::Memory offsets(job.offsets, (job.segments + 1) * sizeof(std::uint32_t));

  CubCall call;
  call.type = job.type;
  call.count = static_cast<std::uint32_t>(job.count);
  call.end_bit = static_cast<int>(job.end_bit);
  call.offsets = offsets.data<int>();
  call.segments = static_cast<int>(job.segments);
  const auto call_cub = [&](cuda::Stream stream, std::size_t run) {
    call.keys = keys.halves<void>(run * job.stride * job.type.bytes());
    if (values) call.values = values->halves<std::uint32_t>(run * job.stride * sizeof(std::uint32_t));
    call.stream = stream;
    cuda::check(which == CubSort::radix       ? cub_radix_sort(call)
                : which == CubSort::segmented ? cub_segmented_sort(call)
                                              : cub_segmented_radix_sort(call));
  };
  call_cub(nullptr, 0);
  const cuda::Memory scratch(std::max<std::size_t>(call.scratch_bytes, 1));
  call.scratch = scratch.data();

  cuda::Work work;
  work.prepare = [&](cuda::Stream stream) {
    keys.restore(stream);
    if (values) values->restore(stream);
  };
  work.run = call_cub;
  work.batch = job.batch;
  // That one reads the sizes of its classes of segments back to the host.
  work.as_graph = which != CubSort::segmented;
  work.rival_microseconds = job.rival_microseconds;
  const double microseconds = cuda::time_on_device(work);
  keys.download(call.selector);
  if (values) values->download(call.selector);
  return {microseconds, call.scratch_bytes + job.count * (job.type.bytes() + (values ? sizeof(std::uint32_t) : 0))};
}

}  // namespace bench::peers
