// What the library costs around a kernel, against raw Vulkan, and how fast it moves data, against CUDA.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include <scoria/kernel/kernel.hpp>

#include "harness/case.hpp"
#include "harness/cuda.hpp"
#include "harness/host.hpp"
#include "harness/timing.hpp"
#include "runtime/generated/increment.hpp"
#include "runtime/generated/saxpy.hpp"
#include "runtime/peers.hpp"
#include "runtime/raw_vulkan.hpp"

namespace bench {
namespace {

using scoria::Buffer;
using scoria::Commands;
using std::size_t;
using std::uint32_t;

Result against_vulkan(double ours, double raw) { return {{ours}, Measurement{raw}, "raw Vulkan"}; }

/// Times the two in turns, so that a change in the host's speed hits both. Each call does `count` things.
Result in_turns(size_t count, const std::function<void()>& ours, const std::function<void()>& raw) {
  std::vector<double> raw_times;
  const double our_time = median_of([&] {
    raw_times.push_back(microseconds_of(raw));
    return microseconds_of(ours);
  });
  std::sort(raw_times.begin() + 1, raw_times.end());  // The first was the warm-up.
  const auto each = static_cast<double>(count);
  return against_vulkan(our_time / each, raw_times[(raw_times.size() + 1) / 2] / each);
}

double time_each(size_t count, const std::function<void()>& work) {
  const auto batch = [&] {
    for (size_t i = 0; i < count; ++i) work();
  };
  return time_on_host(batch) / static_cast<double>(count);
}

/// Buffers in a ring. Step i writes its buffer's word, plus one, to the next buffer, so each step needs a barrier.
class Ring {
 public:
  Ring(const Context& context, size_t buffers)
      : queue_(context.queue), kernel_(context.device, spirv::increment), raw_(queue_, kernel_) {
    for (size_t i = 0; i < buffers; ++i) words_.emplace_back(context.device, 1);
    check_and_reset(0);
  }

  void step(Commands& cmd, size_t i) const { kernel_(cmd, scoria::Groups{1}, word(i), word(i + 1)); }
  void raw_step(size_t i) const { raw_.dispatch(word(i).handle(), word(i + 1).handle()); }
  [[nodiscard]] const RawList& raw() const { return raw_; }

  void check_and_reset(size_t steps) const {
    require(steps == 0 || queue_.download(word(steps))[0] == steps, "a dispatch was lost or out of order");
    queue_.submit([&](Commands& cmd) { cmd.fill(word(0), 0); }).wait();
  }

 private:
  [[nodiscard]] const Buffer<uint32_t>& word(size_t i) const { return words_[i % words_.size()]; }

  scoria::Queue queue_;
  scoria::Kernel kernel_;
  RawList raw_;
  std::vector<Buffer<uint32_t>> words_;
};

/// Records one small dispatch, submits it and waits, after a list of `earlier` dispatches was recorded and freed.
Result round_trip(Context& context, size_t earlier) {
  const Ring ring(context, 2);
  static_cast<void>(context.queue.record([&](Commands& cmd) {
    for (size_t i = 0; i < context.size(earlier); ++i) ring.step(cmd, i);
  }));
  size_t steps = 0;
  const double ours =
      time_each(20, [&] { context.queue.submit([&](Commands& cmd) { ring.step(cmd, steps++); }).wait(); });
  ring.check_and_reset(steps);
  steps = 0;
  const double raw = time_each(20, [&] {
    ring.raw().begin(VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    ring.raw_step(steps++);
    ring.raw().end();
    ring.raw().submit_and_wait();
  });
  ring.check_and_reset(steps);
  return against_vulkan(ours, raw);
}

/// The host's time to record a list and free the one before, for each dispatch.
Result recording(Context& context, size_t dispatches, size_t buffers) {
  if (context.quick) dispatches = std::min<size_t>(dispatches, 200);
  const Ring ring(context, std::min(buffers, dispatches));
  std::optional<scoria::CommandList> list;
  const auto ours = [&] {
    list.reset();
    list = context.queue.record([&](Commands& cmd) {
      for (size_t i = 0; i < dispatches; ++i) ring.step(cmd, i);
    });
  };
  Result result = in_turns(dispatches, ours, [&] {
    ring.raw().begin(VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
    for (size_t i = 0; i < dispatches; ++i) ring.raw_step(i);
    ring.raw().end();
  });
  if (list) context.queue.submit(*list);
  ring.check_and_reset(dispatches);
  ring.raw().submit_and_wait();
  ring.check_and_reset(dispatches);
  return result;
}

Result buffer_creation(Context& context) {
  constexpr size_t bytes = size_t{64} << 10U;
  const double ours = time_each(100, [&] {
    if (Buffer<std::byte>(context.device, bytes).address() == 0) require(false, "the buffer has no address");
  });
  return against_vulkan(ours, time_each(10, [&] { create_and_free_raw_buffer(context.device, bytes); }));
}

/// Until the data has arrived, on both sides.
Result transfer(Context& context, bool upload) {
  std::vector<uint32_t> source(context.size(size_t{1} << 26U));
  std::iota(source.begin(), source.end(), 1U);
  std::vector<uint32_t> target(source.size());
  const Buffer<uint32_t> buffer(context.device, source.size());
  const auto measure = [&](const std::function<void()>& up, const std::function<void()>& down) {
    std::fill(target.begin(), target.end(), 0U);
    if (!upload) up();
    const double time = time_on_host(upload ? up : down);
    if (upload) down();
    require(target == source, "the data came back changed");
    return Measurement{time};
  };
  const auto send = [&] {
    context.queue.upload(source, buffer);
    context.queue.wait();
  };
  Result result{measure(send, [&] { context.queue.download(buffer, target); }), {}, "cudaMemcpy"};
  if constexpr (cuda::built) {
    if (!context.has_cuda) return result;
    const cuda::Memory memory(buffer.size_bytes());
    result.peer = measure([&] { cuda::copy(memory.data(), source.data(), memory.bytes()); },
                          [&] { cuda::copy(target.data(), memory.data(), memory.bytes()); });
  }
  return result;
}

Result device_copy(Context& context) {
  const HostArray<uint32_t> source(context.size(size_t{1} << 28U),
                                   [](size_t i) { return static_cast<uint32_t>(random_bits(i)); });
  const auto arrived = [&](const auto& fetch) {
    const HostArray<uint32_t> back(source.size());
    fetch(back);
    return all_of(source.size(), [&](size_t i) { return back[i] == source[i]; });
  };
  const Buffer<uint32_t> from = context.queue.upload(source);
  const Buffer<uint32_t> to(context.device, from.size());
  Result result{
      {time_on_device(context, {.run = [&](Commands& cmd, size_t) { cmd.copy(from, to); }})}, {}, "cudaMemcpy"};
  require(arrived([&](const auto& back) { context.queue.download(to, back); }), "our copy is wrong");
  if constexpr (cuda::built) {
    if (!context.has_cuda) return result;
    const cuda::Memory in(source.data(), from.size_bytes());
    const cuda::Memory out(in.bytes());
    const auto copy = [&](cuda::Stream stream, size_t) { cuda::copy_async(out.data(), in.data(), in.bytes(), stream); };
    result.peer = {
        std::min(cuda::time_on_device({.run = copy}), cuda::time_on_device({.run = copy, .as_graph = false}))};
    require(arrived([&](const auto& back) { cuda::copy(back.data(), out.data(), out.bytes()); }),
            "CUDA's copy is wrong");
  }
  return result;
}

Result saxpy(Context& context) {
  const auto n = static_cast<uint32_t>(context.size(size_t{1} << 26U));
  const HostArray<float> host_x(n, [](size_t i) { return static_cast<float>(random_bits(i) % 4096); });
  const HostArray<float> host_y(n);
  const auto is_tripled = [&](size_t i) { return host_y[i] == 3 * host_x[i]; };
  const scoria::Kernel kernel(context.device, spirv::saxpy);
  const Buffer<float> x = context.queue.upload(host_x);
  const Buffer<float> y(context.device, n);
  const Work work{.prepare = [&](Commands& cmd) { cmd.copy(x, y); },
                  .run = [&](Commands& cmd, size_t) { kernel(cmd, scoria::Threads{n}, x, y, 2.0F, n); }};
  Result result{{time_on_device(context, work)}, {}, "CUDA"};
  context.queue.download(y, host_y);
  require(all_of(n, is_tripled), "our result is wrong");
  if constexpr (cuda::built) {
    if (!context.has_cuda) return result;
    const cuda::Memory in(host_x.data(), x.size_bytes());
    const cuda::Memory out(in.bytes());
    result.peer = {cuda::time_on_device(
        {.prepare = [&](cuda::Stream stream) { cuda::copy_async(out.data(), in.data(), in.bytes(), stream); },
         .run = [&](cuda::Stream stream,
                    size_t) { peers::saxpy(2.0F, in.data<float>(), out.data<float>(), n, stream); }})};
    cuda::copy(host_y.data(), out.data(), out.bytes());
    require(all_of(n, is_tripled), "CUDA's result is wrong");
  }
  return result;
}

const Topic runtime_topic([] {
  add_case("submit.round_trip", [](Context& context) { return round_trip(context, 0); });
  add_case("submit.after_long_list", [](Context& context) { return round_trip(context, 100'000); });
  add_case("record.dispatch", [](Context& context) { return recording(context, 1000, 2); });
  for (const size_t count : {100U, 100'000U}) {
    add_case("record.dispatches." + std::to_string(count),
             [=](Context& context) { return recording(context, count, 2); });
  }
  for (const size_t count : {10U, 10'000U}) {
    add_case("record.buffers." + std::to_string(count),
             [=](Context& context) { return recording(context, 30'000, count); });
  }
  add_case("buffer.create", buffer_creation);
  add_case("upload.vector", [](Context& context) { return transfer(context, true); });
  add_case("download.vector", [](Context& context) { return transfer(context, false); });
  add_case("copy.device", device_copy);
  add_case("kernel.saxpy", saxpy);
});

}  // namespace
}  // namespace bench
