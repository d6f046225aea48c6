#pragma once

#include <cstddef>
#include <cstring>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <scoria/command/queue.hpp>

namespace scoria::test {

/// A span in the middle of a buffer whose other bytes must never change. By default it starts at an odd element.
template <Element T>
class Guarded {
 public:
  Guarded(const Queue& queue, const std::vector<T>& values, std::size_t guard_elements = 67)
      : queue_(queue), guard_bytes_(guard_elements * sizeof(T)) {
    std::vector<std::byte> bytes(2 * guard_bytes_ + values.size() * sizeof(T));
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = pattern(i);
    if (!values.empty()) std::memcpy(bytes.data() + guard_bytes_, values.data(), values.size() * sizeof(T));
    whole_ = queue.upload(bytes);
  }

  [[nodiscard]] Span<T> span() const {
    return whole_.subspan(guard_bytes_, whole_.size() - 2 * guard_bytes_).template as<T>();
  }

  /// The span's elements. Fails the running test if a byte around them has changed.
  [[nodiscard]] std::vector<T> download() const {
    const std::vector<std::byte> bytes = queue_.download(whole_);
    std::size_t changed_before = 0;
    std::size_t changed_after = 0;
    for (std::size_t i = 0, last = bytes.size() - 1; i < guard_bytes_; ++i) {
      changed_before += bytes[i] != pattern(i) ? 1 : 0;
      changed_after += bytes[last - i] != pattern(last - i) ? 1 : 0;
    }
    CHECK(changed_before == 0);
    CHECK(changed_after == 0);
    std::vector<T> values(span().size());
    if (!values.empty())
      std::memcpy(static_cast<void*>(values.data()), bytes.data() + guard_bytes_, values.size() * sizeof(T));
    return values;
  }

 private:
  static std::byte pattern(std::size_t position) { return static_cast<std::byte>(0xA5 + position % 83); }

  Queue queue_;
  std::size_t guard_bytes_;
  Buffer<std::byte> whole_;
};

}  // namespace scoria::test
