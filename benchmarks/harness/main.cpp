#include <algorithm>
#include <cstdio>
#include <exception>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "harness/case.hpp"
#include "harness/cuda.hpp"
#include "harness/report.hpp"

namespace bench {
namespace {

constexpr const char* usage = R"(Usage: scripts/bench [OPTION...] [FILTER...]

Times Scoria beside its peers and checks their results. Runs the cases whose names contain a FILTER, or all.

  --tsv     print name, our microseconds and the peer's (nan without one), separated by tabs
  --list    print the names of the cases and run nothing
  --sweep   run the variants of the cases that try other tuning
  --quick   shrink every input, to see that the cases work; the times mean nothing

SCORIA_DEVICE=index or part of a name chooses the device.
)";

struct Options {
  bool tsv = false;
  bool list = false;
  bool sweep = false;
  bool quick = false;
  bool help = false;
  std::vector<std::string> filters;
};

Options parse(const std::vector<std::string>& arguments) {
  Options options;
  const std::map<std::string_view, bool*> flags{{"--tsv", &options.tsv},     {"--list", &options.list},
                                                {"--sweep", &options.sweep}, {"--quick", &options.quick},
                                                {"--help", &options.help},   {"-h", &options.help}};
  for (const std::string& argument : arguments) {
    if (argument.starts_with('-')) {
      require(flags.contains(argument), "Unknown option " + argument + "; see --help.");
      *flags.at(argument) = true;
    } else {
      options.filters.push_back(argument);
    }
  }
  return options;
}

std::vector<Case> choose_cases(const Options& options) {
  const auto matches = [&](const Case& candidate, const std::string& filter) {
    return candidate.sweep == options.sweep && candidate.name.find(filter) != std::string::npos;
  };
  const std::vector<std::string> filters = options.filters.empty() ? std::vector<std::string>{""} : options.filters;
  std::vector<Case> cases = all_cases();
  for (const std::string& filter : filters) {
    require(std::any_of(cases.begin(), cases.end(), [&](const Case& candidate) { return matches(candidate, filter); }),
            "No case's name contains \"" + filter + "\"; see --list.");
  }
  std::erase_if(cases, [&](const Case& candidate) {
    return std::none_of(filters.begin(), filters.end(), [&](const std::string& f) { return matches(candidate, f); });
  });
  return cases;
}

std::vector<std::string> notes_on(const Context& context) {
  const scoria::DeviceInfo& info = context.device.info();
  std::vector<std::string> notes{"device: " + info.name, "driver: " + info.driver + " " + info.driver_version};
  std::string peers = "not built; its peers are left out";
  if constexpr (cuda::built) peers = context.has_cuda ? cuda::version() : "not on this device; its peers are left out";
  notes.push_back("CUDA: " + peers);
  if (context.quick) {
    notes.emplace_back("--quick: inputs are smaller than the names say");
  } else if (info.type == scoria::DeviceType::cpu) {
    notes.emplace_back("this device is a CPU: large cases take minutes; try --quick or a filter");
  }
  return notes;
}

/// False if the case failed.
bool run_case(const Case& current, Context& context, const Report& report) {
  try {
    const Result result = current.run(context);
    context.results[current.name] = result;
    report.finished(current.name, result);
  } catch (const std::exception& fault) {
    const auto* error = dynamic_cast<const scoria::Error*>(&fault);
    const bool skipped = error != nullptr ? error->kind() == scoria::ErrorKind::unsupported ||
                                                error->kind() == scoria::ErrorKind::out_of_memory
                                          : dynamic_cast<const Skipped*>(&fault) != nullptr;
    report.abandoned(current.name, std::string(skipped ? "skipped: " : "FAILED: ") + fault.what());
    return skipped;
  }
  return true;
}

bool run_cases(const std::vector<Case>& cases, const Options& options, const std::string& program) {
  const scoria::Device device;
  Context context{.device = device, .queue = scoria::Queue(device), .quick = options.quick, .program = program};
  // An open CUDA context also keeps the GPU from dropping to its idle clock between our submissions.
  if constexpr (cuda::built) context.has_cuda = cuda::open(device.info().uuid.data());

  std::size_t width = 0;
  for (const Case& current : cases) width = std::max(width, current.name.size());
  const Report report(options.tsv, width, notes_on(context));
  bool passed = true;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    report.starting(cases[i].name, i + 1, cases.size());
    passed = run_case(cases[i], context, report) && passed;
    if (!options.sweep) context.cache.reset();
    device.drain();
  }
  return passed;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  const bench::Options options = bench::parse({argv + 1, argv + argc});
  if (options.help) {
    std::fputs(bench::usage, stdout);
    return 0;
  }
  const std::vector<bench::Case> cases = bench::choose_cases(options);
  if (options.list) {
    for (const bench::Case& current : cases) std::puts(current.name.c_str());
    return 0;
  }
  return bench::run_cases(cases, options, argv[0]) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
