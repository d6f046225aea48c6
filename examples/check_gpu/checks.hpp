#pragma once

#include <string_view>
#include <vector>

#include <scoria/scoria.hpp>

/// One call of a dispatcher, against a result that the host works out.
struct Check {
  std::string_view name;
  bool (*passes)(const scoria::Queue&);
};

std::vector<Check> all_checks();
