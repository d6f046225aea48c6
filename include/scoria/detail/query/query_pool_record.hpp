#pragma once

#include <scoria/detail/core/handle.hpp>
#include <scoria/detail/device/resource.hpp>

namespace scoria::detail {

/// Work in flight holds these, not the QueryPool.
struct QueryPoolRecord : Resource {
  Handle<VkQueryPool> pool;
};

}  // namespace scoria::detail
