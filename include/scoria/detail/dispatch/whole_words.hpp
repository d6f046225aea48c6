// Outputs of which a kernel may store 1 or 2 bytes, by atomics on whole words: see shaders/units.glsl.
#pragma once

#include <cstdint>

#include <scoria/detail/core/size.hpp>
#include <scoria/kernel/arguments.hpp>

namespace scoria::detail {

/// For a kernel that addresses the span from the start of its first word.
struct WholeWords {
  explicit WholeWords(const ByteRange& range) noexcept
      : lead(static_cast<std::uint32_t>(range.offset % 4)),
        access{{range.owner, range.offset - lead, round_up<VkDeviceSize>(lead + range.size, 4)}, Access::read_write} {}

  /// The bytes of the first word that lie before the span.
  std::uint32_t lead;
  BufferAccess access;
};

}  // namespace scoria::detail
