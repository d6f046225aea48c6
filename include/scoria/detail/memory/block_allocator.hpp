#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>
#include <optional>
#include <utility>

#include <scoria/detail/core/size.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/device/state.hpp>
#include <scoria/detail/memory/free_list.hpp>
#include <scoria/detail/memory/needed_properties.hpp>
#include <scoria/memory/statistics.hpp>

namespace scoria::detail {

/// The memory types that can serve `request`, best first.
[[nodiscard]] inline Vector<std::uint32_t> rank_memory_types(const DeviceInfo& device,
                                                             const AllocationRequest& request) {
  const VkPhysicalDeviceMemoryProperties& memory = device.memory;
  constexpr VkMemoryPropertyFlags understood =
      VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT |
      VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  const auto score = [&](std::uint32_t type) {
    const auto has = [&](VkMemoryPropertyFlags flag) {
      return (memory.memoryTypes[type].propertyFlags & flag) != 0 ? 1 : 0;
    };
    const int local = has(VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    const int cached = has(VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    // A GPU reads the host's cached memory through the CPU's caches, which is slower.
    if (request.memory == Memory::device) return local != 0 ? 2 - has(VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) : -cached;
    return (request.memory == Memory::readback ? 8 : 1) * cached - 4 * local +
           2 * has(VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  };
  const VkMemoryPropertyFlags needed = needed_properties(request.memory, device.type == DeviceType::integrated_gpu);
  Vector<std::uint32_t> types;
  for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    const VkMemoryPropertyFlags flags = memory.memoryTypes[type].propertyFlags;
    if ((request.requirements.memoryTypeBits >> type & 1U) != 0 && (flags & needed) == needed &&
        (flags & ~understood) == 0) {
      types.push_back(type);
      for (std::size_t i = types.size() - 1; i > 0 && score(types[i - 1]) < score(type); --i)
        std::swap(types[i - 1], types[i]);
    }
  }
  return types;
}

/// Cuts resources from large blocks of device memory. A bounded amount of empty blocks is kept for reuse, until they
/// are trimmed or a request fits none of them.
class BlockAllocator final : public Allocator {
 public:
  explicit BlockAllocator(const DeviceState& device) noexcept : device_(device) {
    const VkPhysicalDeviceMemoryProperties& memory = device.info().memory;
    for (std::uint32_t heap = 0; heap < memory.memoryHeapCount; ++heap) room_[heap] = memory.memoryHeaps[heap].size;
  }

  [[nodiscard]] Allocation allocate(const AllocationRequest& request) override {
    const std::lock_guard lock(mutex_);
    const Vector<std::uint32_t> types = rank_memory_types(device_.info(), request);
    if (types.empty()) fail(ErrorKind::unsupported, "The device has no memory type for this resource and use.");
    // Every type of device memory is fast, and asking a full heap again would cost the other heaps' empty blocks.
    for (std::size_t i = 0; request.memory == Memory::device && i < types.size(); ++i) {
      if (const std::optional<Allocation> found = cut_from_blocks(piece_for(types[i], request))) return *found;
    }
    for (std::size_t i = 0;; ++i) {
      try {
        return allocate_piece(piece_for(types[i], request));
      } catch (const Error& error) {
        if (error.kind() != ErrorKind::out_of_memory || i + 1 == types.size()) throw;
      }
    }
  }

  void free(const Allocation& allocation) noexcept override {
    const std::lock_guard lock(mutex_);
    Block& block = *static_cast<Block*>(allocation.token);
    block.space.give_back(allocation.offset, allocation.size);
    --allocations_;
    if (block.space.used() == 0) keep_empty(block);
  }

  void trim() {
    const std::lock_guard lock(mutex_);
    blocks_.remove_if([](const Block& block) { return block.space.used() == 0; });
  }

  [[nodiscard]] MemoryStatistics statistics() const {
    const std::lock_guard lock(mutex_);
    MemoryStatistics total{.allocations = allocations_, .blocks = blocks_.size()};
    for (const Block& block : blocks_) {
      total.used_bytes += block.space.used();
      total.reserved_bytes += block.space.size();
    }
    return total;
  }

  [[nodiscard]] VkDeviceSize reserved_in(std::uint32_t heap) const {
    const std::lock_guard lock(mutex_);
    return bytes_in(heap);
  }

 private:
  struct Kind {
    std::uint32_t type;
    bool image;
    bool mapped;
    friend bool operator==(const Kind&, const Kind&) = default;
  };

  struct Piece {
    Kind kind;
    VkDeviceSize bytes;
    VkDeviceSize alignment;
  };

  struct Block {
    Kind kind;
    Handle<VkDeviceMemory> memory;
    std::byte* mapped;
    FreeList space;
    std::uint64_t emptied = 0;  ///< Counts up with each block that becomes empty.
  };

  static constexpr VkDeviceSize smallest_block = VkDeviceSize{4} << 20U;
  static constexpr VkDeviceSize largest_shared_block = VkDeviceSize{64} << 20U;
  static constexpr VkDeviceSize most_kept_of_host = VkDeviceSize{1} << 30U;

  [[nodiscard]] std::uint32_t heap_of(Kind kind) const noexcept {
    return device_.info().memory.memoryTypes[kind.type].heapIndex;
  }

  [[nodiscard]] VkDeviceSize bytes_in(std::uint32_t heap) const noexcept {
    VkDeviceSize bytes = 0;
    for (const Block& block : blocks_) bytes += heap_of(block.kind) == heap ? block.space.size() : 0;
    return bytes;
  }

  /// The host's memory is also what the driver compiles in, and what the rest of the program runs in.
  [[nodiscard]] VkDeviceSize most_kept(std::uint32_t heap) const noexcept {
    const DeviceInfo& about = device_.info();
    const bool hosts = about.type != DeviceType::discrete_gpu ||
                       (about.memory.memoryHeaps[heap].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) == 0;
    return hosts ? (std::min)(room_[heap] / 4, most_kept_of_host) : room_[heap] / 4;
  }

  /// Frees the blocks that have been empty longest, until the heap's empty ones are within their bound.
  void keep_empty(Block& emptied) noexcept {
    const std::uint32_t heap = heap_of(emptied.kind);
    const VkDeviceSize most = most_kept(heap);
    emptied.emptied = emptied.space.size() <= most ? ++emptyings_ : 0;
    for (;;) {
      VkDeviceSize kept = 0;
      auto oldest = blocks_.end();
      for (auto block = blocks_.begin(); block != blocks_.end(); ++block) {
        if (block->space.used() != 0 || heap_of(block->kind) != heap) continue;
        kept += block->space.size();
        if (oldest == blocks_.end() || block->emptied < oldest->emptied) oldest = block;
      }
      if (kept <= most) return;
      blocks_.erase(oldest);
    }
  }

  [[nodiscard]] VkMemoryPropertyFlags properties_of(Kind kind) const noexcept {
    return device_.info().memory.memoryTypes[kind.type].propertyFlags;
  }

  [[nodiscard]] Piece piece_for(std::uint32_t type, const AllocationRequest& request) const {
    const Kind kind{type, request.image, request.memory != Memory::device};
    const bool needs_flush = kind.mapped && (properties_of(kind) & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) == 0;
    // 256 bytes: whole cache lines, and any offset alignment that Vulkan can ask for.
    const auto unit = (std::max<VkDeviceSize>)(needs_flush ? device_.info().limits.nonCoherentAtomSize : 1, 256);
    return {kind, round_up(request.requirements.size, unit), (std::max)(request.requirements.alignment, unit)};
  }

  Allocation cut(Block& block, VkDeviceSize offset, VkDeviceSize bytes) noexcept {
    ++allocations_;
    std::byte* mapped = block.kind.mapped ? block.mapped + offset : nullptr;
    return {block.memory.get(), offset, bytes, mapped, properties_of(block.kind), &block};
  }

  std::optional<Allocation> cut_from_blocks(const Piece& piece) {
    for (Block& block : blocks_) {
      // A small resource must not pin a block that was made for a large one.
      const bool too_large = block.space.size() > largest_shared_block && block.space.size() / 8 > piece.bytes;
      if (block.kind != piece.kind || too_large) continue;
      if (const auto offset = block.space.take(piece.bytes, piece.alignment)) return cut(block, *offset, piece.bytes);
    }
    return std::nullopt;
  }

  Allocation allocate_piece(const Piece& piece) {
    if (const std::optional<Allocation> found = cut_from_blocks(piece)) return *found;
    Block& block = grow(piece.kind, piece.bytes);
    return cut(block, block.space.take(piece.bytes, piece.alignment).value(), piece.bytes);
  }

  /// Blocks double with what is in use, so that small programs stay small and large ones make few allocations.
  Block& grow(Kind kind, VkDeviceSize bytes) {
    VkDeviceSize reserved = 0;
    blocks_.remove_if([&](const Block& block) {
      return block.kind == kind && block.space.used() == 0 && block.space.size() < bytes;
    });
    for (const Block& block : blocks_) reserved += block.kind == kind ? block.space.size() : 0;
    try {
      return add_block(kind,
                       (std::max)(bytes, std::clamp(std::bit_floor(reserved), smallest_block, largest_shared_block)));
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::out_of_memory) throw;
    }
    blocks_.remove_if([](const Block& block) { return block.space.used() == 0; });
    VkDeviceSize& room = room_[heap_of(kind)];
    room = (std::min)(room, bytes_in(heap_of(kind)) + bytes);
    return add_block(kind, bytes);
  }

  Block& add_block(Kind kind, VkDeviceSize bytes) {
    const DeviceInfo& about = device_.info();
    const VkDeviceSize heap = about.memory.memoryHeaps[heap_of(kind)].size;
    if (bytes > heap) {
      fail(ErrorKind::out_of_memory, "Allocating ", bytes, " bytes failed: the heap holds ", heap,
           ". Work in smaller pieces.");
    }
    VkMemoryAllocateFlagsInfo flags{};
    flags.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO;
    flags.flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT;
    const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, bytes, kind.type};
    Handle<VkDeviceMemory> memory = device_.create(device_.vk.vkAllocateMemory, device_.vk.vkFreeMemory, info,
                                                   concat("Allocating ", bytes, " bytes"));
    void* mapped = nullptr;
    if (kind.mapped) {
      check(device_.vk.vkMapMemory(device_.handle.get(), memory.get(), 0, VK_WHOLE_SIZE, 0, &mapped), "vkMapMemory");
    }
    blocks_.push_back({kind, std::move(memory), static_cast<std::byte*>(mapped), FreeList(bytes)});
    room_[heap_of(kind)] = (std::max)(room_[heap_of(kind)], bytes_in(heap_of(kind)));
    return blocks_.back();
  }

  const DeviceState& device_;
  mutable std::mutex mutex_;
  std::list<Block> blocks_;
  std::uint64_t allocations_ = 0;
  std::uint64_t emptyings_ = 0;
  /// What each heap can give this process: its size, or less if the driver has refused before that.
  std::array<VkDeviceSize, VK_MAX_MEMORY_HEAPS> room_{};
};

}  // namespace scoria::detail
