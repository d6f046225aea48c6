#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace scoria::detail {

/// A growing array that allocates nothing for its first `N` elements.
template <class T, std::size_t N>
requires std::is_trivially_copyable_v<T>
class SmallVector {
 public:
  SmallVector() noexcept {}  // NOLINT(modernize-use-equals-default): it leaves `local_` unset
  SmallVector(const SmallVector&) = delete;
  SmallVector& operator=(const SmallVector&) = delete;

  void push_back(const T& value) {
    if (size_ >= N) return spill({&value, 1});
    std::construct_at(local_ + size_++, value);
  }

  void append(std::span<const T> values) {
    if (size_ + values.size() > N) return spill(values);
    std::uninitialized_copy_n(values.data(), values.size(), local_ + size_);
    size_ += values.size();
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] T* data() noexcept { return data_; }
  [[nodiscard]] T* begin() noexcept { return data_; }
  [[nodiscard]] T* end() noexcept { return data_ + size_; }
  T& operator[](std::size_t index) noexcept { return data_[index]; }

 private:
  void spill(std::span<const T> values) {
    if (spilled_.empty()) spilled_.assign(local_, local_ + size_);
    spilled_.insert(spilled_.end(), values.begin(), values.end());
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
