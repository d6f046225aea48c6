// Holds what several cases share. A key must always stand for the same type.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace bench {

/// For large values: holds only the latest.
class Cache {
 public:
  /// What `make` returned, now or for the same key before.
  template <class Make>
  auto& operator()(const std::string& key, const Make& make) {
    using Value = decltype(make());
    if (!value_ || key != key_) {
      clear();
      value_ = std::make_shared<Value>(make());
      key_ = key;
    }
    return *static_cast<Value*>(value_.get());
  }

  void clear() { value_.reset(); }

 private:
  std::string key_;
  std::shared_ptr<void> value_;
};

/// For small values: holds all, and any thread may use it.
class Store {
 public:
  /// What `make` returned, now or for the same key before.
  template <class Make>
  const auto& operator()(const std::string& key, const Make& make) {
    using Value = decltype(make());
    const std::lock_guard lock(mutex_);
    std::shared_ptr<void>& value = values_[key];
    if (!value) value = std::make_shared<Value>(make());
    return *static_cast<const Value*>(value.get());
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<void>> values_;
};

}  // namespace bench
