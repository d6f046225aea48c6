#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>

#include <scoria/command/commands.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/memory/buffer_record.hpp>
#include <scoria/detail/memory/image_record.hpp>

namespace scoria::detail {

/// Notes what a list writes, so that each run of it can start from the same memory.
class WrittenMemory final : public Observer {
 public:
  void begin_command(Commands& /*cmd*/, const CommandInfo& command) override {
    for (const BufferAccess& use : command.accesses) {
      if (is_write(use.access) && use.range.size != 0) add(use.range);
    }
    for (const ImageAccess& use : command.images) note(use);
  }

  void save(Commands& cmd) {
    for (Range& range : ranges_) {
      range.saved = Buffer<std::byte>(cmd.device(), range.end - range.begin, {.name = "saved between passes"}).span();
      cmd.copy(range.span(), range.saved);
    }
  }

  void restore(Commands& cmd) const {
    for (const Range& range : ranges_) cmd.copy(range.saved, range.span());
  }

 private:
  struct Range {
    std::shared_ptr<const BufferOwner> owner;
    VkDeviceSize begin = 0;
    VkDeviceSize end = 0;
    Span<std::byte> saved = {};

    [[nodiscard]] Span<std::byte> span() const { return {owner, begin, static_cast<std::size_t>(end - begin)}; }
  };

  /// Joins the ranges that meet, so that no byte is saved twice.
  void add(const ByteRange& written) {
    Range joined{std::make_shared<const BufferOwner>(*written.owner), written.offset, written.offset + written.size};
    ranges_.erase_if([&](const Range& known) {
      if (known.owner->record != joined.owner->record || known.end < joined.begin || joined.end < known.begin)
        return false;
      joined.begin = (std::min)(joined.begin, known.begin);
      joined.end = (std::max)(joined.end, known.end);
      return true;
    });
    ranges_.push_back(std::move(joined));
  }

  /// Images are not saved. That is harmless unless a run reads what the run before it wrote.
  void note(const ImageAccess& use) {
    const ImageRecord* image = use.image->record().get();
    const auto is_among = [&](const Vector<const void*>& images) {
      return std::find(images.begin(), images.end(), image) != images.end();
    };
    if (image->scratch) return;
    if (use.access != Access::write && !is_among(read_images_)) read_images_.push_back(image);
    if (is_write(use.access) && is_among(read_images_)) {
      fail(ErrorKind::unsupported, "The work reads ", image->label(), " and then writes it, and only buffers are put ",
           "back between passes. Write to another image, or choose counters that fit in one pass.");
    }
  }

  Vector<Range> ranges_;
  Vector<const void*> read_images_;
};

}  // namespace scoria::detail
