#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include <scoria/kernel/kernel.hpp>

namespace scoria::detail {

/// The kernels of a dispatcher, each compiled when it is first asked for. Any number of threads may ask.
class KernelFamily {
 public:
  explicit KernelFamily(const Device& device) : device_(device) {}

  [[nodiscard]] const Device& device() const noexcept { return device_; }

  /// A module is known by its address, so `spirv` must outlive the family.
  const Kernel& get(std::span<const std::uint32_t> spirv, const KernelOptions& options) const {
    Key key{reinterpret_cast<std::uintptr_t>(spirv.data())};
    for (const SpecializationConstant& constant : options.constants)
      key.insert(key.end(), {constant.id, constant.bits});
    const std::lock_guard lock(mutex_);
    return kernels_.try_emplace(std::move(key), device_, spirv, options).first->second;
  }

 private:
  using Key = std::vector<std::uint64_t>;

  Device device_;
  mutable std::mutex mutex_;
  mutable std::map<Key, Kernel> kernels_;
};

}  // namespace scoria::detail
