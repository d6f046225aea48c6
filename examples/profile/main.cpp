// Profiles a kernel, a sort and an FFT over some frames, prints the report and writes a trace for Perfetto.
//
//   example_profile [trace.json]

#include <complex>
#include <cstdint>
#include <fstream>
#include <iostream>

#include <scoria/fft.hpp>
#include <scoria/glsl.hpp>
#include <scoria/scoria.hpp>

constexpr const char* noise_source = R"(#version 460
layout(local_size_x = 256) in;
layout(binding = 0) writeonly buffer Keys { uint keys[]; };
layout(binding = 1) writeonly buffer Signal { vec2 signal[]; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  uint bits = (i + 1) * 2654435761u;
  bits = (bits ^ (bits >> 15)) * 2246822519u;
  keys[i] = bits;
  signal[i] = unpackSnorm2x16(bits);
})";

int main(int argc, char** argv) try {
  const char* path = argc > 1 ? argv[1] : "trace.json";
  std::ofstream trace(path);
  if (!trace) {
    std::cerr << "Cannot write " << path << ".\n";
    return 1;
  }

  const scoria::Device device({.profiling = true});
  const scoria::Queue queue(device);
  const std::uint32_t n = device.info().type == scoria::DeviceType::cpu ? 1U << 15U : 1U << 23U;
  const scoria::Buffer<std::uint32_t> keys(device, n);
  const scoria::Buffer<std::complex<float>> signal(device, n);
  const scoria::Kernel noise(device, scoria::compile_glsl(noise_source), {.name = "noise"});
  const scoria::RadixSort<std::uint32_t> sort(device);
  const scoria::Fft<float> fft(device, {.shape = {256}, .batch = n / 256});

  const scoria::Profiler profiler(device);
  const scoria::CommandList frame = queue.record([&](scoria::Commands& cmd) {
    const auto zone = profiler.zone(cmd, "frame");
    noise(cmd, scoria::Threads{n}, keys, signal);
    sort(cmd, keys);
    fft.forward(cmd, signal);
  });
  queue.submit(frame).wait();
  profiler.clear();  // The first run is slow.
  for (int i = 0; i < 20; ++i) queue.submit(frame);
  {
    const auto zone = profiler.zone("wait");
    queue.wait();
  }

  std::cout << n << " elements on " << device.info().name << '\n' << profiler.report();
  profiler.write_trace(trace);
  std::cout << "Open " << path << " in Perfetto.\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
