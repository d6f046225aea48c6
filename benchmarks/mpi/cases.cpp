// Distributed calls beside a bare exchange of their bytes. Four ranks of another program measure both.

#include <cstddef>
#include <filesystem>
#include <sstream>
#include <string>

#include "harness/case.hpp"
#include "harness/process.hpp"

namespace bench {
namespace {

Result on_four_ranks(const Context& context, const std::string& work, std::size_t size) {
  if (context.mode != Mode::own) throw Skipped("the ranks make their own devices");
  const std::filesystem::path folder = std::filesystem::path(context.program).parent_path();
  const std::filesystem::path ranks = folder / "scoria_bench_ranks";
  if (!std::filesystem::exists(ranks)) throw Skipped("there is no " + ranks.string() + ", which needs MPI to build");
  const std::string output = output_of({folder / "run-ranks", "4", ranks, work, std::to_string(size)}, {});
  Result result{.peer = Measurement{}, .peer_name = "MPI_Alltoall"};
  std::istringstream times(output);
  require(!(times >> result.ours.microseconds >> result.peer->microseconds).fail(), "the ranks said: " + output);
  return result;
}

const Topic mpi_topic([] {
  add_case("mpi.sort.28", [](Context& context) { return on_four_ranks(context, "sort", context.size(1U << 28U)); });
  add_case("mpi.fft.512", [](Context& context) { return on_four_ranks(context, "fft", context.quick ? 16 : 512); });
});

}  // namespace
}  // namespace bench
