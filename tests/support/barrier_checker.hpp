#pragma once

#include <scoria/core/vulkan.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace scoria::test {

/// Bytes of one allocation, so that resources which share memory conflict.
struct MemoryRange {
  std::uint64_t memory = 0;
  VkDeviceSize begin = 0;
  VkDeviceSize end = 0;
};

enum class Use { transfer_read, transfer_write, shader_read, shader_write, uniform_read, indirect_read, transition };

struct LoggedAccess {
  std::uint64_t resource = 0;
  MemoryRange range{};
  Use use = Use::transfer_read;
};

struct LoggedBarrier {
  VkAccessFlags source = 0;
  VkAccessFlags target = 0;
  /// Resource 0 makes it a global barrier.
  std::uint64_t resource = 0;
  MemoryRange range{};
  bool changes_layout = false;
};

/// A command that touches memory, or a pipeline barrier.
struct LoggedCommand {
  std::string name{};
  std::vector<LoggedAccess> accesses{};
  VkPipelineStageFlags source_stages = 0;
  VkPipelineStageFlags target_stages = 0;
  std::vector<LoggedBarrier> barriers{};
};

/// Follows the Vulkan specification's rules on execution and memory dependencies, and shares nothing with the
/// library's hazard tracking. It is told of commands in submission order. It does not see the host's own accesses.
class BarrierChecker {
 public:
  using QueueId = std::uint64_t;

  /// Everything that a queue had been given when a semaphore or fence was signalled.
  struct Signal {
    QueueId queue = 0;
    std::uint64_t serial = 0;
  };

  /// Returns a line for each earlier access that `command` conflicts with and is not ordered after.
  std::vector<std::string> execute(QueueId queue, const LoggedCommand& command);
  Signal signal(QueueId queue);
  void wait(QueueId queue, VkPipelineStageFlags stages, Signal signal);
  void host_wait(Signal signal);
  /// The name of a command that uses `resource` and that the host has not waited for, or null.
  [[nodiscard]] const std::string* pending_use(std::uint64_t resource) const;

 private:
  /// How far one queue is ordered after an access.
  struct Order {
    VkPipelineStageFlags stages = 0;
    unsigned visible_to = 0;
    std::uint64_t first_signal = UINT64_MAX;
  };

  struct Pending {
    std::string name;
    QueueId queue = 0;
    LoggedAccess access;
    bool available = false;
    std::map<QueueId, Order> order;
  };

  void access(QueueId queue, const LoggedCommand& command, std::vector<std::string>& hazards);
  void barrier(QueueId queue, const LoggedCommand& command, std::vector<std::string>& hazards);
  void split_at(const MemoryRange& range);
  void forget_within(const MemoryRange& range);

  std::vector<Pending> pending_;
  std::uint64_t serial_ = 0;
};

}  // namespace scoria::test
