#pragma once

#include <picojson.h>

#include <string>

#include <catch2/catch_test_macros.hpp>

namespace scoria::test {

/// Reads all of `text` with a parser that is not ours.
inline picojson::value parse_json(const std::string& text) {
  picojson::value value;
  std::string error;
  const auto end = picojson::parse(value, text.begin(), text.end(), &error);
  INFO(error);
  REQUIRE(error.empty());
  REQUIRE(text.find_first_not_of(" \n", static_cast<std::size_t>(end - text.begin())) == std::string::npos);
  return value;
}

}  // namespace scoria::test
