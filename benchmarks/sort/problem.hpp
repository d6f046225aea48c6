#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sort/key_type.hpp"

namespace bench {

/// The bits of the key at an index, which goes on counting through the runs of a batch. Never -0 or a NaN.
using KeyAt = std::function<std::uint64_t(std::size_t)>;
/// The keys for runs of the given length.
using Distribution = std::function<KeyAt(std::size_t)>;
/// The offsets of the segments of the given number of keys, from 0 to that number.
using Cut = std::function<std::vector<std::uint32_t>(std::size_t)>;

/// How the keys of each segment are laid out.
enum class Arrangement {
  as_drawn,
  rising,
  falling,
  jittered,    ///< Rising, but shuffled within each 32 keys.
  stragglers,  ///< Rising, but one key in 100 is drawn anew.
};

/// What a case sorts.
struct Problem {
  std::string name{};
  KeyType type{};
  /// Whether each key has a u32 value, which is its index.
  bool has_values = false;
  std::size_t count = 0;
  Distribution keys{};
  Arrangement arrangement = Arrangement::as_drawn;
  /// Given to both sides. No key has a bit set from here up.
  std::optional<std::uint32_t> end_bit{};
  /// Segments are either rows, to whose length the count is rounded down, or cut by offsets.
  std::size_t row_length = 0;
  Cut cut{};
  /// Our side reads the count on the device and has spans of twice that length.
  bool indirect = false;

  [[nodiscard]] bool is_segmented() const { return row_length != 0 || cut; }
  [[nodiscard]] std::size_t capacity() const { return indirect ? 2 * count : count; }

  /// Without segments, those of a single one.
  [[nodiscard]] std::vector<std::uint32_t> offsets() const {
    if (cut) return cut(count);
    const std::size_t length = row_length != 0 ? row_length : count;
    std::vector<std::uint32_t> all(count / length + 1);
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<std::uint32_t>(i * length);
    return all;
  }
};

}  // namespace bench
