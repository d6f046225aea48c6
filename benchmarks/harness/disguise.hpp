#pragma once

#include <scoria/device/instance.hpp>

namespace bench {

/// The instance of `physical`, seen through functions that hide the make of its devices: their names, vendor, device
/// and driver IDs, and vendors' extensions. Type, UUID, limits and the number of compute units stay.
scoria::Instance disguised_instance(const scoria::PhysicalDevice& physical);

}  // namespace bench
