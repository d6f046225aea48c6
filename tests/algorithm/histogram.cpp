#include <scoria/algorithm/histogram.hpp>

#include <numeric>

#include <catch2/catch_template_test_macros.hpp>

#include "algorithm/any_type.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;
using std::uint32_t;

/// Holds every element exactly, where it has 64 bits of precision.
using Real = long double;

/// More than 256 bins are counted in device memory.
constexpr HistogramTuning tiny_histogram{.tile = {16, 2}, .shared_counters = 256, .groups = 5};

/// The nearest `T`; an integer's edges stay doubles.
template <class T>
double as_edge(double edge) {
  if constexpr (std::same_as<T, half>) {
    const int exponent = edge == 0 ? 0 : std::max(std::ilogb(edge), -14);
    return std::ldexp(std::nearbyint(std::ldexp(edge, 10 - exponent)), exponent - 10);
  }
  return std::same_as<T, float> ? static_cast<float>(edge) : edge;
}

/// As numpy.linspace.
std::vector<Real> even_edges(double low, double high, std::size_t bins, double (*rounded)(double)) {
  std::vector<Real> edges;
  for (std::size_t i = 0; i < bins; ++i) {
    const volatile double distance = static_cast<double>(i) * ((high - low) / static_cast<double>(bins));
    edges.push_back(rounded(distance + low));
  }
  edges.push_back(rounded(high));
  return edges;
}

std::vector<uint32_t> counted(const std::vector<Real>& values, std::size_t count, const std::vector<uint32_t>& offsets,
                              const std::vector<Real>& edges) {
  const std::size_t bins = edges.size() - 1;
  std::vector<uint32_t> counts((offsets.size() - 1) * bins);
  for (std::size_t segment = 0; segment + 1 < offsets.size(); ++segment) {
    for (std::size_t i = offsets[segment]; i < std::min<std::size_t>(offsets[segment + 1], count); ++i) {
      if (!(edges.front() <= values[i] && values[i] <= edges.back())) continue;
      const auto after = std::upper_bound(edges.begin(), edges.end() - 1, values[i]);
      ++counts[segment * bins + static_cast<std::size_t>(after - edges.begin() - 1)];
    }
  }
  return counts;
}

/// Those of rows; or with empty, short and long segments, that may leave out the span's ends or pass its end.
std::vector<uint32_t> draw_offsets(Trials& trials, std::size_t segments, std::size_t mean_length, bool are_rows) {
  std::vector<uint32_t> offsets(segments + 1);
  for (std::size_t i = 0; i <= segments; ++i) {
    const bool is_near = i != 0 && trials.below(2) == 0;
    const std::size_t any = is_near ? offsets[i - 1] + trials.below(4) : trials.below(segments * mean_length + 9);
    offsets[i] = static_cast<uint32_t>(are_rows ? i * mean_length : any);
  }
  std::ranges::sort(offsets);
  return offsets;
}

/// An element at `place`, moved by `steps` in its last digit.
template <class T>
T near(Real place, int steps) {
  T value{};
  if constexpr (std::integral<T>) {
    value = static_cast<T>(std::clamp<Real>(place, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
  } else {
    value = static_cast<T>(static_cast<std::conditional_t<sizeof(T) == 8, double, float>>(place));
  }
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  bits += static_cast<std::uint64_t>(steps);
  std::memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return value;
}

/// Most lie at an edge, beside one or between two; some come in runs.
template <class T>
std::vector<T> values_about(Trials& trials, std::size_t count, const std::vector<Real>& edges) {
  std::vector<T> values = any_keys<T>(trials, count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t bin = trials.below(edges.size() - 1);
    const std::size_t way = trials.below(8);
    const Real share = way < 3 ? Real(trials.below(2)) : std::ldexp(Real(trials.below(4096)), -12);
    const Real place = edges[bin] * (1 - share) + edges[bin + 1] * share;
    if (way < 6 && std::isfinite(place)) values[i] = near<T>(place, static_cast<int>(trials.below(5)) - 2);
    if (way == 6 && i != 0) values[i] = values[i - 1];
  }
  return values;
}

/// Whole numbers, decimals, or of any magnitude and sometimes very narrow. Integers' ranges may leave their type's.
std::pair<double, double> draw_range(Trials& trials, std::size_t bins, int least_exponent, int most_exponent) {
  const auto small = static_cast<double>(trials.below(600)) - 300;
  const auto number = [&](int exponent) {
    return std::ldexp(static_cast<double>(trials.below(1ULL << 53U)), exponent - 53);
  };
  const int exponent = least_exponent + static_cast<int>(trials.below(std::size_t(most_exponent - least_exponent)));
  const double low = number(exponent) * (trials.below(2) == 0 ? 1 : -1);
  switch (trials.below(5)) {
    case 0:
      return {small, small + static_cast<double>(bins * (1 + trials.below(3)))};
    case 1:
      return {small / 10, small / 10 + static_cast<double>(1 + trials.below(3000)) / 10};
    case 2:
      return {-number(exponent - static_cast<int>(trials.below(70))), number(exponent)};
    default:
      return {low, low + std::ldexp(1, exponent - static_cast<int>(trials.below(40)))};
  }
}

template <class T>
void check_histogram(const Gpu& gpu, const Histogram<T>& histogram, int trial_count, std::size_t most_elements) {
  Trials trials(gpu, sizeof(T));
  constexpr int most_exponent = std::integral<T> ? 8 * sizeof(T) + 2
                                : sizeof(T) == 2 ? 15
                                : sizeof(T) == 4 ? 127
                                                 : 1022;
  constexpr int least_exponent = std::integral<T> ? 0 : -most_exponent - 6;
  for (int trial = 0; trial < trial_count; ++trial) {
    const bool is_even = trial % 4 != 3;
    const std::size_t bins = 1 + trials.size(trial % 3 == 0 ? 5000 : 300);
    const auto [low, high] = draw_range(trials, bins, trial % 2 == 0 ? least_exponent : 0,
                                        trial % 2 == 0 ? most_exponent : std::min(most_exponent, 40));
    std::vector<T> own_edges = any_keys<T>(trials, bins + 1);
    std::sort(own_edges.begin(), own_edges.end(), comes_before<T>);
    for (T& edge : own_edges) edge = is_nan(edge) ? near<T>(HUGE_VALL, 0) : edge;
    const std::vector<Real> edges =
        is_even ? even_edges(low, high, bins, as_edge<T>) : std::vector<Real>(own_edges.begin(), own_edges.end());

    const bool is_cut = trials.below(2) == 0;
    const bool has_offsets = is_cut && trials.below(2) == 0;
    const std::size_t rows = is_cut ? 1 + trials.size(has_offsets ? 60 : 7) : 1;
    const std::size_t row_length = trials.size(most_elements / rows) + (is_cut && !has_offsets ? 1 : 0);
    const std::vector<uint32_t> offsets = draw_offsets(trials, rows, row_length, !has_offsets);
    const Segments cuts = has_offsets ? Segments::offsets(trials.guarded(offsets).span())
                                      : Segments::rows(std::max<std::size_t>(row_length, 1));
    const std::vector<T> values = values_about<T>(trials, rows * row_length, edges);
    const Count count = trials.count(values.size());
    CAPTURE(trial, is_even, bins, low, high, has_offsets, rows, row_length, count.value);
    const Span<const T> in = trials.guarded(values).span();
    const Span<const T> edge_span = trials.guarded(own_edges).span();
    const Guarded<uint32_t> counts = trials.guarded(Trials::blank<uint32_t>(rows * bins));
    const Guarded<std::byte> scratch(gpu.queue, std::vector<std::byte>(histogram.scratch_bytes(bins)), 64);
    const EvenHistogramOptions even{low, high, count.span, trial % 5 == 0 ? scratch.span() : Span<std::byte>()};
    gpu.queue.submit([&](Commands& cmd) {
      if (!is_cut) {
        return is_even ? histogram.even(cmd, in, counts.span(), even)
                       : histogram.edges(cmd, in, edge_span, counts.span(), {count.span});
      }
      return is_even ? histogram.even(cmd, in, cuts, counts.span(), even)
                     : histogram.edges(cmd, in, cuts, edge_span, counts.span(), {count.span});
    });
    static_cast<void>(scratch.download());
    REQUIRE(first_difference(counts.download(), counted({values.begin(), values.end()}, count.value, offsets, edges)) ==
            nowhere);
  }
}

TEMPLATE_TEST_CASE("A histogram equals a search among NumPy's edges", "[histogram]", std::int8_t, std::uint16_t, half,
                   std::int32_t, float, std::int64_t, double) {
  const Gpu gpu;
  check_histogram(gpu, Histogram<TestType>(gpu.device, tiny_histogram), 48, 5000);
}

TEST_CASE("A histogram is right in the device's own shape", "[histogram][subgroups]") {
  const Gpu gpu;
  check_histogram(gpu, Histogram<float>(gpu.device, {}), 12, 50'000);
}

TEST_CASE("A histogram by offsets takes one long segment among a great many short ones", "[histogram]") {
  const Gpu gpu;
  Trials trials(gpu, 3);
  const Histogram<std::uint8_t> histogram(gpu.device, {.tile = {16, 4}, .groups = 1});
  std::vector<uint32_t> offsets{3};
  for (uint32_t i = 0; i < 100'000; ++i) offsets.push_back(offsets.back() + (i == 777 ? 200'000 : i % 3));
  const std::vector<std::uint8_t> values = random_elements<std::uint8_t>(trials, offsets.back() + 5);
  const Span<const std::uint8_t> in = trials.guarded(values).span();
  const Guarded<uint32_t> counts = trials.guarded(Trials::blank<uint32_t>(4 * (offsets.size() - 1)));
  const auto count = [&] {
    const Segments segments = Segments::offsets(trials.guarded(offsets).span());
    gpu.queue.submit([&](Commands& cmd) { histogram.even(cmd, in, segments, counts.span(), {.high = 256}); });
    return counts.download();
  };
  CHECK(first_difference(count(), counted({values.begin(), values.end()}, values.size(), offsets,
                                          {0, 64, 128, 192, 256})) == nowhere);

  // Offsets that fall touch nothing outside the counts, and count no element twice.
  for (uint32_t& offset : offsets) offset = trials.below(50) == 0 ? UINT32_MAX : uint32_t(trials.below(values.size()));
  const std::vector<uint32_t> unspecified = count();
  CHECK(std::accumulate(unspecified.begin(), unspecified.end(), std::size_t{0}) <= values.size());
}

TEST_CASE("Histograms give NumPy's results, and refuse what it does", "[histogram]") {
  const Gpu gpu;
  const Histogram<float> histogram(gpu.device);
  const auto even = [&](const std::vector<float>& values, std::size_t bins, double low, double high) {
    const Buffer<float> in = gpu.queue.upload(values);
    const Buffer<uint32_t> counts(gpu.device, bins);
    gpu.queue.submit([&](Commands& cmd) { histogram.even(cmd, in, counts, {.low = low, .high = high}); });
    return gpu.queue.download(counts);
  };
  using Counts = std::vector<uint32_t>;
  // From NumPy 2.5. The float 0.7 is below the double, but is the edge of floats.
  CHECK(even({0.1F, 0.3F, 0.7F, 0.9F, 1, -0.0F, 1.0000001F, NAN}, 10, 0, 1) == Counts{1, 1, 0, 1, 0, 0, 0, 1, 0, 2});
  CHECK(even({1.5F, 2, 2.5F, 3}, 2, 2, 2) == Counts{1, 2});
  const Counts many = even({0, 1234567, 1234567.5F, 2e6F}, 2'000'000, 0, 2e6);
  CHECK(Counts{many[0], many[1234567], many.back()} == Counts{1, 2, 1});
  CHECK(std::ranges::count(many, 0U) == 2'000'000 - 3);

  constexpr ErrorKind invalid = ErrorKind::invalid_argument;
  CHECK(refuses([&] { even({1}, 4, 1, 0); }, invalid, {"low is above high"}));
  CHECK(refuses([&] { even({1}, 4, 0, NAN); }, invalid, {"finite"}));
  CHECK(refuses([&] { even({1}, 4, 0, 1e39); }, invalid, {"finite"}));
  CHECK(refuses([&] { even({1}, 4, 1e30, 1e30); }, invalid, {"too narrow"}));
  CHECK(refuses([&] { even({1}, 0, 0, 1); }, invalid, {"one or more bins"}));
  const Buffer<float> in(gpu.device, 6);
  const Buffer<uint32_t> counts(gpu.device, 4);
  gpu.queue.submit([&](Commands& cmd) {
    CHECK(refuses([&] { histogram.edges(cmd, in, in, counts); }, invalid, {"counts has 4", "needs 5"}));
    CHECK(refuses([&] { histogram.even(cmd, in, Segments::rows(2), counts, {}); }, invalid, {"each of 3 segments"}));
    CHECK(refuses([&] { histogram.even(cmd, in, Segments::offsets(counts), counts, {}); }, invalid, {"overlaps"}));
  });
}

}  // namespace
