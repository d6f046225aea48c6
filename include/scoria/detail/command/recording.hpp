#pragma once

#include <memory>
#include <mutex>
#include <utility>

#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/device/state.hpp>
#include <scoria/detail/memory/image_record.hpp>
#include <scoria/detail/pipeline/descriptors.hpp>

namespace scoria::detail {

/// A command buffer with a pool to itself, so that any thread may record it.
struct CommandBuffer {
  Handle<VkCommandPool> pool;
  VkCommandBuffer handle = VK_NULL_HANDLE;
  std::uint32_t family = 0;
  std::uint32_t resets = 0;
};

/// Keeps finished command buffers for reuse.
class CommandBufferStock {
 public:
  static constexpr std::string_view slot_name = "command buffers";

  explicit CommandBufferStock(const DeviceState& device) : device_(device) { spare_.reserve(most_kept); }

  [[nodiscard]] CommandBuffer take(std::uint32_t family) {
    if (CommandBuffer used = take_spare(family); used.pool) {
      VkCommandPoolResetFlags flags = 0;
      if (++used.resets % resets_per_release == 0) flags = VK_COMMAND_POOL_RESET_RELEASE_RESOURCES_BIT;
      check(device_.vk.vkResetCommandPool(device_.handle.get(), used.pool.get(), flags), "vkResetCommandPool");
      return used;
    }
    const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, family};
    CommandBuffer made{
        device_.create(device_.vk.vkCreateCommandPool, device_.vk.vkDestroyCommandPool, pool, "vkCreateCommandPool"),
        VK_NULL_HANDLE, family};
    const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, made.pool.get(),
                                           VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    check(device_.vk.vkAllocateCommandBuffers(device_.handle.get(), &info, &made.handle), "vkAllocateCommandBuffers");
    return made;
  }

  void give_back(CommandBuffer buffer) noexcept {
    const std::lock_guard lock(mutex_);
    if (spare_.size() < most_kept) spare_.push_back(std::move(buffer));
  }

 private:
  static constexpr std::size_t most_kept = 64;
  /// A pool keeps the memory of its longest list, and NVIDIA's driver walks through all of it at each reset. Giving it
  /// back every time would cost a short list 2.5 us.
  static constexpr std::uint32_t resets_per_release = 64;

  CommandBuffer take_spare(std::uint32_t family) {
    const std::lock_guard lock(mutex_);
    for (std::size_t i = spare_.size(); i-- > 0;) {
      if (spare_[i].family != family) continue;
      std::swap(spare_[i], spare_.back());
      CommandBuffer found = std::move(spare_.back());
      spare_.pop_back();
      return found;
    }
    return {};
  }

  const DeviceState& device_;
  std::mutex mutex_;
  Vector<CommandBuffer> spare_;
};

/// Follows a list past its recording, as a profiler must. It must not keep the device alive.
class ListWatcher {
 public:
  virtual ~ListWatcher() = default;

  virtual void end_recording() noexcept = 0;
  /// Submits a run of the list in the Queue's stead.
  virtual TimePoint submit(std::uint32_t queue, Submission work) = 0;
  /// The list will not run again.
  virtual void retire() noexcept = 0;
};

/// Tells when a command buffer is known to have a pipeline bound still.
class BoundPipeline {
 public:
  /// Others have the command buffer, and may bind at any time.
  void give_up() noexcept { trusted_ = false; }
  /// Any command may bind a pipeline without saying so.
  void begin_command() noexcept { previous_ = std::exchange(current_, VK_NULL_HANDLE); }
  /// Notes that the current command runs `pipeline`, and says whether it has to bind it.
  [[nodiscard]] bool change_to(VkPipeline pipeline) noexcept {
    current_ = pipeline;
    return !trusted_ || previous_ != pipeline;
  }

 private:
  VkPipeline previous_ = VK_NULL_HANDLE;
  VkPipeline current_ = VK_NULL_HANDLE;
  bool trusted_ = true;
};

/// All that a recorded list needs until it has run for the last time. It does not keep the device alive.
struct Recording {
  Recording() = default;
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording() {
    if (watcher) watcher->retire();
    // Resources first: once it is in stock, another thread may reset the command buffer that refers to them.
    retained.clear();
    fresh_images.clear();
    descriptors = {};
    if (stock != nullptr) stock->give_back(std::move(buffer));
  }

  CommandBuffer buffer;                 ///< Without a pool, it is the host's.
  CommandBufferStock* stock = nullptr;  ///< Where it came from.
  bool replayed = false;                ///< It is a CommandList's.
  /// The command being recorded sets this if it is known to touch all that it declares.
  bool touches_all = false;
  std::shared_ptr<ListWatcher> watcher;
  DescriptorArena descriptors;
  BoundPipeline bound;
  Vector<std::shared_ptr<const void>> retained;
  Vector<ResourceUse> uses;
  /// Those that had no layout yet when the list was recorded.
  Vector<std::shared_ptr<ImageRecord>> fresh_images;
};

[[nodiscard]] inline std::shared_ptr<Recording> begin_recording(DeviceState& device, std::uint32_t family,
                                                                VkCommandBufferUsageFlags usage) {
  auto& stock = device.slot<CommandBufferStock>();
  auto recording = std::make_shared<Recording>();
  recording->buffer = stock.take(family);
  recording->stock = &stock;
  recording->replayed = (usage & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT) != 0;
  const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr, usage, nullptr};
  check(device.vk.vkBeginCommandBuffer(recording->buffer.handle, &info), "vkBeginCommandBuffer");
  return recording;
}

}  // namespace scoria::detail
