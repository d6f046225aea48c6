// CUB's sorts behind one untyped signature. They are slow to compile, so their files hold nothing else.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "sort/key_type.hpp"

struct CUstream_st;

namespace bench::peers {

/// All pointers are the GPU's.
struct CubCall {
  KeyType type{};
  /// The halves of the double buffers; the input is in the first. The values are null where there are none.
  std::array<void*, 2> keys{};
  std::array<std::uint32_t*, 2> values{};
  std::uint32_t count = 0;
  int end_bit = 0;
  const int* offsets = nullptr;
  int segments = 0;
  /// Null: the call only sets `scratch_bytes`.
  void* scratch = nullptr;
  std::size_t scratch_bytes = 0;
  CUstream_st* stream = nullptr;
  /// Set by the call: the half that holds the result.
  int selector = 0;
};

// Each returns a cudaError_t.

int cub_radix_sort(CubCall& call);

/// For pairs whose keys are unsigned or floating and have 32 or 64 bits; the first also for u32 keys alone.
int cub_segmented_sort(CubCall& call);
int cub_segmented_radix_sort(CubCall& call);

}  // namespace bench::peers
