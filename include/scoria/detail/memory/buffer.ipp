#pragma once

#include <cstddef>
#include <memory>

#include <scoria/detail/memory/buffer_record.hpp>
#include <scoria/memory/buffer.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE std::shared_ptr<const BufferOwner> make_buffer(const Device& device, VkDeviceSize bytes,
                                                                    const BufferOptions& options) {
  return std::make_shared<const BufferOwner>(BufferOwner{device, create_buffer(device.state(), bytes, options)});
}

SCORIA_DETAIL_INLINE std::shared_ptr<const BufferOwner> wrap_buffer(const Device& device, VkBuffer buffer,
                                                                    VkDeviceSize bytes, std::size_t alignment,
                                                                    const HostBuffer& host, bool owned) {
  if (host.offset % alignment != 0) {
    fail(ErrorKind::invalid_argument, "The offset ", host.offset,
         " into the host's buffer is no multiple of the elements' alignment, ", alignment, ".");
  }
  return std::make_shared<const BufferOwner>(
      BufferOwner{device, host_buffer(device.state(), buffer, bytes, host, owned)});
}

}  // namespace scoria::detail
