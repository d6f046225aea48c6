#pragma once

// The work and the candidates for the row of FftTuning.

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <numbers>
#include <vector>

#include <scoria/detail/fft/tuning.hpp>
#include <scoria/detail/tune/tuner.hpp>
#include <scoria/fft.hpp>

namespace scoria::detail {

/// Arrays that each hold one tone of their own, so that every bin of the result is known.
template <class T>
class Tones {
 public:
  using Point = std::complex<T>;

  Tones(const Queue& queue, std::size_t height, std::size_t width, std::size_t points)
      : height_(height),
        width_(width),
        count_(points / (height * width) * height * width),
        in_(made_up<Point>(queue, count_, [this](std::size_t i) { return sample(i); })),
        out_(queue, count_) {}

  [[nodiscard]] static std::function<TuningJob(const FftTuning&)> jobs(const Queue& queue, std::size_t height,
                                                                       std::size_t width, std::size_t points) {
    return [=, tones = std::make_shared<Tones>(queue, height, width, points)](const FftTuning& tuning) {
      const Shape shape = height == 1 ? Shape{Length(width)} : Shape{Length(height), Length(width)};
      const Fft<T> fft(queue.device(), {.shape = shape, .batch = tones->count_ / (height * width)}, tuning);
      const Span<Point> out = tones->out_.first(tones->count_);
      return TuningJob{[=](Commands& cmd) { cmd.fill(out.template as<std::uint32_t>(), UINT32_MAX); },
                       [=](Commands& cmd) { fft.forward(cmd, tones->in_, out); }, [=] { return tones->is_right(); }};
    };
  }

 private:
  [[nodiscard]] std::size_t size() const noexcept { return height_ * width_; }
  [[nodiscard]] std::uint64_t bin_of(std::size_t i) const noexcept { return scramble(i / size()) % size(); }

  [[nodiscard]] std::complex<double> sample(std::size_t i) const {
    const std::uint64_t bin = bin_of(i);
    const auto turns = [](std::uint64_t product, std::size_t length) {
      return static_cast<double>(product % length) / static_cast<double>(length);
    };
    const double phase =
        turns(bin / width_ * (i % size() / width_), height_) + turns(bin % width_ * (i % width_), width_);
    return std::polar(1.0, 2 * std::numbers::pi * phase);
  }

  [[nodiscard]] bool is_right() {
    const Point* bins = out_.read(count_);
    const auto peak = static_cast<T>(size());
    const T tolerance = peak * static_cast<T>(sizeof(T) == 4 ? 1e-4 : 1e-12);
    return holds_for_all(count_, [&](std::size_t i) {
      return std::norm(bins[i] - (i % size() == bin_of(i) ? peak : T{})) <= tolerance * tolerance;
    });
  }

  std::size_t height_;
  std::size_t width_;
  std::size_t count_;
  Span<Point> in_;
  Output<Point> out_;
};

[[nodiscard]] inline TuningWork<FftTuning> fft_work(const Tuner& tuner) {
  const std::size_t most = tuner.most_elements(std::size_t{1} << 23U, 256);
  std::vector<TuningCase> cases;
  std::vector<std::function<TuningJob(const FftTuning&)>> kinds;
  const auto add = [&](auto jobs, std::size_t height, std::size_t width, std::size_t points) {
    cases.push_back({points, static_cast<std::uint32_t>(kinds.size())});
    kinds.push_back(jobs(tuner.queue(), height, width, points));
  };
  add(Tones<float>::jobs, 1, 256, most / 64);
  if (!tuner.is_cpu()) {
    add(Tones<float>::jobs, 1, (std::max)(most / 8, std::size_t{1} << 16U),
        (std::max)(most / 8, std::size_t{1} << 16U));
    for (const std::size_t length : {1000U, 4096U, 65536U}) add(Tones<float>::jobs, 1, length, most);
    add(Tones<float>::jobs, 256, 256, most);
    if (tuner.device().has(Feature::float64)) add(Tones<double>::jobs, 1, 4096, most);
  }
  return {cases, [kinds](const FftTuning& tuning) -> JobMaker {
            return [=](const TuningCase& given) { return kinds[given.kind](tuning); };
          }};
}

inline void add_fft_rows(Tuner& tuner) {
  const auto scaled = [](std::uint32_t FftTuning::*field) {
    return TuningRound<FftTuning>([field](const FftTuning& best) {
      std::vector<FftTuning> all(3, best);
      all[0].*field = best.*field / 2;
      all[1].*field = best.*field / 4 * 5;
      all[2].*field = best.*field * 2;
      return all;
    });
  };
  std::vector rounds{scaled(&FftTuning::thread_bytes), scaled(&FftTuning::tile_bytes),
                     scaled(&FftTuning::shared_bytes)};
  if (tuner.is_cpu()) rounds.resize(1);
  tuner.add<FftTuning>(
      fft_row, 3, table_fft_tuning(tuner.device().info()), [&tuner] { return fft_work(tuner); }, rounds);
}

}  // namespace scoria::detail
