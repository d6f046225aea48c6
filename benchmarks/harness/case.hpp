#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "harness/context.hpp"

namespace bench {

struct Case {
  std::string name{};
  /// Measures both sides and checks their results.
  std::function<Result(Context&)> run{};
  /// Optional: compiles the case's kernels into `Context::kept`. Those of all cases are called before any runs, on
  /// several threads at once.
  std::function<void(Context&)> compile{};
  /// The modes beside our own in which it runs when no filter is given.
  std::vector<Mode> also_in{};
  /// A variant of a case with other tuning, which runs only under --sweep.
  bool sweep = false;
  /// The survey that it is part of, if any, and whether it sums that up and so needs all its other cases.
  std::string survey{};
  bool summary = false;
};

/// The cases in the order in which they run, without those of surveys.
inline std::vector<Case>& all_cases() {
  static std::vector<Case> cases;
  return cases;
}

inline void add_case(Case added) { all_cases().push_back(std::move(added)); }

inline void add_case(std::string name, std::function<Result(Context&)> run) {
  add_case({.name = std::move(name), .run = std::move(run)});
}

inline void add_sweep(std::string name, std::function<Result(Context&)> run) {
  add_case({.name = std::move(name), .run = std::move(run), .sweep = true});
}

/// A file adds its cases with `const bench::Topic topic([] { bench::add_case(...); });`.
struct Topic {
  explicit Topic(void (*add_cases)()) { add_cases(); }
};

}  // namespace bench
