#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include <scoria/device/device.hpp>

#include "harness/mode.hpp"

namespace bench {

/// `own` as a GPU of unknown make. It shares the VkDevice and queues, because a Device chooses its queues by the make.
/// The two share no lock for those queues, so they must never be used at the same time.
[[nodiscard]] scoria::Device plain_device(const scoria::Device& own, const std::filesystem::path& cache_directory = {});

/// The devices of all modes, on one GPU. It must outlive them.
class Devices {
 public:
  /// Our own, which also chooses the GPU.
  [[nodiscard]] const scoria::Device& own() const { return own_; }

  /// Call it once for each mode, when that is first needed.
  [[nodiscard]] scoria::Device make(Mode mode);

 private:
  [[nodiscard]] scoria::Device make_host();

  scoria::Instance instance_;
  scoria::Device own_{instance_};
  std::unique_ptr<VkDevice_T, std::function<void(VkDevice)>> hosts_handle_;
};

}  // namespace bench
