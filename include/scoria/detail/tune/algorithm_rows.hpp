#pragma once

// The work and the candidates for the rows of AlgorithmTuning.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <type_traits>
#include <vector>

#include <scoria/algorithm/reduce.hpp>
#include <scoria/algorithm/scan.hpp>
#include <scoria/algorithm/select.hpp>
#include <scoria/detail/algorithm/row_fields.hpp>
#include <scoria/detail/tune/tuner.hpp>

namespace scoria::detail {

/// One term in four is 1, so that sums of up to 2^25 are exact as floats too.
[[nodiscard]] constexpr std::uint32_t made_up_term(std::size_t i) noexcept { return scramble(i) % 4 == 0 ? 1 : 0; }

template <class T>
struct SumData {
  SumData(const Queue& queue, std::size_t count, std::size_t results)
      : in(made_up<T>(queue, count, made_up_term)), out(queue, results) {}

  [[nodiscard]] std::function<void(Commands&)> spoil(std::size_t count) const {
    return [results = out.first(count)](Commands& cmd) { cmd.fill(results.template as<std::uint32_t>(), UINT32_MAX); };
  }

  Span<T> in;
  Output<T> out;
};

/// Of rows of `row_length`, or with 0 of the whole span.
template <class T>
[[nodiscard]] std::function<JobMaker(const ScanTuning&)> scan_jobs(const Queue& queue, std::size_t most,
                                                                   std::size_t row_length) {
  return [=, data = std::make_shared<SumData<T>>(queue, most, most)](const ScanTuning& tuning) -> JobMaker {
    return [=, scan = Scan<T>(queue.device(), tuning)](const TuningCase& given) {
      const std::size_t count = row_length == 0 ? given.count : given.count / row_length * row_length;
      const auto run = [=](Commands& cmd) {
        if (row_length == 0) return scan.inclusive(cmd, data->in.subspan(0, count), data->out.first(count));
        scan.inclusive(cmd, data->in.subspan(0, count), Segments::rows(row_length), data->out.first(count));
      };
      const auto is_right = [=] {
        const T* sums = data->out.read(count);
        return holds_for_all(count, [&](std::size_t i) {
          const bool is_first = row_length == 0 ? i == 0 : i % row_length == 0;
          return sums[i] == (is_first ? T{} : sums[i - 1]) + static_cast<T>(made_up_term(i));
        });
      };
      return TuningJob{data->spoil(count), run, is_right};
    };
  };
}

template <class T>
[[nodiscard]] std::function<JobMaker(const ReduceTuning&)> reduce_jobs(const Queue& queue, std::size_t most) {
  return [=, data = std::make_shared<SumData<T>>(queue, most, 1)](const ReduceTuning& tuning) -> JobMaker {
    return [=, reduce = Reduce<T>(queue.device(), tuning)](const TuningCase& given) {
      return TuningJob{data->spoil(1),
                       [=](Commands& cmd) { reduce.sum(cmd, data->in.subspan(0, given.count), data->out.first(1)); },
                       [=] { return *data->out.read(1) == static_cast<T>(host_sum(given.count, made_up_term)); }};
    };
  };
}

/// It selects from the positions themselves.
[[nodiscard]] inline std::function<JobMaker(const ScanTuning&)> select_jobs(const Queue& queue, std::size_t most) {
  const auto data = std::make_shared<SumData<std::uint32_t>>(queue, most, most);
  const auto kept = std::make_shared<Output<std::uint32_t>>(queue, 1);
  const Span<std::uint32_t> positions = made_up<std::uint32_t>(queue, most, [](std::size_t i) { return i; });
  return [=](const ScanTuning& tuning) -> JobMaker {
    return [=, select = Select<std::uint32_t>(queue.device(), tuning)](const TuningCase& given) {
      const std::size_t count = given.count;
      const auto run = [=](Commands& cmd) {
        select.flagged(cmd, positions.subspan(0, count), data->in.subspan(0, count), data->out.first(count),
                       kept->first(1));
      };
      const auto is_right = [=] {
        const std::uint32_t total = *kept->read(1);
        if (total != host_sum(count, made_up_term)) return false;
        const std::uint32_t* out = data->out.read(total);
        return holds_for_all(total, [&](std::size_t i) {
          return out[i] < count && made_up_term(out[i]) == 1 && (i == 0 || out[i - 1] < out[i]);
        });
      };
      return TuningJob{data->spoil(count), run, is_right};
    };
  };
}

/// Work whose cases of kind 0 are those of `first`, and of kind 1 those of `second`.
template <class Tuning>
[[nodiscard]] TuningWork<Tuning> both_kinds(std::size_t most, std::function<JobMaker(const Tuning&)> first,
                                            std::function<JobMaker(const Tuning&)> second) {
  return {cases_up_to(most, 2), [=](const Tuning& tuning) -> JobMaker {
            return [one = first(tuning), other = second(tuning)](const TuningCase& given) {
              return (given.kind == 0 ? one : other)(given);
            };
          }};
}

/// The shapes to try. A row serves every type and operator, and Hopper's is the largest known to fit them all, so none
/// takes more of the device's shared memory than that does of Hopper's.
template <class Tuning>
[[nodiscard]] std::vector<TuningRound<Tuning>> shape_rounds(const Tuner& tuner, const Tuning& hopper) {
  const DeviceInfo& info = tuner.device().info();
  const std::uint32_t kibibytes = (std::min)(info.limits.maxComputeSharedMemorySize / 1024, 48U);
  const auto shaped = [](Tuning tuning, std::uint32_t threads, std::uint32_t items) {
    tuning.threads = threads;
    tuning.items = items;
    if constexpr (std::is_same_v<Tuning, ScanTuning>) tuning.window = (std::min)(tuning.window, threads);
    return tuning;
  };
  if (tuner.is_cpu()) {
    return {[=](const Tuning& best) {
      return std::vector{shaped(best, 16, best.items), shaped(best, 32, best.items)};
    }};
  }
  const auto shapes = [=](Tuning best) {
    best.fewest_tiles = (std::max)(best.fewest_tiles, info.compute_units.value_or(64) / 2);
    std::vector<Tuning> all{best};
    for (const std::uint32_t threads : {128U, 256U, 512U}) {
      // An odd number of items stays odd.
      for (const std::uint32_t items : {hopper.items, hopper.items / 2 | hopper.items % 2}) {
        const bool fits = 48 * threads <= kibibytes * hopper.threads;
        if (fits) all.push_back(shaped(best, threads, items));
      }
    }
    return all;
  };
  const auto grids = [](const Tuning& best) {
    std::vector<Tuning> all(2, best);
    all[0].fewest_tiles = best.fewest_tiles / 2;
    all[1].fewest_tiles = (std::max)(best.fewest_tiles * 2, 32U);
    if constexpr (std::is_same_v<Tuning, ScanTuning>) {
      all.emplace_back(best).tickets = !best.tickets;
      all.emplace_back(best).window = (std::max)(best.window / 2, 8U);
    }
    return all;
  };
  return {shapes, grids};
}

inline void add_algorithm_rows(Tuner& tuner) {
  DeviceInfo h100;
  h100.architecture = Architecture::nvidia_hopper;
  h100.limits.maxComputeWorkGroupInvocations = 1024;
  h100.limits.maxComputeSharedMemorySize = 48 * 1024;
  const AlgorithmTuning hopper = algorithm_tuning(h100);
  const AlgorithmTuning table = algorithm_tuning(tuner.device().info());
  const Queue& queue = tuner.queue();
  const std::size_t most = tuner.most_elements(std::size_t{1} << 25U, 16);
  using ScanWork = TuningWork<ScanTuning>;

  tuner.add<ScanTuning>(
      scan_row, 1, table.scan,
      [=] { return both_kinds(most, scan_jobs<std::uint32_t>(queue, most, 0), scan_jobs<float>(queue, most, 0)); },
      shape_rounds(tuner, hopper.scan));
  tuner.add<ScanTuning>(
      wide_scan_row, 1, table.wide_scan,
      [=] {
        return ScanWork{cases_up_to(most, 1), scan_jobs<std::uint64_t>(queue, most, 0)};
      },
      shape_rounds(tuner, hopper.wide_scan));
  tuner.add<ScanTuning>(
      segmented_scan_row, 1, table.segmented_scan,
      [=] { return both_kinds(most, scan_jobs<std::uint32_t>(queue, most, 20), scan_jobs<float>(queue, most, 5000)); },
      shape_rounds(tuner, hopper.segmented_scan));
  tuner.add<ScanTuning>(
      select_row, 1, table.select,
      [=] {
        return ScanWork{cases_up_to(most, 1), select_jobs(queue, most)};
      },
      shape_rounds(tuner, hopper.select));
  tuner.add<ReduceTuning>(
      reduce_row, 1, table.reduce,
      [=] { return both_kinds(most, reduce_jobs<std::uint32_t>(queue, most), reduce_jobs<float>(queue, most)); },
      shape_rounds(tuner, hopper.reduce));
}

}  // namespace scoria::detail
