// Makes and checks large inputs on all of the host's cores.
#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numbers>
#include <thread>
#include <vector>

namespace bench {

/// Random bits that depend only on the arguments (SplitMix64), so that any thread can make any element.
constexpr std::uint64_t random_bits(std::uint64_t index, std::uint64_t seed = 0) {
  std::uint64_t bits = (index + 1 + (seed << 40U)) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

/// Uniform in (0, 1).
constexpr double random_unit(std::uint64_t index, std::uint64_t seed = 0) {
  return (static_cast<double>(random_bits(index, seed) >> 12U) + 0.5) * 0x1p-52;
}

/// Normal, with mean 0 and variance 1. It uses up `seed + 1` too.
inline double random_normal(std::uint64_t index, std::uint64_t seed = 0) {
  const double radius = std::sqrt(-2 * std::log(random_unit(index, seed)));
  return radius * std::cos(2 * std::numbers::pi * random_unit(index, seed + 1));
}

inline std::size_t host_cores() {
  static const std::size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
  return cores;
}

/// Calls `task(i)` for all of [0, count), in parallel.
template <class Task>
void for_each_task(std::size_t count, const Task& task) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < count; i = next++) task(i);
  };
  std::vector<std::jthread> threads;
  for (std::size_t i = 1; i < std::min(count, host_cores()); ++i) threads.emplace_back(work);
  work();
}

/// How many threads `count` elements are worth.
inline std::size_t pieces_for(std::size_t count) { return std::clamp<std::size_t>(count >> 16U, 1, host_cores()); }

/// Calls `body(first, end)` for pieces of [0, count), in parallel.
template <class Body>
void for_pieces(std::size_t count, const Body& body) {
  const std::size_t pieces = pieces_for(count);
  for_each_task(pieces, [&](std::size_t i) { body(count * i / pieces, count * (i + 1) / pieces); });
}

/// The sum of `term(i)` over [0, count).
template <class Term>
auto sum_of(std::size_t count, const Term& term) {
  using Sum = decltype(term(count));
  std::atomic<Sum> total{};
  for_pieces(count, [&](std::size_t first, std::size_t end) {
    Sum sum{};
    for (std::size_t i = first; i < end; ++i) sum += term(i);
    total += sum;
  });
  return total.load();
}

/// Whether `holds(i)` for all of [0, count).
template <class Predicate>
bool all_of(std::size_t count, const Predicate& holds) {
  return sum_of(count, [&](std::size_t i) -> std::size_t { return holds(i) ? 0 : 1; }) == 0;
}

/// A contiguous range that is filled in parallel; a std::vector would first be zeroed by one thread.
template <class T>
class HostArray {
 public:
  template <class Make>
  HostArray(std::size_t count, const Make& make) : data_(std::make_unique_for_overwrite<T[]>(count)), size_(count) {
    for_pieces(count, [&](std::size_t first, std::size_t end) {
      for (std::size_t i = first; i < end; ++i) data_[i] = make(i);
    });
  }
  explicit HostArray(std::size_t count) : HostArray(count, [](std::size_t) { return T{}; }) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] T* begin() const { return data(); }
  [[nodiscard]] T* end() const { return data() + size_; }
  T& operator[](std::size_t i) const { return data_[i]; }

 private:
  std::unique_ptr<T[]> data_;
  std::size_t size_;
};

}  // namespace bench
