#pragma once

// An estimate of a pass's time. Its constants are a least-squares fit to passes of random kinds, lengths and tiles,
// each timed at four sizes on an H100 with driver 580. It serves to rank the tiles of a pass, and the ways to cut an
// axis.

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <scoria/detail/fft/stockham_tile.hpp>

namespace scoria::detail {

/// What a tile may take of the device. The first three are an FftTuning's.
struct TileBudget {
  std::uint32_t thread_bytes = 256;
  std::uint32_t tile_bytes = 128 << 10;
  std::uint32_t round_bytes = 32 << 10;
  /// The device's limits for a workgroup.
  std::uint32_t shared_bytes = 32 << 10;
  std::uint32_t threads = 1024;
  std::uint32_t compute_units = 64;

  friend bool operator==(const TileBudget&, const TileBudget&) = default;
};

/// Counts in the cycles of one compute unit.
class TileCost {
 public:
  TileCost(const StockhamTile& tile, const TileBudget& budget)
      : tile_(tile),
        request_(tile.request),
        budget_(budget),
        warps_(tile.shape.threads / 32.0),
        groups_(static_cast<double>(tile.groups())) {
    const double words = request_.complex_bytes / 8.0;
    const double at_the_ends = request_.separates_bins || request_.joins_bins ? 20 : request_.twiddles ? 4 : 0;
    for (const TileStage& stage : tile.stages) {
      const double operations = stage.radix * (4.5 * arithmetic(stage.radix) + 1.8);
      work_ += divide_up(tile.size() / stage.radix, 32U) * (words * operations + 36) / 4;
      chain_ += tile.butterflies(stage) * (words * operations + 36);
      instructions_ += tile.butterflies(stage) * (operations + 36);
    }
    work_ += words * at_the_ends * tile.size() / 128;
    // A convolution is bound by its instructions, and a split exchange has two more for each point.
    if (request_.convolves && tile.splits_complex())
      work_ += 2.0 * static_cast<double>(tile.stages.size() - 2) * tile.size() / 128;
    chain_ += words * at_the_ends * tile.points();
    instructions_ += at_the_ends * tile.points();
    // Each separate run of addresses takes a turn in the cache.
    work_ += bytes() * (1.3 * (request_.joins_bins ? 2 : 1) / (std::min)(input_run(), 128.0) +
                        0.43 / (std::min)(output_run(), 128.0));
    if (registers() > most_registers()) work_ *= 1 + 1.1 * (registers() / most_registers() - 1);
  }

  [[nodiscard]] double microseconds() const {
    const double each_unit = std::ceil(groups_ / budget_.compute_units);
    const double moved = request_.is_odd_real ? bytes() / 2 : bytes();
    const double share = moved * (std::min)(groups_ / budget_.compute_units, 1.0);
    const double streaming = share * cycles_per_byte(moved * groups_);
    const double scattering = share * more_cycles_per_byte();
    // Over many tiles the units fall out of step, and no longer all wait for memory at once.
    const double drift = std::clamp((streaming * each_unit - 3e5) / 3e5, 0.0, 1.0);
    const double in_step = std::lerp(1.0, 0.9, drift);
    // A tile's time if its compute unit has no other to work on meanwhile.
    const double alone = 110 + tile_.rounds() * (170 + 1.7 * warps_) + std::hypot(1.05 * chain_, work_) +
                         0.3 * streaming + std::lerp(0.75 + warps_ / 100, 1.1, drift) * scattering;
    // The compiler's need of registers is not known, so this takes the mean of a low guess and a high one.
    double cycles = 0;
    for (const double guess : {1.0, 1.28}) {
      const double at_once = (std::min)(resident(guess * registers()), each_unit);
      const double waiting = alone * (each_unit + 0.92 * (at_once - 1)) / at_once;
      const double computing = in_step * soft_max(each_unit * (work_ + 36), waiting, 1.8);
      cycles += soft_max(computing, each_unit * (streaming + in_step * scattering), 6) / 2;
    }
    // The first threads wait for each line of the shader's code, longest if a large array drove it out of the cache.
    cycles += std::lerp(1.8, 9.0, std::clamp((bytes() * groups_ - 9e6) / 15e6, 0.0, 1.0)) * instructions_;
    return dispatch_microseconds + cycles / cycles_per_microsecond;
  }

  /// Below this no tile brings a pass over so many bytes.
  [[nodiscard]] static double least_microseconds(double bytes, const TileBudget& budget) noexcept {
    return dispatch_microseconds + bytes * cycles_per_byte(bytes) / budget.compute_units / cycles_per_microsecond;
  }

 private:
  static constexpr double dispatch_microseconds = 2.5;
  static constexpr double cycles_per_microsecond = 1980;

  /// Of two times that overlap, the better the higher the `power`.
  [[nodiscard]] static double soft_max(double a, double b, double power) noexcept {
    return a * std::pow(1 + std::pow(b / a, power), 1 / power);
  }

  /// To read and write it. A small array stays in the cache.
  [[nodiscard]] static double cycles_per_byte(double all_bytes) noexcept {
    return std::lerp(0.124, 0.171, std::clamp((all_bytes - 12e6) / 30e6, 0.0, 1.0));
  }

  /// For each point of a butterfly: 1 for a factor of 2, and half of one more than each odd prime factor.
  [[nodiscard]] static std::uint32_t arithmetic(std::uint32_t radix) noexcept {
    std::uint32_t sum = 0;
    for (std::uint32_t prime = 2; radix > 1; ++prime) {
      for (; radix % prime == 0; radix /= prime) sum += (prime + 1) / 2;
    }
    return sum;
  }

  [[nodiscard]] double bytes() const noexcept { return 1.0 * tile_.size() * request_.complex_bytes; }

  /// The adjacent bytes that neighbouring threads reach.
  [[nodiscard]] double run(std::uint64_t width, std::uint32_t along) const noexcept {
    const std::uint64_t lines = request_.mirrors() ? tile_.shape.lines / 2 : tile_.shape.lines;
    return static_cast<double>(request_.complex_bytes * (width > 1 ? (std::min)(lines, width) : along));
  }
  [[nodiscard]] double input_run() const noexcept { return run(request_.input_width, tile_.stages.front().stride); }
  [[nodiscard]] double output_run() const noexcept { return run(request_.output_width, tile_.stages.back().span); }

  /// Memory moves in sectors of 32 bytes. Short runs cost more, above all if they are written and straddle sectors.
  [[nodiscard]] double more_cycles_per_byte() const noexcept {
    const auto straddles = [&](std::uint64_t width, bool is_odd) {
      return is_odd || width * request_.complex_bytes % 32 != 0;
    };
    double extra = request_.joins_bins || request_.separates_bins ? 0.0088 : 0;
    if (!request_.loads_across()) extra += 0.11 / input_run();
    if (!request_.stores_across()) extra += 0.16 / output_run();
    if (request_.loads_across())
      extra += (straddles(request_.input_width, request_.joins_bins) ? 0.9 : 0.5) / input_run();
    if (request_.stores_across()) {
      extra +=
          ((straddles(request_.output_width, request_.separates_bins) ? 1.2 : 0.1) + 43 / output_run()) / output_run();
    }
    return extra;
  }

  /// For each thread.
  [[nodiscard]] double registers() const noexcept {
    const double more = request_.joins_bins ? 0.29 : request_.twiddles ? 0.28 : request_.convolves ? 0.12 : 0;
    std::uint32_t butterflies = 0;
    for (const TileStage& stage : tile_.stages) butterflies = (std::max)(butterflies, tile_.butterflies(stage));
    return 12 + (1.2 + more) * tile_.points() * request_.complex_bytes / 4 + 1.7 * butterflies;
  }

  /// A compute unit has four schedulers, and each has 512 registers for each of its 32 lanes.
  [[nodiscard]] double most_registers() const noexcept { return (std::min)(512 / std::ceil(warps_ / 4), 255.0); }

  /// The workgroups that a compute unit runs at once. The compiler saves registers only for as many as one
  /// workgroup's limit of shared memory would hold, and on a renderer's device no more run.
  [[nodiscard]] double resident(double needed) const noexcept {
    const auto by_registers = [&](double used) {
      return std::floor(std::floor(512 / (std::min)(used, most_registers())) * 4 / warps_);
    };
    const double by_shared = budget_.shared_bytes / (1.03 * tile_.least_shared() * tile_.element_bytes());
    const double sure = (std::min)(by_registers(needed), std::floor(by_shared));
    const double at_best = (std::max)(sure, (std::min)(by_registers(1.2 * needed), std::floor(4 * by_shared)));
    return std::clamp((std::min)((sure + at_best) / 2, std::floor(64 / warps_)), 1.0, 32.0);
  }

  const StockhamTile& tile_;
  const TileRequest& request_;
  const TileBudget& budget_;
  double warps_;
  double groups_;
  /// For a tile: the cycles in which its instructions issue, and those of one thread's.
  double work_ = 0;
  double chain_ = 0;
  /// In the shader.
  double instructions_ = 0;
};

}  // namespace scoria::detail
