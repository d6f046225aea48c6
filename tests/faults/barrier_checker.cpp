#include "support/barrier_checker.hpp"

#include <catch2/catch_test_macros.hpp>

namespace {

using scoria::test::BarrierChecker;
using scoria::test::LoggedCommand;
using scoria::test::Use;

constexpr VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
constexpr VkPipelineStageFlags transfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkAccessFlags shader_read = VK_ACCESS_SHADER_READ_BIT;
constexpr VkAccessFlags shader_write = VK_ACCESS_SHADER_WRITE_BIT;

LoggedCommand touch(Use use, VkDeviceSize begin = 0, VkDeviceSize end = 16) {
  return {.name = "touch", .accesses = {{1, {1, begin, end}, use}}};
}

LoggedCommand barrier(VkPipelineStageFlags from, VkAccessFlags source, VkPipelineStageFlags to, VkAccessFlags target) {
  return {.source_stages = from, .target_stages = to, .barriers = {{.source = source, .target = target}}};
}

bool ordered(const std::vector<LoggedCommand>& commands) {
  BarrierChecker checker;
  for (const LoggedCommand& command : commands) {
    if (!checker.execute(1, command).empty()) return false;
  }
  return true;
}

}  // namespace

TEST_CASE("The checker finds each kind of hazard, and only where bytes overlap") {
  CHECK_FALSE(ordered({touch(Use::shader_write), touch(Use::shader_read)}));
  CHECK_FALSE(ordered({touch(Use::shader_read), touch(Use::transfer_write, 15, 20)}));
  CHECK_FALSE(ordered({touch(Use::shader_write), touch(Use::shader_write)}));
  CHECK(ordered({touch(Use::shader_read), touch(Use::transfer_read)}));
  CHECK(ordered({touch(Use::shader_write), touch(Use::shader_write, 16, 20)}));
}

TEST_CASE("The checker wants the right stages and access masks") {
  const auto read_after = [](const LoggedCommand& between, Use use) {
    return ordered({touch(Use::shader_write), between, touch(use)});
  };
  CHECK(read_after(barrier(compute, shader_write, compute, shader_read), Use::shader_read));
  CHECK_FALSE(read_after(barrier(transfer, shader_write, compute, shader_read), Use::shader_read));
  CHECK_FALSE(read_after(barrier(compute, 0, compute, shader_read), Use::shader_read));
  CHECK_FALSE(read_after(barrier(compute, shader_write, compute, 0), Use::shader_read));
  CHECK_FALSE(read_after(barrier(compute, shader_write, compute, shader_read), Use::transfer_read));
  CHECK_FALSE(read_after(barrier(compute, shader_write, compute, shader_read), Use::uniform_read));
  CHECK_FALSE(read_after(barrier(compute, shader_write, compute, VK_ACCESS_MEMORY_READ_BIT), Use::indirect_read));
  CHECK(ordered({touch(Use::shader_read), barrier(compute, 0, transfer, 0), touch(Use::transfer_write)}));
}

TEST_CASE("The checker follows chains of barriers and their ranges") {
  const LoggedCommand release = barrier(compute, shader_write, transfer, 0);
  CHECK(ordered(
      {touch(Use::shader_write), release, barrier(transfer, 0, compute, shader_read), touch(Use::shader_read)}));
  CHECK_FALSE(ordered(
      {touch(Use::shader_write), barrier(transfer, 0, compute, shader_read), release, touch(Use::shader_read)}));

  LoggedCommand half = barrier(compute, shader_write, compute, shader_read);
  half.barriers[0].resource = 1;
  half.barriers[0].range = {1, 0, 8};
  CHECK(ordered({touch(Use::shader_write), half, touch(Use::shader_read, 0, 8)}));
  CHECK_FALSE(ordered({touch(Use::shader_write), half, touch(Use::shader_read, 4, 12)}));

  LoggedCommand transition = half;
  transition.barriers[0].changes_layout = true;
  CHECK(ordered({touch(Use::shader_write), transition, touch(Use::shader_read, 0, 8)}));
  CHECK_FALSE(ordered({touch(Use::transfer_read), transition}));
  CHECK_FALSE(ordered({transition, touch(Use::transfer_read)}));
}

TEST_CASE("The checker orders queues only by semaphores and the host") {
  BarrierChecker checker;
  const BarrierChecker::Signal early = checker.signal(1);
  CHECK(checker.execute(1, touch(Use::shader_write)).empty());
  const BarrierChecker::Signal late = checker.signal(1);
  const auto can_read = [&] { return checker.execute(2, touch(Use::shader_read)).empty(); };

  checker.execute(2, barrier(compute, shader_write, compute, shader_read));
  CHECK_FALSE(can_read());
  checker.wait(2, compute, early);
  checker.wait(2, transfer, late);
  CHECK_FALSE(can_read());
  SECTION("through a third queue") {
    checker.wait(3, compute, late);
    checker.wait(2, compute, checker.signal(3));
    CHECK(can_read());
  }
  SECTION("through the host") {
    checker.host_wait(late);
    CHECK(can_read());
  }
}
