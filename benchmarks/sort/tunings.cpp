// The cases that give the sort another tuning than its own.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>

#include "sort/compare.hpp"
#include "sort/device_workload.hpp"
#include "sort/keys.hpp"

namespace bench {
namespace {

Problem uniform_problem(const std::string& name, KeyType type, bool has_values) {
  return {.name = name, .type = type, .has_values = has_values, .count = 1U << 26U, .keys = distributions::uniform};
}

scoria::SortTuning tuning_for(const scoria::DeviceInfo& info, const Problem& problem) {
  return scoria::sort_tuning(info, problem.type.bytes(), problem.has_values ? sizeof(std::uint32_t) : 0);
}

/// The worse of the tunings for four times and a quarter as many compute units, beside that for the true number.
Result sort_misjudged(Context& context) {
  scoria::DeviceInfo info = context.device.info();
  if (!info.compute_units && !context.quick) throw Skipped("this device does not tell its compute units");
  const std::uint32_t units = info.compute_units.value_or(8);
  const Problem problem = uniform_problem("sort.misjudged.26", key_types::u32, true);
  const DeviceWorkload work(context, workload_of(context, problem));
  Result result{.peer = work.time(sorter_of(context, problem)), .peer_name = "our tuning for the true number"};
  for (const std::uint32_t assumed : {4 * units, std::max(units / 4, 1U)}) {
    info.compute_units = assumed;
    const Measurement measured = work.time(make_sorter(context.device, problem, tuning_for(info, problem)));
    context.notes.push_back("for " + std::to_string(assumed) +
                            " compute units: " + std::to_string(std::lround(measured.microseconds)) + " us");
    if (measured.microseconds > result.ours.microseconds) result.ours = measured;
  }
  return result;
}

/// Other tiles for the passes, on each path that uses subgroups.
void add_sweeps(const Problem& problem) {
  for (const scoria::SortPath path : {scoria::SortPath::atomic_sweep, scoria::SortPath::ballot_sweep}) {
    for (const scoria::SortTile tile : {scoria::SortTile{128, 16},
                                        {256, 8},
                                        {256, 12},
                                        {256, 16},
                                        {256, 21},
                                        {256, 32},
                                        {256, 42},
                                        {512, 8},
                                        {512, 16}}) {
      const std::string variant = (path == scoria::SortPath::atomic_sweep ? "/atomic." : "/ballot.") +
                                  std::to_string(tile.threads) + "x" + std::to_string(tile.rows);
      add_sweep(problem.name + variant, [=](Context& context) {
        scoria::SortTuning tuning = tuning_for(context.device.info(), problem);
        if (tuning.path == scoria::SortPath::portable) throw Skipped("this device has no sweep path");
        tuning.path = path;
        tuning.pass = tuning.partition = tile;
        return beside_cub(context, problem, make_sorter(context.device, problem, tuning));
      });
    }
  }
}

/// Both sides of `sweep_above`.
void add_routes(Problem problem) {
  problem.count = std::size_t{1} << 30U;
  for (const bool sweeps : {true, false}) {
    add_sweep(problem.name + (sweeps ? "/swept" : "/partitioned"), [=](Context& context) {
      scoria::SortTuning tuning = tuning_for(context.device.info(), problem);
      tuning.sweep_above = sweeps ? 0 : UINT32_MAX;
      return beside_cub(context, problem, make_sorter(context.device, problem, tuning));
    });
  }
}

const Topic tunings_topic([] {
  add_case({.name = "sort.misjudged.26", .run = sort_misjudged, .also_in = {Mode::plain}});
  add_sweeps(uniform_problem("sort.u32.26", key_types::u32, false));
  add_sweeps(uniform_problem("sort.u64.26", key_types::u64, false));
  add_sweeps(uniform_problem("sort.pairs.26", key_types::u32, true));
  add_routes(uniform_problem("sort.pairs.30", key_types::u32, true));
});

}  // namespace
}  // namespace bench
