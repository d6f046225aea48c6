// Turns a problem into a case: our sort beside CUB's.
#pragma once

#include <vector>

#include "harness/case.hpp"
#include "sort/problem.hpp"
#include "sort/sorter.hpp"
#include "sort/workload.hpp"

namespace bench {

/// With the count that this run uses.
Problem sized(const Context& context, Problem problem);

/// Made once for all modes and variants of the problem.
const Workload& workload_of(Context& context, const Problem& problem);

/// With the default tuning. It lasts the whole run.
const Sorter& sorter_of(Context& context, const Problem& problem);

/// CUB is timed once for all modes and variants of the problem.
Result beside_cub(Context& context, const Problem& problem, const Sorter& sorter);

Case case_of(const Problem& problem, std::vector<Mode> also_in = {});

}  // namespace bench
