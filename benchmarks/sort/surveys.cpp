// sort.survey and segments.survey.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "harness/survey.hpp"
#include "sort/compare.hpp"
#include "sort/cuts.hpp"
#include "sort/kinds.hpp"

namespace bench {
namespace {

constexpr double quick_most_keys = 30'000;

std::size_t whole(double value) { return static_cast<std::size_t>(value); }

/// Draws each key of a run from `distinct` of `keys`: evenly, or about by Zipf's law.
KeyAt repeated(KeyAt keys, std::size_t count, std::size_t distinct, bool is_skewed, std::uint64_t seed) {
  return [=, pool = std::move(keys), range = static_cast<double>(distinct)](std::size_t i) {
    const double unit = random_unit(seed + i);
    const std::size_t drawn = is_skewed ? whole(std::pow(range + 1, unit)) - 1 : whole(range * unit);
    return pool(i / count * distinct + std::min(drawn, distinct - 1));
  };
}

/// Completes a problem that has its type, count and segments. Keys repeat, if they do, within `length` of them.
Case with_drawn_keys(Draw& draw, Problem problem, std::size_t length, const std::string& segments) {
  const auto [arrangement, order] =
      draw.pick<std::pair<Arrangement, const char*>>({{{Arrangement::as_drawn, "random"}, 14},
                                                      {{Arrangement::rising, "rising"}, 2},
                                                      {{Arrangement::falling, "falling"}, 2},
                                                      {{Arrangement::jittered, "jittered"}, 1},
                                                      {{Arrangement::stragglers, "stragglers"}, 1}});
  const bool repeats = draw.unit() < 1.0 / 3;
  const double copies = draw.log_uniform(4, std::clamp(static_cast<double>(length) / 4, 4.0, 1e4));
  const std::size_t distinct = std::max<std::size_t>(whole(static_cast<double>(length) / copies), 2);
  const bool is_skewed = draw.unit() < 0.5;
  const std::uint64_t seed = draw.seed();
  const KeyKind kind = draw_kind(draw, problem.type);
  KeyAt keys = kind.make(draw, problem.type, repeats ? distinct : problem.count);
  if (repeats) keys = repeated(std::move(keys), problem.count, distinct, is_skewed, seed);

  problem.keys = [keys](std::size_t) { return keys; };
  problem.arrangement = arrangement;
  problem.name = problem.type.name() + (problem.has_values ? ".pairs." : ".keys.") + std::to_string(problem.count) +
                 segments + "." + kind.name + (repeats ? ".many." : ".few.") + order;
  return case_of(problem);
}

Case draw_sort(Draw& draw, bool quick) {
  using namespace key_types;
  Problem problem;
  problem.type = draw.pick<KeyType>(
      {{u32, 14}, {f32, 12}, {u64, 11}, {i32, 5}, {i64, 5}, {f64, 5}, {u16, 2}, {i16, 2}, {f16, 2}, {u8, 1}, {i8, 1}});
  problem.has_values = draw.unit() < 0.75;
  problem.count = whole(draw.log_uniform(1e3, quick ? quick_most_keys : 1e8));
  return with_drawn_keys(draw, problem, problem.count, "");
}

Case draw_segments(Draw& draw, bool quick) {
  using namespace key_types;
  constexpr double longest = 1 << 20;
  const double most = quick ? quick_most_keys : 3e7;
  Problem problem;
  problem.type = draw.pick<KeyType>({{f32, 5}, {u32, 4}, {u64, 2}, {f64, 1}});
  problem.has_values = true;
  const double count = draw.log_uniform(quick ? 1e3 : 1e5, most);
  problem.count = whole(count);
  const double shape = draw.unit();
  const std::uint64_t seed = draw.seed();

  if (shape < 0.5) {
    const std::size_t length = problem.row_length = whole(draw.log_uniform(8, std::min(longest, count / 2)));
    problem.count += length - problem.count % length;
    if (problem.count > whole(most)) problem.count -= length;
    return with_drawn_keys(draw, problem, length, ".rows" + std::to_string(length));
  }
  if (shape < 0.75) {
    const std::size_t limit = whole(draw.log_uniform(16, std::min(longest, count / 2)));
    problem.cut = cut_by([=](std::size_t i) { return 1 + random_bits(seed + i) % limit; });
    return with_drawn_keys(draw, problem, limit / 2, ".even" + std::to_string(limit));
  }
  // Pareto's law with index 1.1, whose tail holds most of the elements.
  const double least = std::floor(draw.log_uniform(1, 1000));
  problem.cut = cut_by(
      [=](std::size_t i) { return whole(std::min(longest, least * std::pow(random_unit(seed + i), -1 / 1.1))); });
  return with_drawn_keys(draw, problem, whole(8 * least), ".heavy" + std::to_string(whole(least)));
}

const Topic surveys_topic([] {
  add_survey({"sort.survey", draw_sort, {Mode::host, Mode::plain}});
  add_survey({"segments.survey", draw_segments, {Mode::host}});
});

}  // namespace
}  // namespace bench
