#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <scoria/kernel/descriptors.hpp>
#include <scoria/kernel/generated/count_groups.hpp>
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
  Dispatch(Commands& cmd, const Pipeline& pipeline) : cmd_(cmd), pipeline_(pipeline), descriptors_(cmd, pipeline) {}

  [[nodiscard]] Descriptors& descriptors() noexcept { return descriptors_; }

  void push(std::span<const std::byte> bytes, std::size_t alignment) {
    pad(alignment);
    push_.append(bytes);
    last_push_bytes_ = bytes.size();
    last_push_alignment_ = alignment;
  }

  template <class T>
  void push(const T& value) {
    push(std::as_bytes(std::span(&value, 1)), alignof(T));
  }

  void push_address(const BufferAccess& use) {
    cmd_.check_usable(pipeline_.name, use.range);
    push(use.range.address());
    descriptors_.buffers.push_back(use);
  }

  void end_arguments() {
    descriptors_.check_complete();
    finish_push_constants();
  }

  void run(const Threads& threads) {
    const auto& local = pipeline_.reflection.local_size;
    launch({divide_up(threads.counts[0], local[0]), divide_up(threads.counts[1], local[1]),
            divide_up(threads.counts[2], local[2])});
  }

  void run(const Groups& groups) { launch(groups.counts); }

  void run(const Indirect& indirect) {
    if (indirect.groups.size() != 3) refuse("Indirect needs 3 words, but ", indirect.groups.size(), " were given.");
    cmd_.check_usable(pipeline_.name, indirect.groups.bytes(), VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
    launch_indirect(indirect.groups.bytes());
  }

  void run(const IndirectThreads& threads) {
    if (threads.count.size() != 1) refuse("IndirectThreads needs 1 word, but ", threads.count.size(), " were given.");
    cmd_.check_usable(pipeline_.name, threads.count.bytes());
    const std::uint32_t local = pipeline_.reflection.local_size[0];
    const std::uint64_t most = std::min<std::uint64_t>(std::uint64_t{local} * group_limit(0), UINT32_MAX);
    if (threads.limit.value_or(0) > most) refuse_groups(divide_up<std::uint64_t>(threads.limit.value_or(0), local), 0);
    const auto limit = static_cast<std::uint32_t>(threads.limit.value_or(most));
    const Scratch groups = cmd_.scratch(sizeof(VkDispatchIndirectCommand));
    const Pipeline& counter = cmd_.device().state().slot<GroupCounter>().pipeline;
    Dispatch counting(cmd_, counter);
    counting.push_address(writes(groups.span()));
    counting.push_address(reads(threads.count));
    counting.push(std::array{local, limit});
    counting.launch({1, 1, 1});
    launch_indirect(groups.span().bytes());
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

  void pad(std::size_t alignment) {
    while ((push_.size() & (alignment - 1)) != 0) push_.push_back({});
  }

  /// Only the padding at the end of a struct may reach past the shader's block.
  void finish_push_constants() {
    const std::size_t given = push_.size();
    const std::size_t needed = pipeline_.reflection.push_constant_bytes;
    pad(4);
    const std::size_t padding = last_push_bytes_ > last_push_alignment_ ? last_push_alignment_ - 1 : 0;
    if (push_.size() < needed || given > needed + padding) {
      refuse("its push constants take ", needed, " bytes, but ", given,
             " were given. Match the shader's types: a size_t or a double has 8 bytes.");
    }
  }

  void launch(const std::array<std::uint32_t, 3>& n) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (n[axis] > group_limit(axis)) refuse_groups(n[axis], axis);
    }
    if (n[0] == 0 || n[1] == 0 || n[2] == 0) return;
    record([&](VkCommandBuffer buffer) { vk().vkCmdDispatch(buffer, n[0], n[1], n[2]); });
  }

  void launch_indirect(const ByteRange& groups) {
    descriptors_.buffers.push_back({groups, Access::read, Stage::indirect});
    record([&](VkCommandBuffer buffer) { vk().vkCmdDispatchIndirect(buffer, groups.handle(), groups.offset); });
  }

  template <class Start>
  void record(Start start) {
    descriptors_.prepare();
    cmd_.declare(pipeline_.name, descriptors_.buffers, descriptors_.images, [&](VkCommandBuffer buffer) {
      if (cmd_.recording().bound.change_to(pipeline_.pipeline.get())) pipeline_.bind(vk(), buffer);
      pipeline_.push(vk(), buffer, push_.data());
      descriptors_.bind(buffer);
      start(buffer);
    });
  }

  Commands& cmd_;
  const Pipeline& pipeline_;
  Descriptors descriptors_;
  SmallVector<std::byte, 128> push_;
  std::size_t last_push_bytes_ = 0;
  std::size_t last_push_alignment_ = 1;
};

}  // namespace scoria::detail
