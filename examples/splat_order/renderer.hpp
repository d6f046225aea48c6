#pragma once

#include <cstdint>
#include <vector>

#include <scoria/scoria.hpp>

#include "scene.hpp"

namespace splatting {

/// Draws splats by tiles. It records its frame once, with room for `capacity` keys: one for each splat in each tile.
class Renderer {
 public:
  Renderer(const scoria::Queue& queue, const std::vector<Splat>& splats, std::uint32_t capacity);

  /// Submits a frame and does not wait for it.
  void draw(const Camera& camera) const;

  [[nodiscard]] std::size_t capacity() const { return keys_.size(); }

  // These wait for the last frame.

  /// If this exceeds the capacity, the picture lacks the splats that come last in the scene.
  [[nodiscard]] std::uint32_t keys_needed() const { return queue_.download(key_count())[0]; }
  [[nodiscard]] std::vector<float> depths() const { return queue_.download(depths_); }
  [[nodiscard]] std::vector<Pixel> pixels() const { return queue_.download(pixels_); }

 private:
  [[nodiscard]] scoria::CommandList record_frame() const;
  [[nodiscard]] scoria::Span<std::uint32_t> key_count() const { return ends_.subspan(ends_.size() - 1, 1); }

  scoria::Queue queue_;
  scoria::Buffer<Camera> camera_;
  scoria::Buffer<Splat> splats_;
  scoria::Buffer<float> depths_;
  scoria::Buffer<std::uint32_t> ends_;       ///< Each splat's number of keys and, after the scan, where they end.
  scoria::Buffer<std::uint64_t> keys_;       ///< A tile above a depth.
  scoria::Buffer<std::uint64_t> tile_keys_;  ///< The lowest key of each tile, and of one more.
  scoria::Buffer<Pixel> pixels_;
  scoria::CommandList frame_;
};

}  // namespace splatting
