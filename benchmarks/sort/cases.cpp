// The named cases of the sort.

#include <cstddef>
#include <string>

#include "sort/compare.hpp"
#include "sort/keys.hpp"

namespace bench {
namespace {

Problem keys_problem(const std::string& kind, unsigned log_count, KeyType type, const Distribution& keys) {
  return {.name = "sort." + kind + "." + std::to_string(log_count),
          .type = type,
          .count = std::size_t{1} << log_count,
          .keys = keys};
}

Problem pairs_problem(const std::string& kind, unsigned log_count, KeyType type, const Distribution& keys) {
  Problem problem = keys_problem(kind, log_count, type, keys);
  problem.has_values = true;
  return problem;
}

Problem splats_problem(std::size_t millions) {
  return {.name = "sort.splats." + std::to_string(millions) + "m",
          .type = key_types::u64,
          .has_values = true,
          .count = millions * 1'000'000,
          .keys = distributions::splats,
          .end_bit = distributions::splat_bits};
}

const Topic sort_topic([] {
  using namespace distributions;
  using namespace key_types;
  for (const unsigned log_count : {10U, 14U, 17U, 20U, 24U}) {
    add_case(case_of(keys_problem("u32", log_count, u32, uniform)));
  }
  add_case(case_of(keys_problem("u32", 26, u32, uniform), {Mode::host, Mode::plain}));
  add_case(case_of(keys_problem("u32", 28, u32, uniform)));
  add_case(case_of(keys_problem("u32", 31, u32, uniform)));
  add_case(case_of(pairs_problem("pairs", 20, u32, uniform)));
  add_case(case_of(pairs_problem("pairs", 26, u32, uniform), {Mode::host, Mode::plain}));
  add_case(case_of(pairs_problem("pairs", 30, u32, uniform)));
  add_case(case_of(keys_problem("u64", 26, u64, uniform)));
  add_case(case_of(pairs_problem("pairs64", 24, u64, uniform)));
  add_case(case_of(keys_problem("f32_normal", 26, f32, normal)));
  add_case(case_of(pairs_problem("f32_unit", 25, f32, unit)));
  add_case(case_of(keys_problem("u32_low16", 26, u32, low16)));
  add_case(case_of(keys_problem("u32_sorted", 26, u32, in_order)));
  add_case(case_of(pairs_problem("reversed", 25, u32, reversed)));
  add_case(case_of(keys_problem("u32_equal", 26, u32, all_equal)));
  add_case(case_of(keys_problem("u32_and3", 26, u32, and_of_three)));
  add_case(case_of(keys_problem("u32_zipf", 26, u32, zipf)));
  add_case(case_of(keys_problem("u32_repeats", 26, u32, repeats)));
  add_case(case_of(keys_problem("u32_cluster", 26, u32, cluster)));
  add_case(case_of(keys_problem("u32_sphere", 26, u32, sphere)));
  add_case(case_of(keys_problem("u64_groups", 24, u64, groups)));
  add_case(case_of(splats_problem(2)));
  add_case(case_of(splats_problem(20), {Mode::host}));
  add_case(
      case_of({.name = "sort.depths.1m", .type = f32, .has_values = true, .count = 1'000'000, .keys = log_normal}));
  add_case(case_of({.name = "sort.indirect.24", .type = u32, .count = 1U << 24U, .keys = uniform, .indirect = true}));
});

}  // namespace
}  // namespace bench
