// The fake driver must notice what the other tests rely on it to notice.

#include <cstdint>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <scoria/scoria.hpp>

#include "support/gpu.hpp"
#include "support/guarded.hpp"

using namespace scoria;
using namespace scoria::test;

TEST_CASE("A guarded span holds its elements") {
  FakeDriver fake;
  Gpu gpu(fake);
  const Guarded<std::uint32_t> guarded(gpu.queue, {1, 2, 3});
  gpu.queue.submit([&](Commands& cmd) { cmd.fill(guarded.span().subspan(1), 7U); });
  CHECK(guarded.download() == std::vector<std::uint32_t>{1, 7, 7});
}
