#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "harness/result.hpp"

namespace bench {

/// Prints results to standard output as they come, as a table or tab-separated, and progress to standard error.
class Report {
 public:
  /// Starts with `notes` and the commit, as lines that begin with '#'.
  Report(bool tsv, std::size_t name_width, const std::vector<std::string>& notes);

  void starting(const std::string& name, std::size_t number, std::size_t total) const;
  void finished(const std::string& name, const Result& result, const std::vector<std::string>& notes) const;
  /// For a case without a result; `outcome` says why.
  void abandoned(const std::string& name, const std::string& outcome) const;

 private:
  bool tsv_;
  int name_width_;
};

}  // namespace bench
