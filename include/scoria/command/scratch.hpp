#pragma once

#include <cstddef>
#include <memory>

#include <scoria/core/linkage.hpp>
#include <scoria/memory/span.hpp>

namespace scoria {
namespace detail {

struct ScratchBlock;
}  // namespace detail

/// Device memory for the commands that are recorded while this lives; later commands of the list reuse it. It starts
/// at a multiple of 256 bytes, and its contents are undefined on every run of the list.
class Scratch {
 public:
  Scratch() = default;
  Scratch(std::shared_ptr<detail::ScratchBlock> block, VkDeviceSize offset, VkDeviceSize bytes);
  Scratch(Scratch&&) noexcept = default;
  Scratch& operator=(Scratch&& other) noexcept;
  ~Scratch();

  [[nodiscard]] const Span<std::byte>& span() const noexcept { return span_; }

 private:
  std::shared_ptr<detail::ScratchBlock> block_;
  Span<std::byte> span_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/command/scratch.ipp>
#endif
