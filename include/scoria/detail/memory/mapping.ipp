#pragma once

#include <cstddef>

#include <scoria/detail/memory/buffer_record.hpp>
#include <scoria/memory/mapping.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE std::byte* map_bytes(const ByteRange& range, bool writes) {
  check_not_moved_from("map", range);
  if (range.size == 0) return nullptr;
  const BufferRecord& record = *range.owner->record;
  if (record.mapped() == nullptr) {
    fail(ErrorKind::invalid_argument, "map: ", record.label(),
         " is not mapped. Create it with Memory::upload or Memory::readback, or go through a Queue.");
  }
  record.device->scheduler.wait_for_host(record, writes);
  record.invalidate(range.offset, range.size);
  return record.mapped() + range.offset;
}

SCORIA_DETAIL_INLINE void flush_bytes(const ByteRange& range) { range.owner->record->flush(range.offset, range.size); }

}  // namespace scoria::detail
