#pragma once

#include <optional>
#include <span>
#include <string>

#include <scoria/detail/device/state.hpp>
#include <scoria/detail/pipeline/disk_cache.hpp>
#include <scoria/pipeline/kernel_options.hpp>

namespace scoria::detail {

/// The VkPipelineCache for compiling one kernel: the host's, or one that is kept in the device's cache directory, or
/// none. A file for each kernel lets processes add to the directory without merging.
class PipelineCache {
 public:
  PipelineCache(const DeviceState& device, std::span<const std::uint32_t> words, const KernelOptions& options)
      : device_(device), cache_(device.pipeline_cache) {
    if (cache_ || device.cache_directory.empty()) return;
    VkPhysicalDeviceProperties properties{};
    device.physical.functions().vkGetPhysicalDeviceProperties(device.physical.handle(), &properties);
    disk_ = {device.cache_directory, "pipeline " + driver_identity(properties)};
    key_ = key_of(words, options);
    loaded_ = disk_.load(key_).value_or("");
    const VkPipelineCacheCreateInfo info{VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, nullptr, 0, loaded_.size(),
                                         loaded_.data()};
    cache_ =
        device.create(device.vk.vkCreatePipelineCache, device.vk.vkDestroyPipelineCache, info, "vkCreatePipelineCache");
  }

  [[nodiscard]] VkPipelineCache handle() const noexcept { return cache_.get(); }

  /// Writes the file if compiling added to it.
  void save() const {
    if (!disk_.enabled()) return;
    std::size_t size = 0;
    const auto get = [&](void* data) {
      return check(device_.vk.vkGetPipelineCacheData(device_.handle.get(), handle(), &size, data),
                   "vkGetPipelineCacheData");
    };
    get(nullptr);
    if (size == loaded_.size()) return;
    std::string data(size, '\0');
    if (get(data.data()) == VK_SUCCESS) disk_.store(key_, std::string_view(data).substr(0, size));
  }

 private:
  /// The driver looks pipelines up by its own key, so two kernels with one hash would only share a file.
  static std::string key_of(std::span<const std::uint32_t> words, const KernelOptions& options) {
    std::string key = concat(checksum(as_text(words)), " ", options.entry_point, " ", options.subgroup_size,
                             options.full_subgroups ? " full " : " ", options.array_length);
    for (const SpecializationConstant& constant : options.constants)
      key += concat(" ", constant.id, "=", constant.bits);
    return key;
  }

  const DeviceState& device_;
  Handle<VkPipelineCache> cache_;
  DiskCache disk_;
  std::string key_;
  std::string loaded_;
};

}  // namespace scoria::detail
