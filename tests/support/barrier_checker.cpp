#include "support/barrier_checker.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace scoria::test {
namespace {

constexpr VkPipelineStageFlags transfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
constexpr VkPipelineStageFlags indirect = VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
constexpr VkPipelineStageFlags top = VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT;
constexpr VkPipelineStageFlags bottom = VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT;
constexpr VkPipelineStageFlags every_stage = ~VkPipelineStageFlags{VK_PIPELINE_STAGE_HOST_BIT};

struct UseTraits {
  const char* name;
  VkPipelineStageFlags stage;
  VkAccessFlags access;
  bool writes;
};

constexpr std::array<UseTraits, 7> uses{{
    {"transfer read", transfer, VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_MEMORY_READ_BIT, false},
    {"transfer write", transfer, VK_ACCESS_TRANSFER_WRITE_BIT | VK_ACCESS_MEMORY_WRITE_BIT, true},
    {"shader read", compute, VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_MEMORY_READ_BIT, false},
    {"shader write", compute, VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_MEMORY_WRITE_BIT, true},
    {"uniform read", compute, VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_MEMORY_READ_BIT, false},
    {"indirect read", indirect, VK_ACCESS_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_MEMORY_READ_BIT, false},
    {"layout transition", 0, 0, true},
}};

const UseTraits& traits(Use use) { return uses[static_cast<std::size_t>(use)]; }
unsigned bit(Use use) { return 1U << static_cast<unsigned>(use); }

VkPipelineStageFlags named(VkPipelineStageFlags stages) {
  return (stages & VK_PIPELINE_STAGE_ALL_COMMANDS_BIT) != 0 ? every_stage : stages;
}

VkPipelineStageFlags with_earlier(VkPipelineStageFlags stages) {
  if ((stages & bottom) != 0) return every_stage;
  return named(stages) | ((stages & compute) != 0 ? indirect : 0);
}

VkPipelineStageFlags with_later(VkPipelineStageFlags stages) {
  if ((stages & top) != 0) return every_stage;
  return named(stages) | ((stages & indirect) != 0 ? compute : 0);
}

/// Access scopes hold only the stages that are named, not the earlier or later ones.
unsigned uses_in_scope(VkPipelineStageFlags stages, VkAccessFlags access) {
  unsigned result = 0;
  for (std::size_t i = 0; i < uses.size(); ++i) {
    if ((uses[i].stage & named(stages)) != 0 && (uses[i].access & access) != 0) result |= 1U << i;
  }
  return result;
}

bool overlap(const MemoryRange& a, const MemoryRange& b) {
  return a.memory == b.memory && a.begin < b.end && b.begin < a.end;
}

bool covers(const LoggedBarrier& barrier, const MemoryRange& range) {
  return barrier.resource == 0 || overlap(barrier.range, range);
}

std::string describe(const std::string& name, const LoggedAccess& access, BarrierChecker::QueueId queue) {
  return std::string(traits(access.use).name) + " by \"" + name + "\" of bytes " + std::to_string(access.range.begin) +
         " to " + std::to_string(access.range.end) + " on queue " + std::to_string(queue);
}

}  // namespace

std::vector<std::string> BarrierChecker::execute(QueueId queue, const LoggedCommand& command) {
  std::vector<std::string> hazards;
  if (command.accesses.empty()) {
    barrier(queue, command, hazards);
  } else {
    access(queue, command, hazards);
  }
  return hazards;
}

void BarrierChecker::access(QueueId queue, const LoggedCommand& command, std::vector<std::string>& hazards) {
  for (const LoggedAccess& now : command.accesses) {
    const UseTraits& use = traits(now.use);
    for (Pending& before : pending_) {
      const bool wrote = traits(before.access.use).writes;
      if (!overlap(before.access.range, now.range) || !(wrote || use.writes)) continue;
      const Order& order = before.order[queue];
      const bool executes_after = (order.stages & use.stage) != 0;
      const bool memory_ready = !wrote || (use.writes ? before.available : (order.visible_to & bit(now.use)) != 0);
      if (executes_after && memory_ready) continue;
      hazards.push_back("Hazard: " + describe(command.name, now, queue) + " is not ordered after " +
                        describe(before.name, before.access, before.queue));
    }
  }
  // Whatever is ordered after a write is ordered after all that the write had to follow.
  for (const LoggedAccess& now : command.accesses) {
    if (traits(now.use).writes) forget_within(now.range);
  }
  for (const LoggedAccess& now : command.accesses) pending_.push_back({command.name, queue, now, false, {}});
}

void BarrierChecker::barrier(QueueId queue, const LoggedCommand& command, std::vector<std::string>& hazards) {
  for (const LoggedBarrier& barrier : command.barriers) split_at(barrier.range);
  const VkPipelineStageFlags first_scope = with_earlier(command.source_stages);
  const VkPipelineStageFlags second_scope = with_later(command.target_stages);

  for (Pending& before : pending_) {
    Order& order = before.order[queue];
    const UseTraits& use = traits(before.access.use);
    const bool direct = before.queue == queue && (use.stage & first_scope) != 0;
    const bool ordered = direct || (order.stages & first_scope) != 0;
    if (ordered) order.stages |= second_scope;
    for (const LoggedBarrier& barrier : command.barriers) {
      if (!covers(barrier, before.access.range)) continue;
      if (direct && (uses_in_scope(command.source_stages, barrier.source) & bit(before.access.use)) != 0) {
        before.available = true;
      }
      if (ordered && before.available) order.visible_to |= uses_in_scope(command.target_stages, barrier.target);
    }
    for (const LoggedBarrier& barrier : command.barriers) {
      if (!barrier.changes_layout || !covers(barrier, before.access.range)) continue;
      if (ordered && (before.available || !use.writes)) continue;
      hazards.push_back("Hazard: a layout transition is not ordered after " +
                        describe(before.name, before.access, before.queue));
    }
  }

  for (const LoggedBarrier& barrier : command.barriers) {
    if (!barrier.changes_layout) continue;
    forget_within(barrier.range);
    Pending transition{command.name, queue, {barrier.resource, barrier.range, Use::transition}, true, {}};
    transition.order[queue] = {second_scope, uses_in_scope(command.target_stages, barrier.target), UINT64_MAX};
    pending_.push_back(std::move(transition));
  }
}

BarrierChecker::Signal BarrierChecker::signal(QueueId queue) {
  ++serial_;
  for (Pending& before : pending_) {
    Order& order = before.order[queue];
    if (before.queue == queue || order.stages != 0) order.first_signal = std::min(order.first_signal, serial_);
  }
  return {queue, serial_};
}

void BarrierChecker::wait(QueueId queue, VkPipelineStageFlags stages, Signal signal) {
  for (Pending& before : pending_) {
    if (before.order[signal.queue].first_signal > signal.serial) continue;
    before.available = true;
    before.order[queue].stages |= with_later(stages);
    before.order[queue].visible_to |= uses_in_scope(stages, ~VkAccessFlags{0});
  }
}

void BarrierChecker::host_wait(Signal signal) {
  std::erase_if(pending_, [&](const Pending& before) {
    const auto order = before.order.find(signal.queue);
    return order != before.order.end() && order->second.first_signal <= signal.serial;
  });
}

const std::string* BarrierChecker::pending_use(std::uint64_t resource) const {
  for (const Pending& before : pending_) {
    if (before.access.resource == resource) return &before.name;
  }
  return nullptr;
}

/// Afterwards each pending access lies wholly inside `range` or wholly outside.
void BarrierChecker::split_at(const MemoryRange& range) {
  for (const VkDeviceSize edge : {range.begin, range.end}) {
    for (std::size_t i = 0, count = pending_.size(); i < count; ++i) {
      MemoryRange& old = pending_[i].access.range;
      if (old.memory != range.memory || edge <= old.begin || edge >= old.end) continue;
      Pending rest = pending_[i];
      rest.access.range.begin = old.end = edge;
      pending_.push_back(std::move(rest));
    }
  }
}

void BarrierChecker::forget_within(const MemoryRange& range) {
  split_at(range);
  std::erase_if(pending_, [&](const Pending& before) { return overlap(before.access.range, range); });
}

}  // namespace scoria::test
