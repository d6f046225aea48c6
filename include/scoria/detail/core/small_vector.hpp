#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace scoria::detail {

/// A growing array that allocates nothing for its first `N` elements.
template <class T, std::size_t N>
class SmallVector {
 public:
  SmallVector() noexcept {}  // NOLINT(modernize-use-equals-default): it leaves `local_` unset
  SmallVector(const SmallVector&) = delete;
  SmallVector& operator=(const SmallVector&) = delete;
  ~SmallVector() {
    if (data_ == local_) std::destroy_n(local_, size_);
  }

  void push_back(T value) {
    if (size_ < N) {
      std::construct_at(local_ + size_++, std::move(value));
    } else {
      spill(1);
      spilled_.back() = std::move(value);
    }
  }

  /// Adds `count` zeros.
  void extend(std::size_t count) {
    if (size_ + count > N) return spill(count);
    std::uninitialized_value_construct_n(local_ + size_, count);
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
    if (data_ == local_) {
      std::move(local_, local_ + size_, spilled_.begin());
      std::destroy_n(local_, size_);
    }
    data_ = spilled_.data();
    size_ = spilled_.size();
  }

  union {
    T local_[N];
  };
  std::vector<T> spilled_;
  T* data_ = local_;
  std::size_t size_ = 0;
};

}  // namespace scoria::detail
