#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <new>
#include <utility>

namespace scoria::detail {

[[nodiscard]] inline void* allocate_array(std::size_t count, std::size_t element_bytes) {
  if (count > PTRDIFF_MAX / element_bytes) throw std::bad_alloc();
  return ::operator new(count* element_bytes);
}

/// The part of `std::vector` that the internals need. A compiler makes some seventy functions for each type of element
/// of that, and eight for this, which is why it casts where others call `std::move`. Moving a `T` must not throw.
template <class T>
class Vector {
 public:
  Vector() = default;

  explicit Vector(std::size_t count) : Vector() {
    begin_ = end_ = static_cast<T*>(allocate_array(count, sizeof(T)));
    for (limit_ = begin_ + count; end_ != limit_; ++end_) new (end_) T();
  }

  Vector(std::initializer_list<T> items) : Vector() {
    for (const T& item : items) push_back(item);
  }

  Vector(const Vector& other) : Vector() {
    for (const T& item : other) push_back(item);
  }

  Vector(Vector&& other) noexcept : begin_(other.begin_), end_(other.end_), limit_(other.limit_) {
    other.begin_ = other.end_ = other.limit_ = nullptr;
  }

  Vector& operator=(Vector other) noexcept {
    std::swap(begin_, other.begin_);
    std::swap(end_, other.end_);
    std::swap(limit_, other.limit_);
    return *this;
  }

  ~Vector() {
    for (T* item = begin_; item != end_; ++item) item->~T();
    ::operator delete(begin_);
  }

  [[nodiscard]] std::size_t size() const noexcept { return static_cast<std::size_t>(end_ - begin_); }
  [[nodiscard]] bool empty() const noexcept { return begin_ == end_; }
  [[nodiscard]] T* data() noexcept { return begin_; }
  [[nodiscard]] const T* data() const noexcept { return begin_; }
  [[nodiscard]] T* begin() noexcept { return begin_; }
  [[nodiscard]] const T* begin() const noexcept { return begin_; }
  [[nodiscard]] T* end() noexcept { return end_; }
  [[nodiscard]] const T* end() const noexcept { return end_; }
  [[nodiscard]] T& back() noexcept { return end_[-1]; }
  [[nodiscard]] const T& back() const noexcept { return end_[-1]; }
  T& operator[](std::size_t index) noexcept { return begin_[index]; }
  const T& operator[](std::size_t index) const noexcept { return begin_[index]; }

  /// Makes room for `count` in all, and at least doubles it if it must.
  void reserve(std::size_t count) {
    const auto room = static_cast<std::size_t>(limit_ - begin_);
    if (count <= room) return;
    if (count < 2 * room) count = 2 * room;
    T* const first = static_cast<T*>(allocate_array(count, sizeof(T)));
    T* last = first;
    for (T* item = begin_; item != end_; ++item) {
      new (last++) T(static_cast<T&&>(*item));
      item->~T();
    }
    ::operator delete(begin_);
    begin_ = first;
    end_ = last;
    limit_ = first + count;
  }

  T& push_back(T value) {
    if (end_ == limit_) reserve(static_cast<std::size_t>(end_ - begin_) + 4);
    T* const item = new (end_) T(static_cast<T&&>(value));
    ++end_;
    return *item;
  }

  void pop_back() noexcept { (--end_)->~T(); }

  void clear() noexcept {
    while (end_ != begin_) (--end_)->~T();
  }

  /// New elements are zeros.
  void resize(std::size_t count) {
    if (count > static_cast<std::size_t>(limit_ - begin_)) reserve(count);
    while (end_ > begin_ + count) (--end_)->~T();
    for (; end_ < begin_ + count; ++end_) new (end_) T();
  }

  /// Removes `count` from position `first` on.
  void erase(std::size_t first, std::size_t count) noexcept {
    for (T* item = begin_ + first; count != 0 && item + count != end_; ++item) *item = static_cast<T&&>(item[count]);
    for (; count != 0; --count) (--end_)->~T();
  }

  template <class Matches>
  void erase_if(Matches matches) {
    T* kept = begin_;
    for (T* item = begin_; item != end_; ++item) {
      if (matches(*item)) continue;
      if (kept != item) *kept = static_cast<T&&>(*item);
      ++kept;
    }
    while (end_ != kept) (--end_)->~T();
  }

 private:
  T* begin_ = nullptr;
  T* end_ = nullptr;
  T* limit_ = nullptr;
};

}  // namespace scoria::detail
