#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include <scoria/detail/core/vector.hpp>

namespace scoria::detail {

/// A map from integers or enumerators. All its kinds share one `std::map`, of which each costs a compiler some ninety
/// functions. Adding a key moves the values.
template <class T, class Key = std::uint64_t>
class IntMap {
 public:
  /// A new key starts with `T{}`.
  T& operator[](Key key) {
    auto bits = static_cast<std::uint64_t>(key);
    if (const auto found = positions_.find(bits); found != positions_.end()) {
      return values_[static_cast<std::size_t>(found->second)];
    }
    values_.reserve(values_.size() + 1);
    std::uint64_t next = values_.size();
    positions_.emplace(bits, next);
    return values_.push_back({});
  }

  /// Null if the key is absent.
  [[nodiscard]] const T* find(Key key) const {
    const auto found = positions_.find(static_cast<std::uint64_t>(key));
    return found != positions_.end() ? &values_[static_cast<std::size_t>(found->second)] : nullptr;
  }

  [[nodiscard]] bool contains(Key key) const { return positions_.contains(static_cast<std::uint64_t>(key)); }

  /// In the order in which they were added.
  [[nodiscard]] const Vector<T>& values() const noexcept { return values_; }

  /// In the order of their keys.
  [[nodiscard]] std::vector<T> sorted() && {
    std::vector<T> all;
    for (const auto& entry : positions_) all.push_back(std::move(values_[static_cast<std::size_t>(entry.second)]));
    return all;
  }

 private:
  std::map<std::uint64_t, std::uint64_t> positions_;
  Vector<T> values_;
};

}  // namespace scoria::detail
