#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstring>
#include <mutex>
#include <system_error>
#include <thread>

#include <scoria/detail/core/vector.hpp>

namespace scoria::detail {

/// Measured with an H100 and an H200, each on a host of 16 cores.
struct TransferTuning {
  /// The host copies with one thread for each `per_thread` bytes, up to `threads`, which claim a `piece` at a time.
  static constexpr std::size_t threads = 12;
  static constexpr std::size_t per_thread = std::size_t{2} << 20U;
  static constexpr std::size_t piece = std::size_t{128} << 10U;
  /// Up to `depth` chunks of up to `chunk` bytes are under way.
  static constexpr std::size_t chunk = std::size_t{8} << 20U;
  static constexpr std::size_t depth = 3;
};

/// Threads that share the host's copying during one large transfer: one core moves a fraction of what the bus does.
/// They start at the first copy and end with this object.
class CopyTeam {
 public:
  explicit CopyTeam(std::size_t total_bytes) noexcept : wanted_(total_bytes / TransferTuning::per_thread) {}
  CopyTeam(const CopyTeam&) = delete;
  CopyTeam& operator=(const CopyTeam&) = delete;
  ~CopyTeam() {
    announce([&] { ended_ = true; });
    for (std::thread& helper : helpers_) helper.join();
  }

  void copy(std::byte* to, const std::byte* from, std::size_t bytes) {
    if (wanted_ > 1) hire();
    if (helpers_.empty()) {
      std::memcpy(to, from, bytes);
      return;
    }
    job_ = {to, from, bytes};
    const auto pieces = static_cast<std::ptrdiff_t>((bytes + TransferTuning::piece - 1) / TransferTuning::piece);
    unfinished_ = pieces;
    announce([&] { unclaimed_ = pieces; });
    work();
    while (unfinished_ != 0) std::this_thread::yield();
  }

 private:
  struct Job {
    std::byte* to = nullptr;
    const std::byte* from = nullptr;
    std::size_t bytes = 0;
  };

  void hire() {
    const std::size_t count =
        std::min<std::size_t>({wanted_, TransferTuning::threads, std::thread::hardware_concurrency()});
    wanted_ = 0;
    helpers_.reserve(count);
    try {
      while (helpers_.size() + 1 < count) helpers_.push_back(std::thread([this] { help(); }));
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads are only slower
    }
  }

  template <class Change>
  void announce(Change change) {
    {
      const std::lock_guard lock(mutex_);
      change();
    }
    wake_.notify_all();
  }

  /// A claimed piece keeps `copy` from returning, and so `job_` from changing.
  void work() noexcept {
    for (std::ptrdiff_t left = unclaimed_--; left > 0; left = unclaimed_--) {
      const std::size_t at = static_cast<std::size_t>(left - 1) * TransferTuning::piece;
      std::memcpy(job_.to + at, job_.from + at, (std::min)(TransferTuning::piece, job_.bytes - at));
      --unfinished_;
    }
  }

  /// The next chunk usually comes sooner than a sleeping thread would wake, so helpers poll first.
  void help() {
    const auto has_news = [&] { return ended_ || unclaimed_ > 0; };
    while (!ended_) {
      work();
      const auto until = std::chrono::steady_clock::now() + std::chrono::microseconds(300);
      while (!has_news() && std::chrono::steady_clock::now() < until) {
      }
      if (has_news()) continue;
      std::unique_lock lock(mutex_);
      wake_.wait(lock, has_news);
    }
  }

  std::size_t wanted_;
  Job job_;
  std::atomic<std::ptrdiff_t> unclaimed_ = 0;
  std::atomic<std::ptrdiff_t> unfinished_ = 0;
  std::atomic<bool> ended_ = false;
  std::mutex mutex_;
  std::condition_variable wake_;
  Vector<std::thread> helpers_;
};

}  // namespace scoria::detail
