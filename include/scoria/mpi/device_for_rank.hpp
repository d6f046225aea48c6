#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include <scoria/detail/core/names.hpp>
#include <scoria/detail/device/selection.hpp>
#include <scoria/detail/mpi/communicator.hpp>
#include <scoria/device/device.hpp>
#include <scoria/device/instance.hpp>

namespace scoria {

/// Deals out a node's devices to its ranks in turn: those that fit `options` and are of the type that a Device would
/// choose. It also enables VK_EXT_external_memory_host if there is that, which saves exchanges two copies. Collective.
[[nodiscard]] inline Device device_for_rank(const Instance& instance, MPI_Comm comm,
                                            const DeviceOptions& options = {}) {
  const detail::mpi::Communicator ranks("device_for_rank", comm);
  const std::size_t turn = ranks.rank_on_node();
  std::optional<Device> device;
  ranks.together([&] {
    const std::vector<PhysicalDevice> all = instance.physical_devices();
    const DeviceType type = detail::select_device(all, options).info().type;
    const detail::DeviceFilter filter = detail::device_filter(options, all.size());
    std::vector<PhysicalDevice> fitting;
    for (std::size_t i = 0; i < all.size(); ++i) {
      const DeviceInfo& info = all[i].info();
      if (info.type == type && filter.accepts(i, info) && detail::shortcomings(info, options).empty()) {
        fitting.push_back(all[i]);
      }
    }
    // Vulkan does not promise two processes the same order.
    std::stable_sort(fitting.begin(), fitting.end(),
                     [](const PhysicalDevice& a, const PhysicalDevice& b) { return a.info().uuid < b.info().uuid; });
    DeviceOptions importing = options;
    detail::add_once(importing.optional_extensions, VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME);
    device.emplace(fitting[turn % fitting.size()], importing);
  });
  return device.value();
}

}  // namespace scoria
