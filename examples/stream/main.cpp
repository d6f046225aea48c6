// Runs a kernel over more data than its buffers hold. While one chunk is computed, the next travels to the device and
// the one before travels back. Scoria orders the three queues by the buffers that they share.

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <iostream>
#include <numeric>
#include <span>
#include <vector>

#include <scoria/glsl.hpp>
#include <scoria/scoria.hpp>

namespace {

constexpr std::size_t total = 10'000'019;
constexpr std::size_t chunk = std::size_t{1} << 19U;
constexpr std::size_t buffer_count = 3;

constexpr const char* source = R"(#version 460
layout(local_size_x = 256) in;
layout(binding = 0) buffer Values { uint values[]; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i < values.length()) values[i] = values[i] * values[i] + 1u;
})";

void stream(const scoria::Device& device, const scoria::Kernel& kernel, std::span<const std::uint32_t> input,
            std::span<std::uint32_t> output) {
  const scoria::Queue compute(device);
  const scoria::Queue inward(device, {.kind = scoria::QueueKind::transfer, .index = 0});
  const scoria::Queue outward(device, {.kind = scoria::QueueKind::transfer, .index = 1});
  std::vector<scoria::Buffer<std::uint32_t>> buffers(buffer_count);
  for (auto& buffer : buffers) buffer = {device, chunk};
  std::vector<scoria::Event> returned(buffer_count);

  for (std::size_t first = 0; first < input.size(); first += chunk) {
    const std::size_t turn = first / chunk % buffer_count;
    const scoria::Span<std::uint32_t> part = buffers[turn].subspan(0, std::min(chunk, input.size() - first));
    returned[turn].wait();  // Keeps the host, and so the staging memory, at most three chunks ahead.
    inward.upload_async(input.subspan(first, part.size()), part);
    compute.submit([&](scoria::Commands& cmd) { kernel(cmd, scoria::Threads{part.size()}, part); });
    returned[turn] = outward.download_async(part, output.subspan(first, part.size()));
  }
  for (const scoria::Event& event : returned) event.wait();
}

}  // namespace

int main() try {
  std::vector<std::uint32_t> input(total);
  std::vector<std::uint32_t> output(total);
  std::iota(input.begin(), input.end(), 0U);
  const scoria::Device device;
  const scoria::Kernel kernel(device, scoria::compile_glsl(source));

  const auto start = std::chrono::steady_clock::now();
  stream(device, kernel, input, output);
  const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;

  const auto is_result = [](std::uint32_t x, std::uint32_t y) { return x * x + 1 == y; };
  const bool right = std::equal(input.begin(), input.end(), output.begin(), is_result);
  std::cout << total << " values through " << buffer_count << " buffers of " << chunk << " in " << elapsed.count()
            << " ms on " << device.info().name << (right ? ": all right\n" : ": WRONG\n");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
