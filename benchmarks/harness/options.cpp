#include "harness/options.hpp"

#include <charconv>
#include <map>
#include <string_view>

#include "harness/result.hpp"

namespace bench {
namespace {

std::uint64_t parse_seed(const std::string& text) {
  std::uint64_t seed = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, seed);
  require(error == std::errc{} && stop == end, "--seed takes a whole number from 0 up, not \"" + text + "\".");
  return seed;
}

}  // namespace

Options parse_options(const std::vector<std::string>& arguments) {
  Options options;
  const std::map<std::string_view, bool*> flags{
      {"--tsv", &options.tsv},     {"--list", &options.list}, {"--sweep", &options.sweep}, {"--quick", &options.quick},
      {"--steps", &options.steps}, {"--help", &options.help}, {"-h", &options.help}};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& argument = arguments[i];
    if (argument == "--seed") {
      options.seed = parse_seed(++i < arguments.size() ? arguments[i] : "");
    } else if (argument.starts_with('-')) {
      require(flags.contains(argument), "Unknown option " + argument + "; see --help.");
      *flags.at(argument) = true;
    } else {
      options.filters.push_back(argument);
    }
  }
  return options;
}

}  // namespace bench
