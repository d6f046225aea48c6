#pragma once

// The time of planning: in a new process with an empty cache and with a filled one, and for a large prime.

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>

#include <scoria/fft.hpp>

#include "harness/case.hpp"
#include "harness/process.hpp"
#include "harness/repeat.hpp"

namespace bench {

/// Tells the program that it is the new process, and where the cache is.
inline constexpr const char* plan_folder_variable = "SCORIA_BENCH_PLAN_FOLDER";

inline double plan_here(const Context& context, const std::filesystem::path& folder) {
  const scoria::Device device(context.device.physical_device(), {.cache_directory = folder.string()});
  const int side = context.quick ? 16 : 4096;
  std::optional<scoria::Fft<float>> plan;
  return microseconds_of([&] { plan.emplace(device, scoria::FftOptions{.shape = {side, side}}); });
}

inline Result plan_cached(Context& context) {
  if (context.mode != Mode::own) throw Skipped("it makes a device of its own");
  if (const char* folder = std::getenv(plan_folder_variable)) return {{plan_here(context, folder)}};
  std::string folder = std::filesystem::temp_directory_path() / "scoria-plans-XXXXXX";
  require(mkdtemp(folder.data()) != nullptr, "no temporary folder");
  const std::string setting = std::string(plan_folder_variable) + "=" + folder;
  const double first = time_in_new_process(context, "fft.plan_cached", setting);
  const double cached = time_in_new_process(context, "fft.plan_cached", setting);
  std::filesystem::remove_all(folder);
  return {{cached}, Measurement{first}, "first planning"};
}

/// Its tables are made on the device.
inline Result plan_prime(Context& context) {
  const scoria::FftOptions options{.shape = {context.quick ? 107 : 16777259}};
  std::optional<scoria::Fft<float>> plan;
  const double time = microseconds_of([&] { plan.emplace(context.device, options); });
  return {{time, plan->scratch_bytes()}};
}

}  // namespace bench
