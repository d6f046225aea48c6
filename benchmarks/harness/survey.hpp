// A survey is many cases drawn from a seed, then NAME.mean and NAME.lowest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "harness/case.hpp"

namespace bench {

/// The random choices of one case. They form a Latin hypercube: the k-th choices of a survey's cases fall one into
/// each of as many equal parts of the range, so every seed gives each alternative its share.
class Draw {
 public:
  Draw(std::uint64_t seed, std::size_t index, std::size_t cases) : seed_(seed), index_(index), cases_(cases) {}

  /// Uniform in (0, 1).
  double unit();
  double uniform(double least, double most);
  double log_uniform(double least, double most);
  /// A seed for `random_bits`.
  std::uint64_t seed();

  /// Each alternative comes with its weight.
  template <class T>
  T pick(const std::vector<std::pair<T, double>>& alternatives) {
    double total = 0;
    for (const auto& alternative : alternatives) total += alternative.second;
    double left = unit() * total;
    for (const auto& [alternative, weight] : alternatives) {
      left -= weight;
      if (left < 0) return alternative;
    }
    return alternatives.back().first;
  }

 private:
  std::uint64_t seed_;
  std::size_t index_;
  std::size_t cases_;
  std::uint64_t choices_ = 0;
};

struct Survey {
  std::string name;
  /// Draws a case, a small one if `quick`. Its name tells what was drawn, and will follow the survey's and its index.
  Case (*draw)(Draw& draw, bool quick);
  /// As in Case.
  std::vector<Mode> also_in{};
};

inline std::vector<Survey>& all_surveys() {
  static std::vector<Survey> surveys;
  return surveys;
}

inline void add_survey(Survey added) { all_surveys().push_back(std::move(added)); }

/// The drawn cases, and then the two that sum them up.
std::vector<Case> cases_of(const Survey& survey, std::uint64_t seed, bool quick);

}  // namespace bench
