// Solves the Poisson equation, laplacian(u) = f, in a periodic cube: a real FFT, a kernel that divides each bin by
// -|k|^2, and the inverse FFT. f is made from a known u, against which the result is checked.

#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <numbers>
#include <vector>

#include <scoria/fft.hpp>
#include <scoria/glsl.hpp>
#include <scoria/scoria.hpp>

namespace {

constexpr std::uint32_t side = 32;

constexpr const char* divide_source = R"(#version 450
layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;
layout(binding = 0) buffer Spectrum { vec2 bins[]; };
layout(push_constant) uniform Size { uint side; };

void main() {
  const uvec3 id = gl_GlobalInvocationID;
  if (id.x > side / 2 || id.y >= side || id.z >= side) return;
  const vec3 k = vec3(min(id, side - id));
  // The mean of u is free; make it zero.
  bins[(id.z * side + id.y) * (side / 2 + 1) + id.x] *= id == uvec3(0) ? 0 : -1 / dot(k, k);
})";

struct Problem {
  std::vector<float> f;
  std::vector<double> u;
};

/// u = exp(sin x + cos y) sin z, whose mean is zero, on [0, 2 pi)^3.
Problem make_problem() {
  const auto coordinate = [](std::uint32_t i) { return 2 * std::numbers::pi * (i % side) / side; };
  Problem problem;
  for (std::uint32_t i = 0; i < side * side * side; ++i) {
    const double x = coordinate(i);
    const double y = coordinate(i / side);
    const double u = std::exp(std::sin(x) + std::cos(y)) * std::sin(coordinate(i / side / side));
    const double factor = std::pow(std::cos(x), 2) - std::sin(x) + std::pow(std::sin(y), 2) - std::cos(y) - 1;
    problem.u.push_back(u);
    problem.f.push_back(static_cast<float>(factor * u));
  }
  return problem;
}

}  // namespace

int main() try {
  const Problem problem = make_problem();

  const scoria::Device device;
  const scoria::Queue queue(device);
  const scoria::RealFft<float> fft(device, {.shape = {side, side, side}});
  const scoria::Kernel divide(device, scoria::compile_glsl(divide_source));

  const scoria::Buffer<float> field = queue.upload(problem.f);
  const scoria::Buffer<std::complex<float>> spectrum(device, fft.spectrum_size());
  queue.submit([&](scoria::Commands& cmd) {
    fft.forward(cmd, field, spectrum);
    divide(cmd, scoria::Threads{side / 2 + 1, side, side}, spectrum, side);
    fft.inverse(cmd, spectrum, field);
  });
  const std::vector<float> u = queue.download(field);

  double squares = 0;
  for (std::size_t i = 0; i < u.size(); ++i) squares += std::pow(u[i] - problem.u[i], 2);
  const double error = std::sqrt(squares / static_cast<double>(u.size()));
  std::printf("Solved on %u x %u x %u points on %s; RMS error %.1e.\n", side, side, side, device.info().name.c_str(),
              error);
  return error < 1e-5 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
