#pragma once

// Planning in a new process, with an empty cache and with a filled one.

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

#include <scoria/fft.hpp>

#include "harness/case.hpp"
#include "harness/repeat.hpp"

namespace bench {

/// Tells the program that it is the new process, and where the cache is.
inline constexpr const char* plan_folder_variable = "SCORIA_BENCH_PLAN_FOLDER";

inline double plan_here(const Context& context, const std::filesystem::path& folder) {
  const scoria::Device device(context.device.physical_device(), {.cache_directory = folder.string()});
  const int side = context.quick ? 16 : 4096;
  std::optional<scoria::Fft<float>> plan;
  const double time = microseconds_of([&] { plan.emplace(device, scoria::FftOptions{.shape = {side, side}}); });
  std::ofstream(folder / "microseconds") << time;
  return time;
}

/// The drivers' own caches are off there, so that only ours can help.
inline double plan_in_new_process(const Context& context, const std::filesystem::path& folder) {
  std::array<std::string, 6> words{std::string(plan_folder_variable) + "=" + folder.string(),
                                   "__GL_SHADER_DISK_CACHE=0",
                                   "MESA_SHADER_CACHE_DISABLE=true",
                                   context.program,
                                   "fft.plan_cached",
                                   "--quick"};
  std::vector<char*> environment{words[0].data(), words[1].data(), words[2].data()};
  for (char** entry = environ; *entry != nullptr; ++entry) environment.push_back(*entry);
  environment.push_back(nullptr);
  const std::array<char*, 4> arguments{words[3].data(), words[4].data(), context.quick ? words[5].data() : nullptr,
                                       nullptr};

  posix_spawn_file_actions_t silence;
  posix_spawn_file_actions_init(&silence);
  posix_spawn_file_actions_addopen(&silence, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&silence, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  int status = posix_spawnp(&child, arguments[0], &silence, nullptr, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&silence);
  require(status == 0 && waitpid(child, &status, 0) == child && status == 0, "planning in a new process failed");
  double time = 0;
  require(static_cast<bool>(std::ifstream(folder / "microseconds") >> time), "the new process planned nothing");
  return time;
}

inline Result plan_cached(Context& context) {
  if (const char* folder = std::getenv(plan_folder_variable)) return {{plan_here(context, folder)}};
  std::string folder = std::filesystem::temp_directory_path() / "scoria-plans-XXXXXX";
  require(mkdtemp(folder.data()) != nullptr, "no temporary folder");
  const double first = plan_in_new_process(context, folder);
  const double cached = plan_in_new_process(context, folder);
  std::filesystem::remove_all(folder);
  return {{cached}, Measurement{first}, "first planning"};
}

}  // namespace bench
