#include "harness/survey.hpp"

#include <algorithm>
#include <cmath>

#include "harness/host.hpp"

namespace bench {
namespace {

constexpr std::size_t survey_cases = 60;
constexpr std::size_t quick_survey_cases = 4;

std::vector<Result> results_of(const Context& context, const std::vector<std::string>& names) {
  std::vector<Result> results;
  for (const std::string& name : names) {
    if (!context.results.contains(name)) throw Skipped(name + " has no result");
    results.push_back(context.results.at(name));
  }
  return results;
}

Result mean_of_survey(const std::vector<Result>& results) {
  double ours = 0;
  double peers = 0;
  for (const Result& result : results) {
    ours += std::log(result.ours.microseconds);
    if (result.peer) peers += std::log(result.peer->microseconds);
  }
  const auto mean = [&](double sum) { return Measurement{std::exp(sum / static_cast<double>(results.size()))}; };
  if (!results.front().peer) return {mean(ours)};
  return {mean(ours), mean(peers), "the cases' peers"};
}

Result lowest_of_survey(Context& context, const std::vector<std::string>& names) {
  const std::vector<Result> results = results_of(context, names);
  std::vector<double> ratios;
  for (const Result& result : results) {
    if (!result.peer) throw Skipped("without a peer there are no ratios");
    ratios.push_back(result.peer->microseconds / result.ours.microseconds);
  }
  const auto lowest = static_cast<std::size_t>(std::min_element(ratios.begin(), ratios.end()) - ratios.begin());
  context.notes.push_back("that is " + prefix_of(context.mode) + names[lowest]);
  return results[lowest];
}

}  // namespace

double Draw::unit() {
  const std::uint64_t choice = random_bits(seed_ + choices_++);
  std::size_t part = 0;
  for (std::size_t other = 0; other < cases_; ++other) {
    if (random_bits(choice + other) < random_bits(choice + index_)) ++part;
  }
  return (static_cast<double>(part) + random_unit(choice + index_, 1)) / static_cast<double>(cases_);
}

double Draw::uniform(double least, double most) { return least + unit() * (most - least); }

double Draw::log_uniform(double least, double most) { return least * std::pow(most / least, unit()); }

std::uint64_t Draw::seed() { return random_bits(random_bits(seed_ + choices_++) + index_, 2); }

std::vector<Case> cases_of(const Survey& survey, std::uint64_t seed, bool quick) {
  std::uint64_t own_seed = random_bits(seed);
  for (const char letter : survey.name) own_seed = random_bits(own_seed + static_cast<unsigned char>(letter));

  const std::size_t count = quick ? quick_survey_cases : survey_cases;
  std::vector<Case> cases;
  std::vector<std::string> names;
  for (std::size_t index = 0; index < count; ++index) {
    Draw draw(own_seed, index, count);
    Case& drawn = cases.emplace_back(survey.draw(draw, quick));
    drawn.name = survey.name + (index < 10 ? ".0" : ".") + std::to_string(index) + "." + drawn.name;
    names.push_back(drawn.name);
  }
  cases.push_back({.name = survey.name + ".mean",
                   .run = [=](Context& context) { return mean_of_survey(results_of(context, names)); },
                   .summary = true});
  cases.push_back({.name = survey.name + ".lowest",
                   .run = [=](Context& context) { return lowest_of_survey(context, names); },
                   .summary = true});
  for (Case& member : cases) {
    member.survey = survey.name;
    member.also_in = survey.also_in;
  }
  return cases;
}

}  // namespace bench
