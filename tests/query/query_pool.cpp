#include <optional>
#include <utility>
#include <vector>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include <scoria/profile/steps.hpp>

#include "support/gpu.hpp"
#include "support/kernels.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;

using Stamps = QueryPool<Timestamp>;
constexpr ErrorKind invalid = ErrorKind::invalid_argument;

FakeDevice with_clock(std::uint32_t bits, float period) {
  return {.limits = [period](VkPhysicalDeviceLimits& limits) { limits.timestampPeriod = period; },
          .families = {{.timestamp_bits = bits}}};
}

void script_results(FakeDriver& fake, std::vector<std::uint64_t> numbers) {
  fake.replace<PFN_vkGetQueryPoolResults>(
      "vkGetQueryPoolResults", [numbers = std::move(numbers)](auto, auto, auto, std::uint32_t first, auto,
                                                              std::size_t bytes, void* out, auto, auto) {
        std::memcpy(out, &numbers.at(first), std::min(bytes, 8 * (numbers.size() - first)));
        return VK_SUCCESS;
      });
}

TEST_CASE("Stamps rise, and one that was not written has no result") {
  const Gpu gpu;
  const Buffer<std::uint32_t> values(gpu.device, 1 << 18);
  const Stamps pool(gpu.device, 3);
  CHECK(pool.results() == std::vector<std::optional<std::uint64_t>>(3));
  gpu.queue.submit([&](Commands& cmd) {
    cmd.reset(pool);
    cmd.timestamp(pool, 0);
    cmd.fill(values, 1U);
    cmd.timestamp(pool, 1);
  });
  CHECK(pool.nanoseconds(0, 1) > 0);
  CHECK(pool.result(1).value() > pool.result(0).value());
  CHECK(!pool.interval(1, 2));
  CHECK(refuses([&] { (void)pool.nanoseconds(1, 2); }, invalid, {"Timestamp 2"}));

  gpu.queue.submit([&](Commands& cmd) { cmd.reset(pool, 1, 2); });
  CHECK((pool.result(0) && !pool.result(1)));
}

TEST_CASE("A clock of 36 bits wraps round") {
  FakeDriver fake(with_clock(36, 52.0833F));
  script_results(fake, {(1ULL << 36) - 10, 5, (7ULL << 36) + 20});
  const Gpu gpu(fake);
  const Stamps pool(gpu.device, 3);
  CHECK(pool.nanoseconds(0, 1) == Catch::Approx(781.25).margin(0.001));
  CHECK(pool.result(2) == 20U);
}

TEST_CASE("A queue without a clock has no timestamps") {
  SECTION("on any queue") {
    FakeDriver fake(with_clock(0, 1));
    const Gpu gpu(fake);
    CHECK(refuses([&] { Stamps{gpu.device, 2}; }, ErrorKind::unsupported, {"no timestamps"}));
  }
  SECTION("on one") {
    FakeDriver fake(FakeDevice{.families = {{}, {VK_QUEUE_TRANSFER_BIT, 1, 0}}});
    const Gpu gpu(fake);
    const Stamps pool(gpu.device, 2);
    const Queue transfer(gpu.device, {.kind = QueueKind::transfer});
    CHECK(refuses([&] { transfer.submit([&](Commands& cmd) { cmd.timestamp(pool, 0); }); }, ErrorKind::unsupported,
                  {"family 1"}));
  }
}

TEST_CASE("Stamps of 0 make steps invalid, not negative") {
  FakeDriver fake(with_clock(64, 1));
  script_results(fake, {1000, 1100, 0, 0});
  const Gpu gpu(fake);
  const StampedSteps steps{0, {"a", "b", "c"}};
  CHECK(steps.nanoseconds(Stamps(gpu.device, 4)) == std::vector<std::optional<double>>{100, {}, {}});
}

TEST_CASE("Reading without waiting never gives the last use's result") {
  FakeDriver fake(FakeOptions{.slow = true});
  const Gpu gpu(fake);
  const Stamps pool(gpu.device, 1);
  const auto stamp = [&](Commands& cmd) {
    cmd.reset(pool);
    cmd.timestamp(pool, 0);
  };
  gpu.queue.submit(stamp).wait();
  const std::uint64_t first = pool.try_result(0).value();
  gpu.queue.submit(stamp);
  CHECK(!pool.try_result(0));
  CHECK(pool.result(0).value() > first);
  CHECK(pool.try_result(0) == pool.result(0));
}

TEST_CASE("Pipeline statistics count a kernel's invocations") {
  const Gpu gpu(DeviceOptions{.profiling = true});
  const AddOne add_one(gpu.device);
  const Buffer<std::uint32_t> values = gpu.queue.upload(counting(1024));
  const QueryPool<PipelineStatistics> pool(gpu.device, 3);
  gpu.queue.submit([&](Commands& cmd) {
    cmd.reset(pool);
    add_one(cmd, values);
    cmd.query(pool, 0, [&] {
      add_one(cmd, values);
      add_one(cmd, values.subspan(0, 256));
    });
    CHECK(refuses([&] { cmd.query(pool, 1, [&] { cmd.query(pool, 2, [] {}); }); }, invalid, {"another is active"}));
  });
  CHECK(pool.result(0).value().invocations == 1280);
  CHECK(pool.result(1).value().invocations == 0);
  CHECK(!pool.result(2));
}

TEST_CASE("A host's statistics pool may count more than compute shaders") {
  FakeDriver fake;
  script_results(fake, {11, 22, 33});
  const Gpu gpu(fake, {.profiling = true});
  const VkQueryPipelineStatisticFlags graphics = VK_QUERY_PIPELINE_STATISTIC_VERTEX_SHADER_INVOCATIONS_BIT |
                                                 VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT;
  const QueryPool<PipelineStatistics> pool(gpu.device, 1, {graphics | PipelineStatistics{}.flags});
  CHECK(pool.result(0).value().invocations == 33);
  CHECK(refuses([&] { QueryPool<PipelineStatistics>(gpu.device, 1, {graphics}); }, invalid, {"COMPUTE_SHADER"}));
}

TEST_CASE("A host's pool is wrapped or adopted") {
  FakeDriver fake;
  {
    const Gpu gpu(fake);
    const VkQueryPoolCreateInfo info{
        VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP, 2, 0};
    VkQueryPool raw = VK_NULL_HANDLE;
    REQUIRE(gpu.device.functions().vkCreateQueryPool(gpu.device.handle(), &info, nullptr, &raw) == VK_SUCCESS);
    Stamps pool = Stamps::wrap(gpu.device, raw, 2);
    gpu.queue.submit([&](Commands& cmd) {
      cmd.reset(pool);
      cmd.timestamp(pool, 1);
    });
    const std::uint64_t stamp = pool.result(1).value();
    pool = Stamps::adopt(gpu.device, raw, 2);
    CHECK(fake.calls("vkDestroyQueryPool") == 0);
    CHECK(pool.result(1) == stamp);
  }
  CHECK(fake.live_objects().empty());
}

TEST_CASE("Misuse of a pool is refused") {
  const Gpu gpu;
  const Device other(gpu.instance);
  CHECK(refuses([&] { Stamps{gpu.device, 0}; }, invalid, {"at least one"}));
  CHECK(refuses([&] { Stamps{gpu.device, -1}; }, invalid, {"negative"}));
  CHECK(refuses([&] { (void)Stamps::wrap(gpu.device, VK_NULL_HANDLE, 1); }, invalid, {"null"}));
  CHECK(refuses(
      [&] {
        QueryPool<PipelineStatistics>{gpu.device, 1};
      },
      ErrorKind::unsupported, {"DeviceOptions::profiling"}));
  Stamps pool(gpu.device, 2);
  CHECK(refuses([&] { (void)pool.result(2); }, invalid, {"2 queries"}));
  gpu.queue.submit([&](Commands& cmd) {
    CHECK(refuses([&] { cmd.timestamp(pool, 2); }, invalid, {"2 queries"}));
    CHECK(refuses([&] { cmd.reset(pool, 1, UINT32_MAX); }, invalid, {"2 queries"}));
    CHECK(refuses([&] { cmd.reset(Stamps(other, 1)); }, invalid, {"another Device"}));
    const Stamps taken = std::move(pool);
    CHECK(refuses([&] { cmd.reset(pool); }, invalid, {"moved"}));  // NOLINT(bugprone-use-after-move)
  });
}

}  // namespace
