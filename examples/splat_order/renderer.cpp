#include "renderer.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <stdexcept>

#include "generated/blend.hpp"
#include "generated/emit.hpp"
#include "generated/project.hpp"

namespace splatting {

namespace {

using std::uint32_t;
using std::uint64_t;

constexpr uint32_t tile_side = 16;  // As in shaders/splat.glsl.
constexpr uint32_t tile_count = ((width + tile_side - 1) / tile_side) * ((height + tile_side - 1) / tile_side);
constexpr uint32_t depth_bits = 32;
constexpr uint32_t key_bits = depth_bits + uint32_t{std::bit_width(tile_count - 1)};

/// Only the shaders look inside: see shaders/splat.glsl.
using Footprint = std::array<std::byte, 48>;

std::vector<uint64_t> lowest_tile_keys() {
  std::vector<uint64_t> keys;
  for (uint64_t tile = 0; tile <= tile_count; ++tile) keys.push_back(tile << depth_bits);
  return keys;
}

}  // namespace

Renderer::Renderer(const scoria::Queue& queue, const std::vector<Splat>& splats, uint32_t capacity)
    : queue_(queue),
      camera_(queue.device(), 1),
      splats_(queue.upload(splats)),
      depths_(queue.device(), splats.size()),
      ends_(queue.device(), splats.size()),
      keys_(queue.device(), capacity),
      tile_keys_(queue.upload(lowest_tile_keys())),
      pixels_(queue.device(), width * height),
      frame_(record_frame()) {
  if (splats.size() > UINT32_MAX / tile_count) {
    throw std::length_error("So many splats could need 2^32 keys, which the scan cannot count. Draw fewer.");
  }
}

scoria::CommandList Renderer::record_frame() const {
  const scoria::Device& device = queue_.device();
  const scoria::Kernel project(device, spirv::project, {.name = "project"});
  const scoria::Kernel emit(device, spirv::emit, {.name = "emit"});
  const scoria::Kernel blend(device, spirv::blend, {.name = "blend"});
  const scoria::Scan<uint32_t> scan(device);
  const scoria::Search<uint64_t> search(device);
  const scoria::RadixSort<uint64_t, uint32_t> sort(device);
  sort.prepare(capacity());

  // The list keeps these alive.
  const scoria::Buffer<Footprint> footprints(device, splats_.size());
  const scoria::Buffer<uint32_t> order(device, capacity());
  const scoria::Buffer<uint32_t> starts(device, tile_keys_.size());

  const scoria::Threads each_splat{splats_.size()};
  return queue_.record([&](scoria::Commands& cmd) {
    project(cmd, each_splat, camera_, splats_, footprints, depths_, ends_, width, height);
    scan.inclusive(cmd, ends_, ends_);
    emit(cmd, each_splat, footprints, depths_, ends_, keys_, order, width, height);
    // The sort and the search clamp the count to the span, so after an overflow they take the keys that fitted.
    sort(cmd, keys_, order, {.end_bit = key_bits, .count = key_count()});
    search.lower_bound(cmd, keys_, tile_keys_, starts, {.sorted_count = key_count()});
    blend(cmd, scoria::Threads{width, height}, footprints, order, starts, pixels_, sky, width, height);
  });
}

void Renderer::draw(const Camera& camera) const {
  queue_.upload(std::array{camera}, camera_);
  queue_.submit(frame_);
}

}  // namespace splatting
