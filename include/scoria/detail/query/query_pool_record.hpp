#pragma once

#include <scoria/detail/core/handle.hpp>
#include <scoria/detail/device/resource.hpp>
#include <scoria/detail/device/state.hpp>

namespace scoria::detail {

/// Work in flight holds these, not the QueryPool.
struct QueryPoolRecord : Resource {
  Handle<VkQueryPool> pool;
};

/// For reading the queries of work that has finished. MoltenVK has their results only a little after the work's signal.
/// Unlike other drivers, it does not wait for a query that nothing writes.
[[nodiscard]] inline VkQueryResultFlags finished_query_flags(const DeviceState& device) noexcept {
  return device.is_moltenvk() ? VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT : VK_QUERY_RESULT_64_BIT;
}

}  // namespace scoria::detail
