#pragma once

// Made-up inputs and the checks of results, on all of the host's cores.

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <thread>
#include <vector>

#include <scoria/command/queue.hpp>
#include <scoria/detail/core/side_by_side.hpp>

namespace scoria::detail {

/// SplitMix64's output function.
[[nodiscard]] constexpr std::uint64_t scramble(std::uint64_t x) noexcept {
  x = (x + 1) * 0x9E3779B97F4A7C15;
  x = (x ^ x >> 30U) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27U) * 0x94D049BB133111EB;
  return x ^ x >> 31U;
}

[[nodiscard]] inline std::size_t host_threads() noexcept {
  return std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, 16);
}

/// Of `term(0)` to `term(count - 1)`, modulo 2^64.
template <class Term>
[[nodiscard]] std::uint64_t host_sum(std::size_t count, Term term) {
  const std::size_t parts = (std::min)(host_threads(), count / 65536 + 1);
  std::atomic<std::uint64_t> total = 0;
  run_side_by_side(parts, [&](std::size_t part) {
    std::uint64_t sum = 0;
    for (std::size_t i = count * part / parts, end = count * (part + 1) / parts; i < end; ++i) sum += term(i);
    total += sum;
  });
  return total;
}

template <class Holds>
[[nodiscard]] bool holds_for_all(std::size_t count, Holds holds) {
  return host_sum(count, [&](std::size_t i) { return holds(i) ? 1U : 0U; }) == count;
}

/// A buffer of `value(0)` to `value(count - 1)`.
template <class T, class Value>
[[nodiscard]] Span<T> made_up(const Queue& queue, std::size_t count, Value value) {
  std::vector<T> values(count);
  static_cast<void>(host_sum(count, [&](std::size_t i) {
    values[i] = static_cast<T>(value(i));
    return 0U;
  }));
  return queue.upload(values).span();
}

/// A buffer for results, with room on the host that is reused for reading them.
template <class T>
class Output {
 public:
  Output(const Queue& queue, std::size_t count) : queue_(queue), buffer_(queue.device(), count), copy_(count) {}

  [[nodiscard]] Span<T> first(std::size_t count) const { return buffer_.subspan(0, count); }

  /// Valid until the next call.
  [[nodiscard]] const T* read(std::size_t count) {
    queue_.download(first(count), std::span(copy_.data(), count));
    return copy_.data();
  }

 private:
  Queue queue_;
  Buffer<T> buffer_;
  std::vector<T> copy_;
};

}  // namespace scoria::detail
