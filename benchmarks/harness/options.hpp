#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace bench {

struct Options {
  bool tsv = false;
  bool list = false;
  bool sweep = false;
  bool quick = false;
  bool steps = false;
  bool help = false;
  std::uint64_t seed = 1;
  std::vector<std::string> filters;
};

inline constexpr const char* usage = R"(Usage: scripts/bench [OPTION...] [FILTER...]

Times Scoria beside its peers and checks their results. Runs the cases whose names contain a FILTER, or all. A case's
whole name chooses that case alone.

  --tsv      print name, our microseconds and the peer's (nan without one), separated by tabs
  --list     print the names of the cases and run nothing
  --seed N   draw the surveys' cases from this seed instead of 1
  --steps    print the GPU time of each of our steps under a case
  --sweep    run the variants of the cases that try other tuning
  --quick    shrink every input, to see that the cases work; the times mean nothing

A FILTER that starts with "host." runs its cases on a wrapped device with one graphics queue, and one that starts
with "plain." as on a GPU of unknown make. SCORIA_DEVICE=index or part of a name chooses the device.
)";

Options parse_options(const std::vector<std::string>& arguments);

}  // namespace bench
