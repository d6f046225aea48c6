#pragma once

#include <array>

namespace scoria::test {

/// CUDA's runtime and driver for two GPUs, as far as they choose contexts. A context is the address of its entry.
struct FakeCuda {
  std::array<bool, 2> started{};
  bool* current = nullptr;
  bool* freed_in = nullptr;
  /// Of GPU 1.
  std::array<unsigned char, 16> uuid{};
};

FakeCuda& fake_cuda();

}  // namespace scoria::test
