#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include <scoria/detail/fft/axis_plan.hpp>

namespace scoria::detail {

/// Times plans for one problem on made-up numbers, in buffers of its own.
class FftTrial {
 public:
  struct Outcome {
    double nanoseconds = 0;
    /// The numbers at both ends of the target.
    std::vector<double> sample;
  };

  FftTrial(const Device& device, const ArrangedAxis& problem)
      : queue_(device),
        number_bytes_(problem.target.number_bytes),
        batch_(static_cast<std::uint32_t>(problem.source.axes[problem.batch_axis()].size)),
        scaling_{1 / std::sqrt(static_cast<double>(problem.lines.length))},
        source_(noise(problem.source.bytes(), problem.source.number_bytes)),
        factors_(noise(problem.factor_count * (problem.lines.is_double ? 16 : 8), problem.lines.is_double ? 8 : 4)),
        target_(device, round_up(problem.target.bytes(), 4)) {}

  [[nodiscard]] Outcome run(const AxisPlan& plan) const {
    constexpr std::uint32_t runs = 6;
    const QueryPool<Timestamp> stamps(queue_.device(), runs + 1);
    queue_.submit([&](Commands& cmd) {
      const Scratch scratch = cmd.scratch(plan.scratch_bytes());
      cmd.fill(target_.as<std::uint32_t>(), 0U);
      cmd.reset(stamps);
      for (std::uint32_t i = 0; i <= runs; ++i) {
        plan(cmd, source_.bytes(), target_.bytes(), factors_.bytes(), scratch.span().bytes(), scaling_, {batch_});
        cmd.timestamp(stamps, i);
      }
    });
    Outcome outcome{stamps.nanoseconds(0, 1), sample()};
    for (std::uint32_t i = 1; i < runs; ++i) {
      outcome.nanoseconds = (std::min)(outcome.nanoseconds, stamps.nanoseconds(i, i + 1));
    }
    return outcome;
  }

  /// Whether two outcomes differ by no more than rounding.
  [[nodiscard]] bool agree(const Outcome& a, const Outcome& b) const {
    double difference = 0;
    double norm = 0;
    for (std::size_t i = 0; i < a.sample.size(); ++i) {
      difference += (a.sample[i] - b.sample[i]) * (a.sample[i] - b.sample[i]);
      norm += a.sample[i] * a.sample[i];
    }
    const double tolerance = number_bytes_ == 8 ? 1e-13 : number_bytes_ == 4 ? 5e-6 : 1e-3;
    return std::sqrt(difference) <= tolerance * std::sqrt(norm);
  }

 private:
  static constexpr std::size_t block_numbers = 65521;

  /// A block of numbers between -1 and 1, repeated.
  [[nodiscard]] Buffer<std::byte> noise(std::uint64_t bytes, std::uint32_t number_bytes) const {
    std::vector<std::byte> block(std::min<std::uint64_t>(bytes, block_numbers * number_bytes));
    std::uint32_t state = 1;
    for (std::size_t at = 0; at < block.size(); at += number_bytes) {
      state = state * 1664525U + 1013904223U;
      const double wide = state * 0x1p-31 - 1;
      const auto single = static_cast<float>(wide);
      const half narrow(single);
      const std::array<const void*, 3> forms{&narrow, &single, &wide};
      std::memcpy(&block[at], forms.at(number_bytes / 4), number_bytes);
    }
    Buffer<std::byte> buffer(queue_.device(), bytes);
    queue_.upload(block, buffer.subspan(0, block.size()));
    queue_.submit([&](Commands& cmd) {
      for (std::size_t filled = block.size(); filled < buffer.size(); filled *= 2) {
        const std::size_t count = (std::min)(filled, buffer.size() - filled);
        cmd.copy(buffer.subspan(0, count), buffer.subspan(filled, count));
      }
    });
    return buffer;
  }

  [[nodiscard]] std::vector<double> sample() const {
    const std::size_t bytes = (std::min)(target_.size(), block_numbers * number_bytes_);
    std::vector<double> numbers;
    for (const std::size_t start : {std::size_t{0}, target_.size() - bytes}) {
      const std::vector<std::byte> end = queue_.download(target_.subspan(start, bytes));
      for (std::size_t at = 0; at < bytes; at += number_bytes_) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, &end[at], number_bytes_);
        numbers.push_back(number_bytes_ == 8   ? std::bit_cast<double>(bits)
                          : number_bytes_ == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                               : float{half::from_bits(static_cast<std::uint16_t>(bits))});
      }
    }
    return numbers;
  }

  Queue queue_;
  std::uint32_t number_bytes_;
  std::uint32_t batch_;
  FftScaling scaling_;
  Buffer<std::byte> source_;
  Buffer<std::byte> factors_;
  Buffer<std::byte> target_;
};

}  // namespace scoria::detail
