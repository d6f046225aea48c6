#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>

#include <scoria/core/error.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/pipeline/reflection.hpp>

namespace scoria::detail {

/// A kernel's push constants as one row of scalars, for calls to look up.
class PushLayout {
 public:
  struct Scalar : ShaderScalar {
    std::uint32_t member = 0;

    [[nodiscard]] std::size_t end() const noexcept { return std::size_t{offset} + bytes; }
  };

  /// The block must fit the device.
  explicit PushLayout(const Reflection& shader)
      : first_from_(std::size_t{shader.push_constant_bytes} + 1), warned_(shader.push_constants.size()) {
    for (std::uint32_t member = 0; member < shader.push_constants.size(); ++member) {
      for (const ShaderScalar& scalar : shader.push_constants[member].scalars) scalars_.push_back({scalar, member});
    }
    // A counting sort by offset.
    for (const Scalar& scalar : scalars_) ++first_from_[scalar.offset + 1];
    for (std::size_t offset = 1; offset < first_from_.size(); ++offset) first_from_[offset] += first_from_[offset - 1];
    Vector<std::uint32_t> next = first_from_;
    by_offset_.resize(scalars_.size());
    for (const Scalar& scalar : scalars_) by_offset_[next[scalar.offset]++] = scalar;
  }

  /// In the order of declaration.
  [[nodiscard]] const Vector<Scalar>& scalars() const noexcept { return scalars_; }

  /// The scalar that starts at `offset` or next after it; null if there is none.
  [[nodiscard]] const Scalar* first_from(std::size_t offset) const noexcept {
    return offset < first_from_.size() && first_from_[offset] < by_offset_.size() ? &by_offset_[first_from_[offset]]
                                                                                  : nullptr;
  }

  /// Whether the byte is part of a scalar.
  [[nodiscard]] bool is_filled(std::size_t offset) const noexcept {
    return std::any_of(scalars_.begin(), scalars_.end(),
                       [&](const Scalar& s) { return s.offset <= offset && offset < s.end(); });
  }

  /// True once for each member.
  [[nodiscard]] bool is_first_warning(std::uint32_t member) const noexcept { return !warned_[member].exchange(true); }

  /// Whether the last call that needed nothing converted or moved had the same types, so that this one needs no look.
  [[nodiscard]] bool takes_verbatim(std::uint64_t signature) const noexcept {
    return verbatim_.load(std::memory_order_relaxed) == signature;
  }
  void note_verbatim(std::uint64_t signature) const noexcept { verbatim_.store(signature, std::memory_order_relaxed); }

 private:
  Vector<Scalar> scalars_;
  Vector<Scalar> by_offset_;
  Vector<std::uint32_t> first_from_;
  mutable Vector<std::atomic<bool>> warned_;
  mutable std::atomic<std::uint64_t> verbatim_ = 0;
};

/// "vec2 size at 8"
[[nodiscard]] inline std::string describe(const ShaderPushConstant& member) {
  return concat(member.type, member.name.empty() ? "" : " ", member.name, " at ", member.offset);
}

}  // namespace scoria::detail
