#include "mpi/ranks.hpp"

#include <utility>
#include <vector>

#include <catch2/catch_session.hpp>
#include <catch2/catch_test_macros.hpp>

#include <scoria/detail/mpi/staging.hpp>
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
  for (const std::uint64_t index : extremes) {
    const auto make = [&] { return device_for_rank(instance, MPI_COMM_WORLD, {.index = index}); };
    if (index < 3) {
      CHECK(make().has_extension(VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME));
    } else {
      CHECK(refuses(make, ErrorKind::no_device, {"on rank 0: "}));
    }
  }
}

TEST_CASE("A device that can import the host's memory copies straight into the message") {
  for (const auto& [asks, is_refused] : {std::pair{false, false}, {true, false}, {true, true}}) {
    FakeDriver fake;
    const Gpu gpu(fake, asks ? importing() : DeviceOptions{});
    if (is_refused) fake.fail_call(0, VK_ERROR_INVALID_EXTERNAL_HANDLE, "vkAllocateMemory");
    const detail::mpi::Staging staging(gpu.device, gpu.queue.family(), 16, Memory::readback);
    CHECK(fake.take_failure().has_value() == is_refused);
    const Buffer<std::byte> sent = gpu.queue.upload(std::vector(16, std::byte{7}));
    gpu.queue.submit([&](Commands& cmd) { cmd.copy(sent, staging.buffer(16)); }).wait();
    CHECK((staging.message()[15] == std::byte{7}) == (asks && !is_refused));
    staging.buffer_to_message(16);
    CHECK(staging.message()[15] == std::byte{7});
  }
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
