// The named cases of the segmented sort.

#include <cstddef>
#include <string>

#include "sort/compare.hpp"
#include "sort/cuts.hpp"
#include "sort/keys.hpp"

namespace bench {
namespace {

const Topic segments_topic([] {
  add_case(case_of({.name = "sort.segmented.24",
                    .type = key_types::u32,
                    .count = 1U << 24U,
                    .keys = distributions::uniform,
                    .cut = cut_by([](std::size_t i) { return 1 + random_bits(i, 1) % 4096; })}));
  for (const std::size_t length : {32U, 10'000U, 131'072U, 1'048'576U}) {
    add_case(case_of({.name = "segments.rows" + std::to_string(length),
                      .type = key_types::f32,
                      .has_values = true,
                      .count = 1U << 23U,
                      .keys = distributions::unit,
                      .row_length = length}));
  }
});

}  // namespace
}  // namespace bench
