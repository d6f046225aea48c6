// Solves the Poisson equation, laplacian(u) = f, in a periodic cube that is spread over the ranks:
//
//   mpirun -n 4 example_mpi_poisson
//
// No rank ever holds the whole cube. Each makes its box of f from a known u, and checks its box of the result.

#include <mpi.h>

#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <numbers>
#include <vector>

#include <scoria/glsl.hpp>
#include <scoria/mpi.hpp>
#include <scoria/scoria.hpp>

namespace {

constexpr std::size_t side = 32;

// A rank's part of the spectrum has the whole first axis, and some rows and columns of the other two.
constexpr const char* divide_source = R"(#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) buffer Spectrum { vec2 bins[]; };
layout(push_constant) uniform Part { uint side, first_row, first_column, rows, columns; };

void main() {
  const uvec3 id = gl_GlobalInvocationID;
  if (id.x >= columns || id.y >= rows) return;
  const uvec3 bin = id + uvec3(first_column, first_row, 0);
  const vec3 k = vec3(min(bin, side - bin));
  bins[(id.z * rows + id.y) * columns + id.x] *= bin == uvec3(0) ? 0 : -1 / dot(k, k);
})";

/// A sum of three waves on [0, 2 pi)^3 at the box's element `index`, or its laplacian.
double waves(const scoria::Box& box, std::size_t index, bool laplacian) {
  std::vector<double> x(3);
  for (std::size_t axis = 3; axis-- != 0; index /= box.shape[axis]) {
    x[axis] = 2 * std::numbers::pi * static_cast<double>(box.first[axis] + index % box.shape[axis]) / side;
  }
  return (laplacian ? -14 : 1) * std::sin(x[0] + 2 * x[1] - 3 * x[2]) +
         (laplacian ? -26 : 1) * std::cos(5 * x[1] + x[2]) + (laplacian ? -5 : 1) * std::sin(2 * x[0] - x[1]);
}

/// The sum of the squared errors in this rank's box.
double solve() {
  const scoria::Device device = scoria::device_for_rank(scoria::Instance(), MPI_COMM_WORLD);
  const scoria::Queue queue(device);
  const scoria::DistributedRealFft<float> fft(device, MPI_COMM_WORLD, {.shape = {side, side, side}});
  const scoria::Kernel divide(device, scoria::compile_glsl(divide_source));

  const scoria::Box& points = fft.signal_box();
  std::vector<float> values(points.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(waves(points, i, true));

  const scoria::Box& bins = fft.spectrum_box();
  const scoria::Buffer<float> field = queue.upload(values);
  const scoria::Buffer<std::complex<float>> spectrum(device, bins.size());
  fft.forward(queue, field, spectrum);
  queue.submit([&](scoria::Commands& cmd) {
    if (spectrum.empty()) return;
    divide(cmd, scoria::Threads{bins.shape[2], bins.shape[1], side}, spectrum, side, bins.first[1], bins.first[2],
           bins.shape[1], bins.shape[2]);
  });
  fft.inverse(queue, spectrum, field);
  queue.download(field, values);

  double squares = 0;
  for (std::size_t i = 0; i < values.size(); ++i) squares += std::pow(values[i] - waves(points, i, false), 2);
  return squares;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  double squares = 0;
  try {
    squares = solve();
  } catch (const std::exception& error) {
    // The calls that are not collective throw on one rank alone.
    std::fprintf(stderr, "%s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Allreduce(MPI_IN_PLACE, &squares, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  const double error = std::sqrt(squares / (side * side * side));
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (rank == 0) std::printf("Solved on %zu^3 points by %d ranks; RMS error %.1e.\n", side, ranks, error);
  MPI_Finalize();
  return error < 1e-5 ? 0 : 1;
}
