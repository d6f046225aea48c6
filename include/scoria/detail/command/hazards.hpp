#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <utility>

#include <scoria/command/access.hpp>

namespace scoria::detail {

/// Commands of a list are numbered from 1.
using Serial = std::uint64_t;

/// For each byte of a buffer, the last commands that wrote and read it.
class RangeHistory {
 public:
  /// The latest command that an access must follow; 0 if there is none.
  [[nodiscard]] Serial latest_conflict(VkDeviceSize begin, VkDeviceSize end, Access access) const noexcept {
    if (pieces_.empty()) return begin < only_end_ && only_begin_ < end ? only_.conflict(access) : 0;
    Serial latest = 0;
    for (auto piece = std::prev(pieces_.upper_bound(begin)); piece != pieces_.end() && piece->first < end; ++piece) {
      latest = (std::max)(latest, piece->second.conflict(access));
    }
    return latest;
  }

  void note(VkDeviceSize begin, VkDeviceSize end, Access access, Serial command) {
    if (only_end_ == 0) {
      only_begin_ = begin;
      only_end_ = end;
    }
    if (!pieces_.empty() || begin != only_begin_ || end != only_end_) return note_pieces(begin, end, access, command);
    only_ = is_write(access) ? Last{command, 0} : Last{only_.write, command};
  }

 private:
  struct Last {
    Serial write = 0;
    Serial read = 0;

    [[nodiscard]] Serial conflict(Access access) const noexcept {
      return (std::max)(write, is_write(access) ? read : 0);
    }
  };
  using Pieces = std::map<VkDeviceSize, Last>;

  /// A read of more pieces than this joins them, so that repeating it is cheap. That can cost another stage one
  /// barrier.
  static constexpr std::size_t most_pieces_read = 64;

  void note_pieces(VkDeviceSize begin, VkDeviceSize end, Access access, Serial command) {
    if (pieces_.empty()) {
      Pieces all;
      // Of two pieces with one key, the first stays.
      add_piece(all, only_begin_, only_);
      add_piece(all, 0, {});
      add_piece(all, only_end_, {});
      pieces_ = std::move(all);
    }
    const auto first = split(begin);
    const auto last = split(end);
    Serial written = command;
    if (!is_write(access)) {
      written = 0;
      std::size_t count = 0;
      for (auto piece = first; piece != last; ++piece, ++count) {
        piece->second.read = command;
        written = (std::max)(written, piece->second.write);
      }
      if (count <= most_pieces_read) return;
    }
    first->second = {written, is_write(access) ? 0 : command};
    pieces_.erase(std::next(first), last);
  }

  Pieces::iterator split(VkDeviceSize offset) {
    const auto piece = std::prev(pieces_.upper_bound(offset));
    return piece->first == offset ? piece : add_piece(pieces_, offset, piece->second);
  }

  static Pieces::iterator add_piece(Pieces& pieces, VkDeviceSize offset, Last last) {
    return pieces.emplace(offset, last).first;
  }

  // Most buffers are used through one range only, and need no map.
  VkDeviceSize only_begin_ = 0;
  VkDeviceSize only_end_ = 0;
  Last only_;
  /// Each piece reaches from its key to the next.
  Pieces pieces_;
};

struct Barrier {
  Scope before{0, 0};
  Scope after{0, 0};
};

/// Decides on the barrier before each command. A barrier covers all memory and all earlier commands, but holds up only
/// the stages that need it now, so what is known of each stage is the last command that it already follows.
class BarrierPlanner {
 public:
  [[nodiscard]] Serial next_command() const noexcept { return next_; }

  /// The next command accesses, in `stage`, memory that command `conflict` touched.
  void require(Stage stage, Serial conflict) noexcept {
    StageState& state = stages_[static_cast<std::size_t>(stage)];
    state.needs_barrier |= conflict > state.follows;
    state.in_next_command = true;
  }

  /// Ends the next command's requirements.
  [[nodiscard]] std::optional<Barrier> advance() noexcept {
    Barrier barrier;
    for (std::size_t to = 0; to < stages_.size(); ++to) {
      if (!std::exchange(stages_[to].needs_barrier, false)) continue;
      barrier.after |= uses[to];
      for (std::size_t from = 0; from < stages_.size(); ++from) {
        if (stages_[from].last_used > stages_[to].follows)
          barrier.before |= {uses[from].stages, uses[from].access & stores};
      }
      stages_[to].follows = next_ - 1;
    }
    for (StageState& state : stages_) {
      if (std::exchange(state.in_next_command, false)) state.last_used = next_;
    }
    ++next_;
    return barrier.after.stages != 0 ? std::optional(barrier) : std::nullopt;
  }

  /// Every stage that a queue with or without compute runs.
  [[nodiscard]] static Scope all_uses(bool computes) noexcept {
    Scope all = uses[static_cast<std::size_t>(Stage::transfer)];
    for (const Scope& use : uses) {
      if (computes) all |= use;
    }
    return all;
  }

 private:
  struct StageState {
    Serial follows = 0;
    Serial last_used = 0;
    bool needs_barrier = false;
    bool in_next_command = false;
  };

  static constexpr VkAccessFlags stores = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
  /// By Stage.
  static constexpr std::array<Scope, 3> uses{{
      {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
       VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_UNIFORM_READ_BIT},
      {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT},
      {VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT, VK_ACCESS_INDIRECT_COMMAND_READ_BIT},
  }};

  std::array<StageState, 3> stages_{};
  Serial next_ = 1;
};

}  // namespace scoria::detail
