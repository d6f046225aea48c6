#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <scoria/detail/kernel/descriptors.hpp>
#include <scoria/detail/kernel/generated/count_groups.hpp>
#include <scoria/detail/kernel/push_constants.hpp>
#include <scoria/kernel/arguments.hpp>
#include <scoria/kernel/grid.hpp>

namespace scoria::detail {

struct GroupCounter {
  static constexpr std::string_view slot_name = "group counter";

  explicit GroupCounter(const DeviceState& device) : pipeline(device, spirv::count_groups, {.name = "count groups"}) {}

  Pipeline pipeline;
};

/// One dispatch: checks its arguments against the pipeline, then records it.
class Dispatch {
 public:
  Dispatch(Commands& cmd, const Pipeline& pipeline)
      : cmd_(cmd),
        pipeline_(pipeline),
        descriptors_(cmd, pipeline),
        push_(cmd.device().state().physical.instance_state(), pipeline) {}

  [[nodiscard]] Descriptors& descriptors() noexcept { return descriptors_; }
  [[nodiscard]] PushConstants& push_constants() noexcept { return push_; }

  /// Also declares the access.
  [[nodiscard]] VkDeviceAddress address_of(const BufferAccess& use) {
    cmd_.check_usable(pipeline_.name, use.range);
    // A shader may reach bytes through their whole word, which it then shares with the range beside.
    const VkDeviceSize first = use.range.offset / 4 * 4;
    const VkDeviceSize size = use.range.size == 0 ? 0 : round_up(use.range.offset + use.range.size, 4) - first;
    const Access access = size != use.range.size && use.access == Access::write ? Access::read_write : use.access;
    descriptors_.buffers.push_back({{use.range.owner, first, size}, access, use.stage});
    has_addresses_ = true;
    return use.range.address();
  }

  void end_arguments() {
    descriptors_.finish();
    push_.finish();
  }

  void run(const Threads& threads) {
    const auto& local = pipeline_.reflection.local_size;
    launch({divide_up(threads.counts[0], local[0]), divide_up(threads.counts[1], local[1]),
            divide_up(threads.counts[2], local[2])});
  }

  void run(const Groups& groups) { launch(groups.counts); }

  void run(const Indirect& indirect) {
    cmd_.check_usable(pipeline_.name, indirect.groups.bytes(), VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
    if (indirect.groups.size() != 3) refuse("Indirect needs 3 words, but ", indirect.groups.size(), " were given.");
    launch_indirect(indirect.groups.bytes());
  }

  void run(const IndirectThreads& threads) {
    cmd_.check_usable(pipeline_.name, threads.count.bytes());
    if (threads.count.size() != 1) refuse("IndirectThreads needs 1 word, but ", threads.count.size(), " were given.");
    const std::uint32_t local = pipeline_.reflection.local_size[0];
    const std::uint64_t most = std::min<std::uint64_t>(std::uint64_t{local} * group_limit(0), UINT32_MAX);
    if (threads.limit.value_or(0) > most) refuse_groups(divide_up<std::uint64_t>(threads.limit.value_or(0), local), 0);
    launch_counted(threads.count, local, static_cast<std::uint32_t>(threads.limit.value_or(most)), group_limit(0));
  }

  void run(const Elements& elements) {
    const auto& size = pipeline_.reflection.local_size;
    const std::uint32_t local = size[0] * size[1] * size[2];
    // What every device allows. Within it the index of a workgroup fits 32 bits.
    constexpr std::uint32_t longest_axis = 65535;
    const std::uint32_t columns = (std::min)(group_limit(0), longest_axis);
    const std::uint64_t most = std::uint64_t{local} * columns * (std::min)(group_limit(1), longest_axis);
    if (const auto& count = elements.device_count()) {
      cmd_.check_usable(pipeline_.name, count->bytes());
      if (count->size() != 1) refuse("Elements needs 1 word, but ", count->size(), " were given.");
      const auto limit = static_cast<std::uint32_t>(std::min<std::uint64_t>(elements.most(), most));
      if (limit != 0) launch_counted(*count, local, limit, columns);
      return;
    }
    if (elements.most() > most) {
      pipeline_.refuse(ErrorKind::unsupported, "its workgroups cover at most ", most, " Elements, not ",
                       elements.most(), ". Make them larger.");
    }
    const std::uint32_t groups = divide_up(elements.most(), local);
    const std::uint32_t rows = (std::max)(divide_up(groups, columns), 1U);
    launch({divide_up(groups, rows), rows, 1});
  }

 private:
  [[nodiscard]] const DeviceFunctions& vk() const noexcept { return cmd_.device().functions(); }
  [[nodiscard]] std::uint32_t group_limit(std::size_t axis) const noexcept {
    return cmd_.device().info().limits.maxComputeWorkGroupCount[axis];
  }

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    pipeline_.refuse(ErrorKind::invalid_argument, parts...);
  }

  [[noreturn]] void refuse_groups(std::uint64_t count, std::size_t axis) const {
    pipeline_.refuse(ErrorKind::unsupported, count, " workgroups on one axis were asked for, but the device allows ",
                     group_limit(axis), ". Spread them over more axes or dispatches.");
  }

  void launch(const std::array<std::uint32_t, 3>& n) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (n[axis] > group_limit(axis)) refuse_groups(n[axis], axis);
    }
    if (n[0] == 0 || n[1] == 0 || n[2] == 0) return;
    record([&](VkCommandBuffer buffer, Recording& list) {
      vk().vkCmdDispatch(buffer, n[0], n[1], n[2]);
      if (list.watcher) list.touches_all = touches_all(n);
    });
  }

  /// Nothing tells how far a shader reaches from an address.
  [[nodiscard]] bool touches_all(const std::array<std::uint32_t, 3>& groups) {
    const auto& local = pipeline_.reflection.local_size;
    const std::uint64_t layers = std::uint64_t{groups[2]} * local[0] * local[1] * local[2];
    return !has_addresses_ && descriptors_.is_covered_by(layers * groups[0] * groups[1]);
  }

  /// Enough workgroups of `local` threads for the count, in rows of at most `columns`.
  void launch_counted(const Span<const std::uint32_t>& count, std::uint32_t local, std::uint32_t limit,
                      std::uint32_t columns) {
    const Scratch groups = cmd_.scratch(sizeof(VkDispatchIndirectCommand));
    const Pipeline& counter = cmd_.device().state().slot<GroupCounter>().pipeline;
    Dispatch counting(cmd_, counter);
    Arguments(counting).take(writes(groups.span()), reads(count), local, limit, columns);
    counting.end_arguments();
    counting.launch({1, 1, 1});
    launch_indirect(groups.span().bytes());
  }

  void launch_indirect(const ByteRange& groups) {
    descriptors_.buffers.push_back({groups, Access::read, Stage::indirect});
    record([&](VkCommandBuffer buffer, Recording& /*list*/) {
      vk().vkCmdDispatchIndirect(buffer, groups.handle(), groups.offset);
    });
  }

  template <class Start>
  void record(Start start) {
    descriptors_.prepare();
    cmd_.declare(pipeline_.name, descriptors_.buffers, descriptors_.images, [&](VkCommandBuffer buffer) {
      Recording& list = cmd_.recording();
      if (list.bound.change_to(pipeline_.pipeline.get())) pipeline_.bind(vk(), buffer);
      pipeline_.push(vk(), buffer, push_.data());
      descriptors_.bind(buffer);
      start(buffer, list);
    });
  }

  Commands& cmd_;
  const Pipeline& pipeline_;
  Descriptors descriptors_;
  PushConstants push_;
  bool has_addresses_ = false;
};

}  // namespace scoria::detail
