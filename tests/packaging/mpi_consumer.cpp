// Links to MPI through scoria::mpi. It never starts MPI, so it needs no launcher, and must be told so.

#include <cstdio>
#include <string_view>

#include <scoria/mpi.hpp>

int main() try {
  static_cast<void>(scoria::device_for_rank(scoria::Instance(), MPI_COMM_WORLD));
  return 1;
} catch (const scoria::Error& error) {
  std::puts(error.what());
  return std::string_view(error.what()).find("MPI is not running") == std::string_view::npos ? 1 : 0;
}
