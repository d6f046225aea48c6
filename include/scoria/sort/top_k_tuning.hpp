#pragma once

#include <cstdint>

#include <scoria/algorithm/tile_tuning.hpp>

namespace scoria {

/// Each tile has at least 64 items in all, and at most 32,768.
struct TopKTuning {
  /// Of a workgroup that takes a segment alone, which it can up to a k of an eighth of the tile, less 2.
  TileTuning segment = {128, 16};
  /// The same where the segments are on average no longer than this tile.
  TileTuning short_segment = {128, 8};
  /// Of the workgroups that share the input.
  TileTuning shared = {128, 4};
  /// How many workgroups share the candidates for a larger k.
  std::uint32_t groups = 1024;
};

}  // namespace scoria
