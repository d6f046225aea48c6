#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/device/state.hpp>
#include <scoria/detail/query/query_pool_record.hpp>
#include <scoria/query/query_pool.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE Handle<VkQueryPool> create_query_pool(const DeviceState& device,
                                                           const VkQueryPoolCreateInfo& info) {
  if (info.queryCount > query_pool_limit) {
    fail(ErrorKind::invalid_argument, "A query pool of ", info.queryCount, " queries was asked for; the limit is ",
         query_pool_limit, ". Use several pools.");
  }
  auto pool = device.create(device.vk.vkCreateQueryPool, device.vk.vkDestroyQueryPool, info, "vkCreateQueryPool");
  if (device.features.contains(Feature::host_query_reset)) {
    device.vk.vkResetQueryPool(device.handle.get(), pool.get(), 0, info.queryCount);
  }
  return pool;
}

SCORIA_DETAIL_INLINE Handle<VkQueryPool> own_query_pool(const DeviceState& device, VkQueryPool pool) noexcept {
  return device.own(pool, device.vk.vkDestroyQueryPool);
}

SCORIA_DETAIL_INLINE std::shared_ptr<QueryPoolRecord> make_query_pool_record() { return new_shared<QueryPoolRecord>(); }

SCORIA_DETAIL_INLINE Handle<VkQueryPool>& pool_of(QueryPoolRecord& record) noexcept { return record.pool; }

SCORIA_DETAIL_INLINE bool is_written(DeviceState& device, const QueryPoolRecord& pool) {
  return device.scheduler.is_written(pool);
}

SCORIA_DETAIL_INLINE void wait_until_written(DeviceState& device, const QueryPoolRecord& pool, std::uint32_t index) {
  device.scheduler.wait_for_host(pool, false);
  if (const VkQueryResultFlags flags = finished_query_flags(device); (flags & VK_QUERY_RESULT_WAIT_BIT) != 0) {
    std::uint64_t numbers[32];
    static_cast<void>(read_query(device, pool.pool.get(), index, std::as_writable_bytes(std::span(numbers)), flags));
  }
}

}  // namespace scoria::detail
