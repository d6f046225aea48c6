#pragma once

#include <string>
#include <vector>

#include "harness/case.hpp"
#include "harness/options.hpp"

namespace bench {

/// A case in one mode.
struct Choice {
  Case chosen;
  Mode mode;

  [[nodiscard]] std::string name() const { return prefix_of(mode) + chosen.name; }
};

/// What `options` ask for, in the order to run it. The modes of a case follow each other.
std::vector<Choice> choose_cases(const Options& options);

}  // namespace bench
