#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include <scoria/command/queue.hpp>
#include <scoria/detail/command/image_commands.hpp>
#include <scoria/detail/command/staging.hpp>
#include <scoria/detail/command/usable.hpp>
#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/core/vector.hpp>

namespace scoria {

namespace detail {

[[nodiscard]] inline ByteRange part_of(const ByteRange& range, std::size_t at, std::size_t bytes) noexcept {
  return {range.owner, range.offset + at, bytes};
}

inline void copy_staged(Commands& cmd, const Buffer<std::byte>& from, const ByteRange& to) {
  copy_bytes(cmd, from.bytes(), to);
}
inline void copy_staged(Commands& cmd, const ByteRange& from, const Buffer<std::byte>& to) {
  copy_bytes(cmd, from, to.bytes());
}
inline void copy_staged(Commands& cmd, const Buffer<std::byte>& from, const ImageRegion& to) { cmd.copy(from, to); }
inline void copy_staged(Commands& cmd, const ImageRegion& from, const Buffer<std::byte>& to) { cmd.copy(from, to); }

template <class To>
Event send(const Queue& queue, std::span<const std::byte> from, const To& to, CopyTeam& team) {
  if (from.empty()) return {};
  const Buffer<std::byte> staged = stage_upload(queue.device(), from, team);
  return queue.submit([&](Commands& cmd) { copy_staged(cmd, staged, to); });
}

/// Hands each chunk to `consume(offset, bytes)` while the device fills the next ones.
template <class Consume>
void download_chunks(const Queue& queue, const ByteRange& from, Consume consume) {
  const auto total = static_cast<std::size_t>(from.size);
  const std::size_t step = chunk_bytes(total);
  const std::size_t count = divide_up(total, step);
  const std::size_t depth = TransferTuning::depth;
  const auto length = [&](std::size_t chunk) { return (std::min)(step, total - chunk * step); };
  Vector<Buffer<std::byte>> ring;
  for (std::size_t done = 0, asked = 0; done < count; ++done) {
    for (; asked < (std::min)(count, done + depth); ++asked) {
      if (asked < depth) ring.push_back(stage_download(queue.device(), length(asked)));
      queue.submit([&](Commands& cmd) {
        copy_bytes(cmd, part_of(from, asked * step, length(asked)),
                   part_of(ring[asked % depth].bytes(), 0, length(asked)));
      });
    }
    const BufferRecord& staged = *ring[done % depth].bytes().owner->record;
    queue.device().state().scheduler.wait_for_host(staged, false);
    staged.invalidate(0, length(done));
    consume(done * step, std::span<const std::byte>(staged.mapped(), length(done)));
  }
}

}  // namespace detail

template <class To>
void Queue::send_throttled(std::span<const std::byte> from, const To& to, detail::CopyTeam& team) const {
  auto& throttle = device_.state().slot<detail::UploadThrottle>();
  throttle.make_room(from.size());
  throttle.add(detail::send(*this, from, to, team).point_, from.size());
}

template <class From>
Event Queue::fetch(const From& from, std::span<std::byte> to) const {
  if (to.empty()) return {};
  const Buffer<std::byte> staged = detail::stage_download(device_, to.size());
  auto delivery = detail::new_shared<detail::Delivery>(staged.bytes().owner->record, to);
  Event event = submit([&](Commands& cmd) {
    detail::copy_staged(cmd, from, staged);
    cmd.retain(detail::new_shared<detail::Delivery::Trigger>(delivery));
  });
  event.delivery_ = std::move(delivery);
  return event;
}

SCORIA_DETAIL_INLINE void Queue::check_range(std::string_view call, const ByteRange& range, Access access) const {
  if (range.size == 0) return detail::check_not_moved_from(call, range);
  detail::check_range(call, range,
                      access == Access::write ? VK_BUFFER_USAGE_TRANSFER_DST_BIT : VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
                      &device_.state(), family());
}

SCORIA_DETAIL_INLINE void Queue::check_region(std::string_view call, const ImageRegion& region, Access access) const {
  if (region.size() == 0) return;
  const detail::ImageRecord& image = *region.view().record();
  detail::check_home(call, image, &device_.state(), family());
  if (image.scratch) detail::fail_foreign_scratch(call, image);
  detail::check_usage(call, image,
                      access == Access::write ? VK_IMAGE_USAGE_TRANSFER_DST_BIT : VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
  if (!timeline().computes) detail::check_granularity(call, region, device_.info().queue_families[family()]);
}

SCORIA_DETAIL_INLINE void Queue::upload_bytes(std::span<const std::byte> from, const ByteRange& to) const {
  detail::CopyTeam team(from.size());
  const std::size_t step = detail::chunk_bytes(from.size());
  for (std::size_t at = 0; at < from.size(); at += step) {
    const std::size_t bytes = (std::min)(step, from.size() - at);
    send_throttled(from.subspan(at, bytes), detail::part_of(to, at, bytes), team);
  }
}

SCORIA_DETAIL_INLINE void Queue::upload_texels(const detail::HostBytes<const std::byte>& from,
                                               const ImageRegion& to) const {
  check_region("upload", to, Access::write);
  detail::check_texels("upload", to, from.bytes.size(), from.element_bytes);
  detail::CopyTeam team(from.bytes.size());
  send_throttled(from.bytes, to, team);
}

SCORIA_DETAIL_INLINE void Queue::download_bytes(const ByteRange& from, std::span<std::byte> to) const {
  detail::CopyTeam team(to.size());
  detail::download_chunks(*this, from, [&](std::size_t at, std::span<const std::byte> chunk) {
    team.copy(to.data() + at, chunk.data(), chunk.size());
  });
}

SCORIA_DETAIL_INLINE void Queue::download_texels(const ImageRegion& from,
                                                 const detail::HostBytes<std::byte>& to) const {
  const Event done = fetch_texels("download", from, to);
  try {
    done.wait();
  } catch (...) {
    // The caller's range is not borrowed beyond this call.
    if (done.delivery_) done.delivery_->cancel();
    throw;
  }
}

SCORIA_DETAIL_INLINE Event Queue::send_bytes(std::span<const std::byte> from, const ByteRange& to) const {
  detail::CopyTeam team(from.size());
  return detail::send(*this, from, to, team);
}

SCORIA_DETAIL_INLINE Event Queue::send_texels(const detail::HostBytes<const std::byte>& from,
                                              const ImageRegion& to) const {
  check_region("upload_async", to, Access::write);
  detail::check_texels("upload_async", to, from.bytes.size(), from.element_bytes);
  detail::CopyTeam team(from.bytes.size());
  return detail::send(*this, from.bytes, to, team);
}

SCORIA_DETAIL_INLINE Event Queue::fetch_bytes(const ByteRange& from, std::span<std::byte> to) const {
  return fetch(from, to);
}

SCORIA_DETAIL_INLINE Event Queue::fetch_texels(std::string_view what, const ImageRegion& from,
                                               const detail::HostBytes<std::byte>& to) const {
  check_region(what, from, Access::read);
  detail::check_texels(what, from, to.bytes.size(), to.element_bytes);
  return fetch(from, to.bytes);
}

SCORIA_DETAIL_INLINE void Queue::copy_bytes_from(const Queue& source, const ByteRange& from,
                                                 const ByteRange& to) const {
  if (source.device_ == device_) {
    if (from.overlaps(to))
      detail::fail(ErrorKind::invalid_argument, "copy_from: the ranges overlap. Copy through another buffer.");
    return submit([&](Commands& cmd) { detail::copy_bytes(cmd, from, to); }).wait();
  }
  detail::CopyTeam team(static_cast<std::size_t>(to.size));
  detail::download_chunks(source, from, [&](std::size_t at, std::span<const std::byte> chunk) {
    send_throttled(chunk, detail::part_of(to, at, chunk.size()), team);
  });
}

}  // namespace scoria
