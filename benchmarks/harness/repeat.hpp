// How often work is repeated, on either side.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <limits>
#include <vector>

namespace bench {

/// How many runs to time as one, so that the cost of a launch drops out of a short run's time.
constexpr std::size_t batch_for(std::size_t elements) { return elements < (std::size_t{1} << 20U) ? 16 : 1; }

inline double microseconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

/// How long to go on repeating. Times by the GPU's clock vary less than the host's.
inline constexpr std::chrono::milliseconds host_patience{100};
inline constexpr std::chrono::milliseconds device_patience{30};

/// The median of what `sample` returns, after one call to warm up: of 51 calls, or as few as 5 once `patience` has
/// passed. If the first call returns more than `hopeless`, that is the result.
inline double median_of(const std::function<double()>& sample, std::chrono::milliseconds patience = host_patience,
                        double hopeless = std::numeric_limits<double>::infinity()) {
  if (const double first = sample(); first > hopeless) return first;
  const auto deadline = std::chrono::steady_clock::now() + patience;
  std::vector<double> samples;
  while (samples.size() < 5 || (samples.size() < 51 && std::chrono::steady_clock::now() < deadline)) {
    samples.push_back(sample());
  }
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2];
}

/// The median time of `work` by the host's clock, in microseconds.
inline double time_on_host(const std::function<void()>& work) {
  return median_of([&] { return microseconds_of(work); });
}

}  // namespace bench
