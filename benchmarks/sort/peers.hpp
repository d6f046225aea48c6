// Times CUB's sorts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "harness/result.hpp"
#include "sort/key_type.hpp"

namespace bench::peers {

enum class CubSort { radix, segmented, segmented_radix };

/// An array on the host, and one of the same size for the result. Empty for values that are not there.
struct SortColumn {
  const void* input = nullptr;
  void* output = nullptr;
  std::size_t bytes = 0;
};

/// `batch` runs of `count` elements, `stride` elements apart.
struct SortJob {
  KeyType type{};
  SortColumn keys{};
  SortColumn values{};
  std::size_t count = 0;
  std::size_t batch = 1;
  std::size_t stride = 0;
  std::uint32_t end_bit = 0;
  /// `segments + 1` of them, the same for each run.
  const std::uint32_t* offsets = nullptr;
  std::size_t segments = 0;
  /// As in cuda::Work.
  double rival_microseconds = std::numeric_limits<double>::infinity();
};

Measurement sort(CubSort which, const SortJob& job);

}  // namespace bench::peers
