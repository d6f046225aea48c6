#include <fftw3.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <limits>
#include <random>
#include <string>
#include <type_traits>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <scoria/mpi/distributed_fft.hpp>

#include "mpi/ranks.hpp"
#include "support/gpu.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;

using Exact = std::complex<long double>;
using detail::mpi::Lengths;

/// The place of each of the box's elements in a row-major array.
std::vector<std::size_t> places_of(const Box& box, const Lengths& shape) {
  std::vector<std::size_t> places{0};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    std::vector<std::size_t> longer;
    for (const std::size_t place : places) {
      for (std::size_t i = 0; i < box.shape[axis]; ++i) longer.push_back(place * shape[axis] + box.first[axis] + i);
    }
    places = longer;
  }
  return places;
}

std::size_t product_of(const Lengths& shape) { return Box{{}, shape}.size(); }

std::vector<Exact> spectrum_of(std::vector<Exact> data, const Lengths& shape, Scaling scaling) {
  const std::vector<int> lengths(shape.begin(), shape.end());
  auto* numbers = reinterpret_cast<fftwl_complex*>(data.data());
  fftwl_plan plan =
      fftwl_plan_dft(static_cast<int>(shape.size()), lengths.data(), numbers, numbers, FFTW_FORWARD, FFTW_ESTIMATE);
  fftwl_execute(plan);
  fftwl_destroy_plan(plan);
  const auto count = static_cast<long double>(data.size());
  for (Exact& bin : data) bin /= scaling == Scaling::ortho ? std::sqrt(count) : scaling == Scaling::forward ? count : 1;
  return data;
}

template <class Element>
std::vector<Element> part_of(const std::vector<Exact>& all, const Box& box, const Lengths& shape) {
  std::vector<Element> part;
  for (const std::size_t place : places_of(box, shape)) {
    if constexpr (std::is_floating_point_v<Element>) {
      part.push_back(static_cast<Element>(all[place].real()));
    } else {
      part.push_back(static_cast<Element>(all[place]));
    }
  }
  return part;
}

/// The length of the difference, relative to the largest element.
template <class Element>
double error_of(const std::vector<Element>& got, const std::vector<Element>& wanted) {
  double error = 0;
  double largest = std::numeric_limits<double>::min();
  for (std::size_t i = 0; i < got.size(); ++i) {
    error += static_cast<double>(std::norm(got[i] - wanted[i]));
    largest = std::max(largest, static_cast<double>(std::abs(wanted[i])));
  }
  return std::sqrt(error) / largest;
}

std::size_t summed_over_ranks(std::uint64_t count) {
  MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  return count;
}

/// Checks both directions against FFTW, and gives this rank's box of the signal.
template <class T, bool is_real>
Box check_transform(const Gpu& gpu, const Lengths& shape, Scaling scaling) {
  using Plan = std::conditional_t<is_real, DistributedRealFft<T>, DistributedFft<T>>;
  using Signal = std::conditional_t<is_real, T, std::complex<T>>;
  CAPTURE(shape, is_real, sizeof(T));
  // Pieces that end within rows.
  const Plan fft(gpu.device, MPI_COMM_WORLD,
                 {.shape = Shape(shape.begin(), shape.end()), .scaling = scaling, .exchange = {.piece_bytes = 48}});
  const std::size_t bins = is_real ? shape.back() / 2 + 1 : shape.back();
  CHECK(summed_over_ranks(fft.signal_box().size()) == product_of(shape));
  CHECK(summed_over_ranks(fft.spectrum_box().size()) == product_of(shape) / shape.back() * bins);

  std::mt19937 random(3);
  std::uniform_real_distribution<float> number(-1, 1);
  std::vector<Exact> all(product_of(shape));
  for (Exact& element : all) element = {number(random), is_real ? 0 : number(random)};
  const auto signal = part_of<Signal>(all, fft.signal_box(), shape);
  const auto spectrum = part_of<std::complex<T>>(spectrum_of(all, shape, scaling), fft.spectrum_box(), shape);
  const double tolerance = 100 * std::numeric_limits<T>::epsilon();

  const Buffer<Signal> signals = gpu.queue.upload(signal);
  const Buffer<std::complex<T>> spectra(gpu.device, spectrum.size());
  fft.forward(gpu.queue, signals, spectra);
  CHECK(error_of(gpu.queue.download(spectra), spectrum) < tolerance);
  CHECK(gpu.queue.download(signals) == signal);

  gpu.queue.upload(spectrum, spectra);
  gpu.queue.upload(std::vector<Signal>(signal.size()), signals);
  fft.inverse(gpu.queue, spectra, signals);
  CHECK(error_of(gpu.queue.download(signals), signal) < tolerance);
  CHECK(gpu.queue.download(spectra) == spectrum);
  return fft.signal_box();
}

// Plans are slow to compile, so the cases are shared out among the runs.
TEST_CASE("Transforms across ranks agree with FFTW") {
  FakeDriver fake(with_separate_memory());
  const Gpu gpu(fake);
  if (rank_count() == 1) {
    check_transform<float, true>(gpu, {3, 4, 6}, Scaling::backward);
  } else if (rank_count() == 2) {
    CHECK(check_transform<double, true>(gpu, {5, 3, 7}, Scaling::ortho).shape == Lengths{3 - own_rank(), 3, 7});
    CHECK(check_transform<float, false>(gpu, {1, 5, 4}, Scaling::backward).shape == Lengths{1, 3 - own_rank(), 4});
  } else if (rank_count() == 3) {
    check_transform<double, false>(gpu, {7, 5}, Scaling::forward);
    // The last rank has no part of the signal, and none of the spectrum.
    CHECK(check_transform<float, true>(gpu, {2, 2}, Scaling::backward).size() == (is_last_rank() ? 0 : 2));
  } else if (rank_count() == 4) {
    const Box pencil = check_transform<float, true>(gpu, {3, 5, 8}, Scaling::backward);
    CHECK(pencil.shape == Lengths{2 - own_rank() / 2, 3 - own_rank() % 2, 8});
  }
}

TEST_CASE("Every stage shares out each element once, and every axis is transformed once while it is whole") {
  if (rank_count() != 1) return;
  std::mt19937 random(5);
  for (std::size_t trial = 0; trial < 200; ++trial) {
    Lengths shape(2 + trial % 2);
    for (std::size_t& length : shape) length = 1 + random() % 9;
    const std::size_t ranks = 1 + random() % 24;
    CAPTURE(shape, ranks);
    const auto stages = detail::mpi::fft_stages(shape, ranks);
    if (ranks <= std::min(shape[0], shape[1])) CHECK(stages.size() == std::min<std::size_t>(ranks, 2));
    CHECK(stages.front().axes.back() + 1 == std::ssize(shape));
    std::vector<int> transforms(shape.size());
    for (const detail::mpi::FftStage& stage : stages) {
      std::vector<int> holders(product_of(shape));
      for (std::size_t rank = 0; rank < ranks; ++rank) {
        for (const std::size_t place : places_of(stage.box(shape, rank), shape)) ++holders.at(place);
      }
      CHECK(holders == std::vector<int>(holders.size(), 1));
      for (const int axis : stage.axes) {
        ++transforms[static_cast<std::size_t>(axis)];
        CHECK(stage.parts[static_cast<std::size_t>(axis)] == 1);
      }
    }
    CHECK(transforms == std::vector<int>(shape.size(), 1));
  }
}

TEST_CASE("A transform takes any length and size of piece, or refuses it on every rank") {
  if (rank_count() > 2) return;
  FakeDriver fake;
  const Gpu gpu(fake);
  fake.limit_memory(1U << 28U);
  // Empty if the plan is made.
  const auto refusal_of = [&](const std::function<DistributedFftOptions()>& options) -> std::string {
    try {
      const DistributedRealFft<float> fft(gpu.device, MPI_COMM_WORLD, options());
    } catch (const Error& error) {
      CHECK((error.kind() != ErrorKind::vulkan && error.kind() != ErrorKind::device_lost));
      return error.what();
    }
    return {};
  };
  for (const std::uint64_t n : extremes) {
    for (const Lengths& shape : {Lengths{n, 1}, Lengths{1, n}, Lengths{n, n}, Lengths{1, n, 1}, Lengths{n, n, n}}) {
      const std::string message = refusal_of([&] { return DistributedFftOptions{Shape(shape.begin(), shape.end())}; });
      CAPTURE(shape, message);
      CHECK(message.empty() == (n == 1));
      CHECK(summed_over_ranks(message.size()) == rank_count() * message.size());
    }
    const auto pieces = [&] { return DistributedFftOptions{.shape = {1, 1}, .exchange = {.piece_bytes = n}}; };
    CHECK(refusal_of(pieces).find("16 to 1073741824") != std::string::npos);
  }
}

TEST_CASE("One rank's mistake or failure in a transform is thrown on every rank") {
  FakeDriver fake;
  const Gpu gpu(fake);
  const auto plan = [&](const Shape& shape) {
    return DistributedFft<float>(gpu.device, MPI_COMM_WORLD, {.shape = shape, .exchange = {.piece_bytes = 64}});
  };
  constexpr ErrorKind invalid = ErrorKind::invalid_argument;
  CHECK(refuses([&] { plan({8}); }, invalid, {"DistributedFft", "1 axes"}));
  CHECK(refuses([&] { plan({8, 0}); }, invalid, {"length of 0"}));
  CHECK(refuses([&] { plan({1U << 30U, 1U << 30U, 1U << 30U}); }, invalid, {"size in bytes"}));
  if (is_last_rank()) fake.limit_memory(0);
  CHECK(refuses([&] { plan({4, 4}); }, ErrorKind::out_of_memory, {on_last_rank()}));
  fake.limit_memory(UINT64_MAX);
  if (rank_count() != 2) return;

  CHECK(refuses([&] { plan({4, is_last_rank() ? 5 : 4}); }, invalid, {on_last_rank(), "{4, 5}", "{4, 4}"}));
  CHECK(refuses([&] { plan({1U << 17U, 1U << 16U}); }, ErrorKind::unsupported, {"Use more ranks"}));
  const DistributedFft<float> fft = plan({4, 4});
  const std::vector<std::complex<float>> ones(8, 1);
  const Buffer<std::complex<float>> a = gpu.queue.upload(ones);
  const Buffer<std::complex<float>> b = gpu.queue.upload(ones);
  CHECK(refuses([&] { fft.forward(gpu.queue, a, b.subspan(own_rank())); }, invalid,
                {on_last_rank(), "the spectrum has 7 elements"}));
  CHECK(refuses([&] { fft.inverse(gpu.queue, a, is_last_rank() ? a : b); }, invalid, {on_last_rank(), "overlaps"}));
  CHECK(refuses([&] { is_last_rank() ? fft.inverse(gpu.queue, a, b) : fft.forward(gpu.queue, a, b); }, invalid,
                {on_last_rank(), "inverse", "forward"}));
  CHECK(gpu.queue.download(a) == ones);
  CHECK(gpu.queue.download(b) == ones);
  fft.forward(gpu.queue, a, b);
  CHECK(gpu.queue.download(b).front() == (is_last_rank() ? 0.0F : 16.0F));
}

}  // namespace
