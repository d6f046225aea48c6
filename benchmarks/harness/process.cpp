#include "harness/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstddef>
#include <vector>

namespace bench {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

std::string output_of(std::vector<std::string> arguments, std::vector<std::string> environment) {
  // Of two entries for one variable, getenv finds the first.
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  std::array<int, 2> ends{};
  require(pipe2(ends.data(), O_CLOEXEC) == 0, "no pipe to a new process");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  int status = posix_spawnp(&child, arguments[0].c_str(), &actions, nullptr, pointers_to(arguments).data(),
                            pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  std::string output;
  std::array<char, 1024> piece{};
  for (ssize_t length = 0; (length = read(ends[0], piece.data(), piece.size())) > 0;) {
    output.append(piece.data(), static_cast<std::size_t>(length));
  }
  close(ends[0]);
  require(status == 0 && waitpid(child, &status, 0) == child && status == 0, "the new process failed: " + output);
  return output;
}

double time_in_new_process(const Context& context, const std::string& name, const std::string& setting) {
  const std::string full_name = prefix_of(context.mode) + name;
  std::vector<std::string> arguments{context.program, "--tsv", full_name};
  if (context.quick) arguments.emplace_back("--quick");
  const std::string output =
      output_of(arguments, {setting, "__GL_SHADER_DISK_CACHE=0", "MESA_SHADER_CACHE_DISABLE=true"});
  const std::string row = "\n" + full_name + "\t";
  const std::size_t found = output.find(row);
  if (found == std::string::npos) throw Skipped("the new process has no result: " + output);
  return std::stod(output.substr(found + row.size()));
}

}  // namespace bench
