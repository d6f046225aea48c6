#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <utility>

#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/kernel/kernel.hpp>

namespace scoria::detail {

/// The kernels of a dispatcher, each compiled when it is first asked for. Any number of threads may ask.
class KernelFamily {
 public:
  explicit KernelFamily(const Device& device) : device_(device) {}

  [[nodiscard]] const Device& device() const noexcept { return device_; }

  /// A module is known by its address, so `spirv` must outlive the family.
  const Kernel& get(std::span<const std::uint32_t> spirv, const KernelOptions& options) const {
    std::string key;
    const auto append = [&](std::uint64_t word) { key.append(reinterpret_cast<const char*>(&word), sizeof word); };
    append(reinterpret_cast<std::uintptr_t>(spirv.data()));
    for (const SpecializationConstant& constant : options.constants) {
      append(constant.id);
      append(constant.bits);
    }
    const std::lock_guard lock(mutex_);
    for (const Entry& entry : kernels_) {
      if (entry.key == key) return *entry.kernel;
    }
    return *kernels_.push_back({std::move(key), new_shared<const Kernel>(device_, spirv, options)}).kernel;
  }

 private:
  struct Entry {
    std::string key;
    std::shared_ptr<const Kernel> kernel;
  };

  Device device_;
  mutable std::mutex mutex_;
  mutable Vector<Entry> kernels_;
};

}  // namespace scoria::detail
