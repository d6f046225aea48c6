// One rank of the mpi cases: `sort KEYS` or `fft SIDE`. Rank 0 prints our microseconds and those of a bare exchange.

#include <mpi.h>

#include <algorithm>
#include <array>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <functional>
#include <numbers>
#include <string>
#include <vector>

#include <scoria/mpi.hpp>

#include "harness/host.hpp"
#include "harness/repeat.hpp"
#include "harness/result.hpp"

namespace {

using namespace bench;

struct Rank {
  std::size_t index;
  std::size_t count;
  scoria::Queue queue;
};

/// The median, after a run to warm up, of the time until the last rank is done. All ranks must run equally often.
double time_together(const std::function<void()>& prepare, const std::function<void()>& work) {
  std::array<double, 6> times{};
  for (double& time : times) {
    prepare();
    MPI_Barrier(MPI_COMM_WORLD);
    time = microseconds_of(work);
    MPI_Allreduce(MPI_IN_PLACE, &time, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  }
  std::sort(times.begin() + 1, times.end());
  return times[3];
}

double time_bare_exchange(const Rank& rank, std::size_t words) {
  const std::vector<std::uint64_t> sent(words, 1);
  std::vector<std::uint64_t> received(words);
  const auto each = static_cast<int>(words / rank.count);
  return time_together(
      [] {},
      [&] { MPI_Alltoall(sent.data(), each, MPI_UINT64_T, received.data(), each, MPI_UINT64_T, MPI_COMM_WORLD); });
}

Result time_sort(const Rank& rank, std::size_t all) {
  const std::size_t own = all / rank.count;
  const HostArray<std::uint64_t> input(own, [&](std::size_t i) { return random_bits(rank.index * own + i); });
  const scoria::Buffer<std::uint64_t> keys(rank.queue.device(), own);
  const scoria::DistributedSort<std::uint64_t> sort(rank.queue.device(), MPI_COMM_WORLD);
  const auto upload = [&] {
    rank.queue.upload(input, keys);
    rank.queue.wait();
  };
  const double ours = time_together(upload, [&] { sort(rank.queue, keys); });

  const std::vector<std::uint64_t> output = rank.queue.download(keys);
  std::uint64_t change = sum_of(own, [&](std::size_t i) { return random_bits(output[i]) - random_bits(input[i]); });
  MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  const std::array ends{output.front(), output.back()};
  std::vector<std::uint64_t> all_ends(2 * rank.count);
  MPI_Allgather(ends.data(), 2, MPI_UINT64_T, all_ends.data(), 2, MPI_UINT64_T, MPI_COMM_WORLD);
  require(change == 0 && std::ranges::is_sorted(output) && std::ranges::is_sorted(all_ends), "our result is wrong");
  return {{ours}, Measurement{time_bare_exchange(rank, own)}};
}

/// The index in the whole array of a box's element.
std::array<std::size_t, 3> index_of(const scoria::Box& box, std::size_t i) {
  return {box.first[0] + i / box.shape[2] / box.shape[1], box.first[1] + i / box.shape[2] % box.shape[1],
          box.first[2] + i % box.shape[2]};
}

/// Transforms one wave, whose spectrum is one bin. Slabs make one exchange.
Result time_fft(const Rank& rank, std::size_t side) {
  using Complex = std::complex<float>;
  const scoria::DistributedFft<float> fft(rank.queue.device(), MPI_COMM_WORLD, {.shape = {side, side, side}});
  const std::array<std::size_t, 3> bin{3, side - 2, 5};
  const HostArray<Complex> input(fft.signal_box().size(), [&](std::size_t i) {
    const auto at = index_of(fft.signal_box(), i);
    const auto phase = static_cast<float>((at[0] * bin[0] + at[1] * bin[1] + at[2] * bin[2]) % side);
    return std::polar(1.0F, 2 * std::numbers::pi_v<float> * phase / static_cast<float>(side));
  });
  const scoria::Buffer<Complex> signal = rank.queue.upload(input);
  const scoria::Buffer<Complex> spectrum(rank.queue.device(), fft.spectrum_box().size());
  const double ours = time_together([] {}, [&] { fft.forward(rank.queue, signal, spectrum); });

  const std::vector<Complex> output = rank.queue.download(spectrum);
  const auto peak = static_cast<float>(side * side * side);
  const auto is_right = [&](std::size_t i) {
    return std::abs(output[i] - (index_of(fft.spectrum_box(), i) == bin ? peak : 0)) < 1e-5F * peak;
  };
  require(all_of(output.size(), is_right), "our result is wrong");
  return {{ours}, Measurement{time_bare_exchange(rank, side * side * side / rank.count)}};
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int index = 0;
  int count = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &index);
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    require(words.size() == 2 && (words[0] == "sort" || words[0] == "fft"), "Give sort KEYS, or fft SIDE.");
    const Rank rank{static_cast<std::size_t>(index), static_cast<std::size_t>(count),
                    scoria::Queue(scoria::device_for_rank(scoria::Instance(), MPI_COMM_WORLD))};
    const Result result = (words[0] == "sort" ? time_sort : time_fft)(rank, std::stoul(words[1]));
    if (index == 0) std::printf("%f %f\n", result.ours.microseconds, result.peer.value().microseconds);
  } catch (const std::exception& error) {
    std::puts(error.what());
    std::fflush(stdout);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
