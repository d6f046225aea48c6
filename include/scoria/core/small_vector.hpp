#pragma once

#include <array>
#include <cstddef>
#include <type_traits>
#include <vector>

namespace scoria::detail {

/// A growing array that allocates nothing for its first `N` elements.
template <class T, std::size_t N>
requires std::is_trivially_copyable_v<T>
class SmallVector {
 public:
  SmallVector() = default;
  SmallVector(const SmallVector&) = delete;
  SmallVector& operator=(const SmallVector&) = delete;

  void push_back(const T& value) {
    if (size_ < N) {
      local_[size_] = value;
    } else {
      if (spilled_.empty()) spilled_.assign(local_.begin(), local_.end());
      spilled_.push_back(value);
      data_ = spilled_.data();
    }
    ++size_;
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] T* data() noexcept { return data_; }
  [[nodiscard]] T* begin() noexcept { return data_; }
  [[nodiscard]] T* end() noexcept { return data_ + size_; }
  T& operator[](std::size_t index) noexcept { return data_[index]; }

 private:
  std::array<T, N> local_;
  std::vector<T> spilled_;
  T* data_ = local_.data();
  std::size_t size_ = 0;
};

}  // namespace scoria::detail
