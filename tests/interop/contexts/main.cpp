// Which of CUDA's contexts Scoria touches, on a fake of CUDA with two GPUs.

#include <scoria/interop/cuda_device.hpp>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "fake_cuda.hpp"
#include "support/gpu.hpp"

using namespace scoria;
using namespace scoria::test;

TEST_CASE("Sharing with CUDA's GPU 1 starts no context on GPU 0, and gives a thread its own back") {
  const bool has_context = GENERATE(false, true);
  FakeDriver fake(FakeDevice{.added_extensions = {{detail::cuda_extensions[0]}, {detail::cuda_extensions[1]}}});
  const Gpu gpu(fake, with_cuda());
  bool own_context = true;
  FakeCuda& cuda = fake_cuda() = {.current = has_context ? &own_context : nullptr, .uuid = gpu.device.info().uuid};
  bool* const before = cuda.current;
  bool* const shared = &cuda.started[1];

  detail::CudaHandle<void*, cudaFree> memory;
  {
    const detail::CudaScope scope(gpu.device, "test");
    CHECK(cuda.current == shared);
    memory = {&cuda, {scope.index()}};
  }
  CHECK(cuda.current == (has_context ? before : shared));

  cuda.current = before;
  memory.reset();
  CHECK(cuda.freed_in == shared);
  CHECK(cuda.current == (has_context ? before : shared));
  CHECK_FALSE(cuda.started[0]);
}
