#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <scoria/core/error.hpp>

namespace scoria::detail {

/// FNV-1a. It finds accidental damage; it does not stand up to someone who can write the files.
[[nodiscard]] inline std::uint64_t checksum(std::string_view bytes) noexcept {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

template <class T, std::size_t Extent>
[[nodiscard]] std::string_view as_text(std::span<T, Extent> values) noexcept {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

/// The bytes of a regular file, or nothing if it cannot be read or has more than `limit`.
[[nodiscard]] inline std::optional<std::string> read_file(const std::filesystem::path& path, std::uintmax_t limit) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return std::nullopt;
  // The size is that of the opened file, which a writer may meanwhile have replaced.
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  const std::streamoff size = file.tellg();
  if (size < 0 || static_cast<std::uintmax_t>(size) > limit) return std::nullopt;
  std::string bytes(static_cast<std::size_t>(size), '\0');
  if (!file.seekg(0).read(bytes.data(), size)) return std::nullopt;
  return bytes;
}

/// What a driver's compiled code depends on: the device, the driver and their versions.
[[nodiscard]] inline std::string driver_identity(const VkPhysicalDeviceProperties& properties) {
  return concat(properties.vendorID, " ", properties.deviceID, " ", properties.driverVersion, " ",
                properties.apiVersion, " ", as_text(std::span(properties.pipelineCacheUUID)), " ", sizeof(void*));
}

/// A folder of files, each holding the bytes for one key. Any number of threads and processes may share it.
/// A cache only saves time, so a file that is damaged, foreign or unwritable is a miss and never an error.
class DiskCache {
 public:
  /// Holds nothing.
  DiskCache() = default;

  /// `identity` names everything besides the key that the contents depend on. An empty `directory` holds nothing.
  DiskCache(std::filesystem::path directory, std::string identity)
      : directory_(std::move(directory)), identity_(std::move(identity)) {}

  [[nodiscard]] bool enabled() const noexcept { return !directory_.empty(); }

  /// Exactly what `store` was given under this identity and key, or nothing.
  [[nodiscard]] std::optional<std::string> load(std::string_view key) const {
    if (!enabled()) return std::nullopt;
    const std::string head = header(key);
    const std::optional<std::string> file = read_file(path_of(head), largest_file);
    std::uint64_t sum = 0;
    if (!file || file->size() < head.size() + sizeof sum || !file->starts_with(head)) return std::nullopt;
    std::memcpy(&sum, file->data() + head.size(), sizeof sum);
    std::string contents = file->substr(head.size() + sizeof sum);
    if (checksum(contents) != sum) return std::nullopt;
    return contents;
  }

  /// Replaces the key's file in one step, so that a reader sees the old one or the new one. Says whether it did.
  bool store(std::string_view key, std::string_view contents) const {  // NOLINT(modernize-use-nodiscard)
    if (!enabled()) return false;
    const std::string head = header(key);
    const std::filesystem::path target = path_of(head);
    const std::filesystem::path draft = std::filesystem::path(target) += draft_suffix();
    const std::array<std::uint64_t, 1> sum{checksum(contents)};
    std::error_code error;
    std::filesystem::create_directories(directory_, error);
    std::ofstream file(draft, std::ios::binary);
    file << head << as_text(std::span(sum)) << contents;
    file.close();
    if (file) std::filesystem::rename(draft, target, error);
    if (file && !error) return true;
    std::filesystem::remove(draft, error);
    return false;
  }

 private:
  static constexpr std::uintmax_t largest_file = std::uintmax_t{1} << 30;

  /// The file holds the whole key, so two keys with one hash cannot be confused.
  [[nodiscard]] std::string header(std::string_view key) const {
    return concat("scoria cache 1\n", identity_.size(), " ", key.size(), "\n", identity_, key);
  }

  [[nodiscard]] std::filesystem::path path_of(std::string_view head) const {
    return directory_ / concat(checksum(head), ".scoria");
  }

  /// Differs between threads by the counter, and between processes by the time and the counter's address.
  static std::string draft_suffix() {
    static std::atomic<std::uint64_t> drafts = 0;
    const auto now = std::chrono::system_clock::now().time_since_epoch().count();
    return concat(".", now, "-", reinterpret_cast<std::uintptr_t>(&drafts), "-", drafts++, ".draft");
  }

  std::filesystem::path directory_;
  std::string identity_;
};

}  // namespace scoria::detail
