#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <scoria/command/queue.hpp>

#include "harness/result.hpp"

namespace bench {

/// What every case runs with.
struct Context {
  scoria::Device device;
  scoria::Queue queue;
  /// Whether CUDA has a context on the same GPU. Test it inside `if constexpr (cuda::built)`.
  bool has_cuda = false;
  /// Whether the run only checks that the cases work.
  bool quick = false;
  /// This program's path, for a case that needs a new process.
  std::string program{};
  /// The cases that have run so far.
  std::map<std::string, Result> results{};
  std::string cache_key{};
  std::shared_ptr<void> cache{};

  /// What `make` returned, kept until another key is asked for or a case that is no sweep ends. Lets the variants of
  /// a sweep share their input and the peer's time.
  template <class Make>
  auto& cached(const std::string& key, const Make& make) {
    using Value = decltype(make());
    if (!cache || key != cache_key) {
      cache.reset();
      cache = std::make_shared<Value>(make());
      cache_key = key;
    }
    return *static_cast<Value*>(cache.get());
  }

  /// The number of elements to use where a case asks for `wanted`.
  [[nodiscard]] std::size_t size(std::size_t wanted) const {
    return quick ? std::min<std::size_t>(wanted, 1U << 15U) : wanted;
  }
};

struct Case {
  std::string name;
  /// Measures both sides and checks their results.
  std::function<Result(Context&)> run;
  /// A variant of a case with other tuning, which runs only under --sweep.
  bool sweep = false;
};

/// The cases in the order in which they run.
inline std::vector<Case>& all_cases() {
  static std::vector<Case> cases;
  return cases;
}

inline void add_case(std::string name, std::function<Result(Context&)> run) {
  all_cases().push_back({std::move(name), std::move(run), false});
}

inline void add_sweep(std::string name, std::function<Result(Context&)> run) {
  all_cases().push_back({std::move(name), std::move(run), true});
}

/// A file adds its cases with `const bench::Topic topic([] { bench::add_case(...); });`.
struct Topic {
  explicit Topic(void (*add_cases)()) { add_cases(); }
};

}  // namespace bench
