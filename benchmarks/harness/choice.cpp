#include "harness/choice.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "harness/survey.hpp"

namespace bench {
namespace {

/// Every case in every mode.
std::vector<Choice> all_choices(const Options& options) {
  std::vector<Case> cases = all_cases();
  for (const Survey& survey : all_surveys()) {
    const std::vector<Case> drawn = cases_of(survey, options.seed, options.quick);
    cases.insert(cases.end(), drawn.begin(), drawn.end());
  }
  std::vector<Choice> choices;
  for (const Case& candidate : cases) {
    if (candidate.sweep != options.sweep) continue;
    for (const Mode mode : all_modes) choices.push_back({candidate, mode});
  }
  return choices;
}

bool matches_filter(const Choice& choice, const std::string& filter) {
  Mode asked = Mode::own;
  for (const Mode mode : {Mode::host, Mode::plain}) {
    if (filter.starts_with(prefix_of(mode))) asked = mode;
  }
  return choice.mode == asked && choice.chosen.name.find(filter.substr(prefix_of(asked).size())) != std::string::npos;
}

/// A quick run tries each of the other modes on one case.
void keep_defaults(std::vector<Choice>& choices, bool quick) {
  std::set<Mode> tried;
  std::erase_if(choices, [&](const Choice& choice) {
    if (choice.mode == Mode::own) return false;
    const std::vector<Mode>& modes = choice.chosen.also_in;
    if (std::find(modes.begin(), modes.end(), choice.mode) == modes.end()) return true;
    return quick && !tried.insert(choice.mode).second;
  });
}

void keep_matches(std::vector<Choice>& choices, const std::vector<std::string>& filters) {
  std::set<std::string> names;
  std::set<std::pair<Mode, std::string>> whole_surveys;
  for (const std::string& filter : filters) {
    const bool is_name = std::ranges::any_of(choices, [&](const Choice& choice) { return choice.name() == filter; });
    bool found = false;
    for (const Choice& choice : choices) {
      if (is_name ? choice.name() != filter : !matches_filter(choice, filter)) continue;
      found = true;
      names.insert(choice.name());
      if (choice.chosen.summary) whole_surveys.emplace(choice.mode, choice.chosen.survey);
    }
    require(found, "No case's name contains \"" + filter + "\"; see --list.");
  }
  std::erase_if(choices, [&](const Choice& choice) {
    return !names.contains(choice.name()) && !whole_surveys.contains({choice.mode, choice.chosen.survey});
  });
}

}  // namespace

std::vector<Choice> choose_cases(const Options& options) {
  std::vector<Choice> choices = all_choices(options);
  if (options.filters.empty()) {
    keep_defaults(choices, options.quick);
  } else {
    keep_matches(choices, options.filters);
  }
  require(!choices.empty(), "The topics that are built have no such cases.");
  return choices;
}

}  // namespace bench
