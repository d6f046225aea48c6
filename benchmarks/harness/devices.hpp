#pragma once

#include <functional>
#include <memory>

#include <scoria/device/device.hpp>

#include "harness/mode.hpp"

namespace bench {

/// The devices of all modes, on one GPU. It must outlive them.
class Devices {
 public:
  /// Our own, which also chooses the GPU.
  [[nodiscard]] const scoria::Device& own() const { return own_; }

  /// Call it once for each mode, when that is first needed.
  [[nodiscard]] scoria::Device make(Mode mode);

 private:
  [[nodiscard]] scoria::Device make_host();
  [[nodiscard]] scoria::Device make_plain() const;

  scoria::Instance instance_;
  scoria::Device own_{instance_};
  std::unique_ptr<VkDevice_T, std::function<void(VkDevice)>> hosts_handle_;
};

}  // namespace bench
