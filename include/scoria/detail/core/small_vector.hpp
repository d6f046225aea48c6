#pragma once

#include <cstddef>
#include <new>
#include <utility>

#include <scoria/detail/core/vector.hpp>

namespace scoria::detail {

/// A growing array that allocates nothing for its first `N` elements.
template <class T, std::size_t N>
class SmallVector {
 public:
  SmallVector() noexcept {}  // NOLINT(modernize-use-equals-default): it leaves `local_` unset
  SmallVector(const SmallVector&) = delete;
  SmallVector& operator=(const SmallVector&) = delete;
  ~SmallVector() {
    for (std::size_t i = 0; data_ == local_ && i < size_; ++i) local_[i].~T();
  }

  void push_back(T value) {
    if (size_ < N) {
      new (local_ + size_++) T(std::move(value));
    } else {
      spill(1);
      spilled_.back() = std::move(value);
    }
  }

  /// Adds `count` zeros.
  void extend(std::size_t count) {
    if (size_ + count > N) return spill(count);
    for (T* item = local_ + size_; item != local_ + size_ + count; ++item) new (item) T();
    size_ += count;
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] T* data() noexcept { return data_; }
  [[nodiscard]] T* begin() noexcept { return data_; }
  [[nodiscard]] T* end() noexcept { return data_ + size_; }
  T& operator[](std::size_t index) noexcept { return data_[index]; }

 private:
  void spill(std::size_t more) {
    spilled_.resize(size_ + more);
    for (std::size_t i = 0; data_ == local_ && i < size_; ++i) {
      spilled_[i] = std::move(local_[i]);
      local_[i].~T();
    }
    data_ = spilled_.data();
    size_ = spilled_.size();
  }

  union {
    T local_[N];
  };
  Vector<T> spilled_;
  T* data_ = local_;
  std::size_t size_ = 0;
};

}  // namespace scoria::detail
