#include "mpi/ranks.hpp"

#include <catch2/catch_session.hpp>
#include <catch2/catch_test_macros.hpp>

#include <scoria/mpi/device_for_rank.hpp>

#include "support/gpu.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;

TEST_CASE("A node's ranks take its best devices in turn") {
  FakeDriver fake(FakeOptions{.devices = {{.name = "small", .type = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU},
                                          {.name = "card 0", .type = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU},
                                          {.name = "card 1", .type = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU}}});
  const Validation validation(&fake);
  const Instance instance(validation.options());
  CHECK(device_for_rank(instance, MPI_COMM_WORLD, {.name = "a"}).info().name ==
        "card " + std::to_string(own_rank() % 2));
  CHECK(device_for_rank(instance, MPI_COMM_WORLD, {.name = "small"}).info().name == "small");
  CHECK(refuses([&] { return device_for_rank(instance, MPI_COMM_WORLD, {.name = is_last_rank() ? "none" : "card"}); },
                ErrorKind::no_device, {on_last_rank(), "\"none\""}));
  CHECK(refuses([&] { return device_for_rank(instance, MPI_COMM_NULL); }, ErrorKind::invalid_argument, {"null"}));
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  Catch::Session session;
  session.configData().runOrder = Catch::TestRunOrder::Declared;
  const int result = session.run(argc, argv);
  MPI_Finalize();
  return result;
}
