// One random call of a scan, checked against the standard library's scan of each segment.
#pragma once

#include <functional>
#include <numeric>
#include <optional>

#include <scoria/algorithm/scan.hpp>

#include "algorithm/trial.hpp"

namespace scoria::test {

enum class Cut { none, rows, offsets, keys, wide_keys };
enum class Initial { none, host, device };

/// What a trial does not draw, since each choice here is another kernel to compile.
template <class Sum>
struct ScanKind {
  std::function<Sum(Sum, Sum)> combine;
  /// The result of no elements.
  Sum nothing = {};
  Operation operation = Operation::sum;
  Cut cut = Cut::none;
  Initial initial = Initial::none;
};

/// Segments on the host, and how a call is told of them.
struct DrawnCuts {
  DrawnCuts(Trials& trials, Cut cut, std::size_t size) {
    if (cut == Cut::rows) {
      std::size_t length = 1 + trials.size(size);
      while (size % length != 0) --length;
      segments = Segments::rows(length);
      for (std::size_t start = 0; start <= size; start += length) offsets.push_back(static_cast<std::uint32_t>(start));
    } else if (cut == Cut::offsets) {
      offsets.resize(1 + trials.size(size / 4 + 3));
      for (std::uint32_t& offset : offsets) offset = static_cast<std::uint32_t>(trials.below(size + 3));
      std::sort(offsets.begin(), offsets.end());
      segments = Segments::offsets(trials.guarded(offsets).span());
      const Count count = trials.count(offsets.size() - 1);
      segment_count = count.span;
      offsets.resize(count.value + 1);
    } else if (cut == Cut::none) {
      offsets = {0, static_cast<std::uint32_t>(size)};
    } else {
      cut == Cut::keys ? draw_keys<float>(trials, size) : draw_keys<std::int64_t>(trials, size);
    }
  }

  template <class Key>
  void draw_keys(Trials& trials, std::size_t size) {
    const std::vector<Key> keys = trials.keys<Key>(size, 1 + trials.size(size / 2));
    runs = Runs(trials.guarded(keys).span());
    for (std::uint32_t i = 0; i <= size; ++i) {
      if (i == 0 || i == size || !is_same_key(keys[i - 1], keys[i])) offsets.push_back(i);
    }
  }

  std::vector<std::uint32_t> offsets;
  std::optional<Segments> segments;
  std::optional<Runs> runs;
  Span<const std::uint32_t> segment_count;
};

/// `terms` are what the scan combines. It reads them from `given`, or else from its output, in place.
template <class T, class Sum>
void check_scan(Trials& trials, const Scan<T, Sum>& scan, const ScanKind<Sum>& kind, const std::vector<Sum>& terms,
                const std::optional<Inputs>& given) {
  const std::size_t size = terms.size();
  const bool inclusive = trials.below(2) == 0;
  const bool appends = kind.cut == Cut::none && !inclusive && trials.below(2) == 0;
  const Count count = trials.count(size);
  const DrawnCuts cuts(trials, kind.cut, size);
  CAPTURE(size, inclusive, appends, given.has_value(), count.value, kind.cut, kind.operation, kind.initial);
  std::vector<Sum> expected = Trials::blank<Sum>(size + (appends ? 1 : 0));
  if (!given) std::copy(terms.begin(), terms.end(), expected.begin());
  const Guarded<Sum> out = trials.guarded(expected);
  const Guarded<Sum> total = trials.guarded(Trials::blank<Sum>(1));
  const Sum initial = terms.empty() ? kind.nothing : terms[trials.below(size)];

  ScanOptions options{.count = count.span, .operation = kind.operation, .segment_count = cuts.segment_count};
  if (kind.initial == Initial::host) options.initial = initial;
  if (kind.initial == Initial::device) options.initial = trials.guarded(std::vector{initial}).span();
  if (kind.cut == Cut::none) options.total = total.span();
  const Inputs in = given.value_or(Inputs(out.span().subspan(0, size)));
  trials.queue.submit([&](Commands& cmd) {
    const auto call = [&](const auto&... cut) {
      inclusive ? scan.inclusive(cmd, in, cut..., out.span(), options)
                : scan.exclusive(cmd, in, cut..., out.span(), options);
    };
    cuts.segments ? call(*cuts.segments) : cuts.runs ? call(*cuts.runs) : call();
  });

  std::vector<Sum> sums;
  for (std::size_t segment = 0; segment + 1 < cuts.offsets.size(); ++segment) {
    const std::size_t first = std::min<std::size_t>(cuts.offsets[segment], count.value);
    const std::size_t end = std::min<std::size_t>(cuts.offsets[segment + 1], count.value);
    sums.assign(1, kind.initial == Initial::none ? kind.nothing : initial);
    sums.insert(sums.end(), terms.data() + first, terms.data() + end);
    Sum* from = sums.data() + (kind.initial == Initial::none ? 1 : 0);
    std::partial_sum(from, sums.data() + sums.size(), from, kind.combine);
    std::copy_n(sums.data() + (inclusive ? 1 : 0), end - first + (appends ? 1 : 0), expected.data() + first);
  }
  REQUIRE(first_difference(out.download(), expected) == nowhere);
  if (kind.cut == Cut::none) REQUIRE(first_difference(total.download(), {sums.back()}) == nowhere);
}

/// The same for plain input, half of the time in place.
template <class T>
void check_scan(Trials& trials, const Scan<T>& scan, const ScanKind<T>& kind, const std::vector<T>& terms) {
  check_scan(trials, scan, kind, terms,
             trials.below(2) == 0 ? std::nullopt : std::optional(Inputs(trials.guarded(terms).span())));
}

/// Around the ends of `tiny_tiles`' packets, tiles and windows.
inline constexpr std::array<std::size_t, 16> edge_sizes{0,   1,   3,   5,    95,   96,   97,   191,
                                                        192, 193, 769, 1536, 1537, 1729, 3000, 3002};

}  // namespace scoria::test
