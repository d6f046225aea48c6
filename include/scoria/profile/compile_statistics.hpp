#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <scoria/detail/core/linkage.hpp>
#include <scoria/kernel/kernel.hpp>

namespace scoria {

struct CompileStatistic {
  std::string name;
  std::string description;
  double value = 0;
};

/// What the driver's compiler made of a kernel.
struct CompileStatistics {
  /// For each thread.
  std::optional<std::uint32_t> registers;
  /// 0 if all fits in registers. Otherwise bytes of local memory on NVIDIA, registers on AMD, instructions on Intel.
  std::optional<std::uint32_t> spills;
  /// Under the driver's own names.
  std::vector<CompileStatistic> all;
};

/// Needs Feature::pipeline_executable_info. Of a driver that compiles several variants, it tells of the first.
[[nodiscard]] CompileStatistics compile_statistics(const Kernel& kernel);

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/profile/compile_statistics.ipp>
#endif
