// y = a x + y with a kernel of your own.

#include <cstdint>
#include <iostream>
#include <vector>

#include <scoria/glsl.hpp>
#include <scoria/scoria.hpp>

constexpr const char* source = R"(#version 460
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) buffer Y { float y[]; };
layout(push_constant) uniform Parameters { float a; uint n; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i < n) y[i] += a * x[i];
})";

int main() try {
  const std::uint32_t n = 1000;
  const scoria::Device device;
  const scoria::Queue queue(device);
  const scoria::Kernel saxpy(device, scoria::compile_glsl(source));
  const scoria::Buffer<float> x = queue.upload(std::vector<float>(n, 3.0F));
  const scoria::Buffer<float> y = queue.upload(std::vector<float>(n, 1.0F));
  queue.submit([&](scoria::Commands& cmd) { saxpy(cmd, scoria::Threads{n}, x, y, 2.0F, n); });
  const std::vector<float> result = queue.download(y);
  std::cout << "2 * 3 + 1 = " << result.back() << " on " << device.info().name << '\n';
  return result == std::vector<float>(n, 7.0F) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
