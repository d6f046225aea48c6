// Outputs of which a kernel may store 1 or 2 bytes, by atomics on whole words: see shaders/units.glsl.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#include <scoria/detail/core/size.hpp>
#include <scoria/kernel/arguments.hpp>

namespace scoria::detail {

/// The access covers those words, which orders it against commands on the bytes beside the span.
struct WholeWords {
  explicit WholeWords(const ByteRange& range) noexcept
      : lead(static_cast<std::uint32_t>(range.offset % 4)),
        access{{range.owner, range.offset - lead, round_up<VkDeviceSize>(lead + range.size, 4)}, Access::read_write} {}

  /// The bytes of the first word that lie before the span.
  std::uint32_t lead;
  BufferAccess access;
};

/// The same for a kernel that is given the spans' own addresses: further accesses, for those that start or end inside a
/// word.
class RaggedOutputs {
 public:
  RaggedOutputs(std::initializer_list<ByteRange> outputs = {}) {
    for (const ByteRange& output : outputs) add(output);
  }

  void add(const ByteRange& output) {
    if (output.size != 0 && (output.offset | output.size) % 4 != 0) accesses_.push_back(WholeWords(output).access);
  }

  [[nodiscard]] Reached reached() const noexcept { return {accesses_}; }

 private:
  std::vector<BufferAccess> accesses_;
};

}  // namespace scoria::detail
