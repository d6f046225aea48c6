// A cache folder that cannot be written, and a writer that dies.

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>

#include <catch2/catch_test_macros.hpp>
#include <scoria/detail/pipeline/disk_cache.hpp>

#include "support/temporary_folder.hpp"

using namespace scoria;
using namespace scoria::test;

namespace {

/// Runs `action` in a child process, which exits with 0 if that returns true.
pid_t start(const std::function<bool()>& action) {
  const pid_t child = fork();
  if (child == 0) _exit(action() ? 0 : 1);
  REQUIRE(child > 0);
  return child;
}

int status_of(pid_t child) {
  int status = 0;
  waitpid(child, &status, 0);
  return status;
}

/// Files of this process cannot grow past `bytes`, as on a full disk.
bool limit_files(rlim_t bytes) {
  const rlimit limit{bytes, bytes};
  return setrlimit(RLIMIT_FSIZE, &limit) == 0;
}

}  // namespace

TEST_CASE("A process that is killed while it writes the cache leaves the old file") {
  const TemporaryFolder folder;
  const detail::DiskCache cache(folder.path().string(), "test");
  const std::string large(100'000, 'n');
  REQUIRE(cache.store("key", "old"));
  for (const rlim_t written : {0UL, 10UL, 50'000UL, 100'000UL}) {
    const int status = status_of(start([&] {
      std::signal(SIGXFSZ, [](int) { std::raise(SIGKILL); });
      return limit_files(written) && cache.store("key", large);
    }));
    CHECK((WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
    CHECK(cache.load("key") == "old");
  }
  CHECK(cache.store("key", large));
  CHECK((cache.load("key") == large));
}

TEST_CASE("A full cache folder keeps what it has and gains no litter") {
  const TemporaryFolder folder;
  const detail::DiskCache cache(folder.path().string(), "test");
  REQUIRE(cache.store("key", "old"));
  CHECK(status_of(start([&] {
          std::signal(SIGXFSZ, SIG_IGN);
          // The short one fails only when it is flushed.
          return limit_files(100) && !cache.store("key", std::string(200, 'n')) &&
                 !cache.store("key", std::string(100'000, 'n'));
        })) == 0);
  CHECK(cache.load("key") == "old");
  CHECK(folder.entries().size() == 1);
}

TEST_CASE("A read-only cache folder is still read") {
  const TemporaryFolder folder;
  const detail::DiskCache cache(folder.path().string(), "test");
  REQUIRE(cache.store("key", "old"));
  std::filesystem::permissions(folder.entries().front(), std::filesystem::perms{0444});
  std::filesystem::permissions(folder.path(), std::filesystem::perms{0555});
  CHECK(status_of(start([&] {
          // Permissions do not bind root, so a child that is root gives that up.
          constexpr uid_t nobody = 65534;
          if (geteuid() == 0 && setuid(nobody) != 0) return false;
          return !cache.store("key", "new") && !cache.store("other", "new") && cache.load("key") == "old";
        })) == 0);
  std::filesystem::permissions(folder.path(), std::filesystem::perms::owner_all);
  CHECK(folder.entries().size() == 1);

  folder.write("file", "");
  const detail::DiskCache under_a_file((folder.path() / "file" / "cache").string(), "test");
  CHECK_FALSE(under_a_file.store("key", "new"));
  CHECK_FALSE(under_a_file.load("key"));
}
