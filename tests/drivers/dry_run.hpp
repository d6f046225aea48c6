#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/pipeline/kernel_options.hpp>

#include "support/fake_driver.hpp"

namespace scoria::test {

struct ShippedModule {
  std::string_view shader;
  /// Of the variant.
  std::string_view name;
  std::span<const std::uint32_t> words;
};

/// Skips the test, except in CI, which has installed all that the tests need.
void skip_for_lack_of(std::string_view what);

/// All SPIR-V under include/, as CMake found it.
std::vector<ShippedModule> shipped_modules();

/// A kernel as it reaches the driver. Its name is that of the call that first needed it.
struct DriverKernel {
  std::vector<std::uint32_t> words;
  KernelOptions options;
};

/// The different kernels that the dispatchers give such a device with their default tunings: for each workload, and
/// for the types that have kernels of their own. None of them is compiled or run.
std::vector<DriverKernel> dry_run(FakeDevice device);

}  // namespace scoria::test
