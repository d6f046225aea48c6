#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "harness/choice.hpp"
#include "harness/cuda.hpp"
#include "harness/devices.hpp"
#include "harness/host.hpp"
#include "harness/options.hpp"
#include "harness/report.hpp"

namespace bench {
namespace {

bool is_skip(const std::exception& fault) {
  const auto* error = dynamic_cast<const scoria::Error*>(&fault);
  if (error == nullptr) return dynamic_cast<const Skipped*>(&fault) != nullptr;
  return error->kind() == scoria::ErrorKind::unsupported || error->kind() == scoria::ErrorKind::out_of_memory;
}

class Runner {
 public:
  Runner(Options options, std::string program) : options_(std::move(options)), program_(std::move(program)) {
    // An open CUDA context also keeps the GPU from dropping to its idle clock between our submissions.
    if constexpr (cuda::built) has_cuda_ = cuda::open(devices_.own().info().uuid.data());
  }

  /// False if a case failed.
  bool run(const std::vector<Choice>& choices) {
    std::size_t width = 0;
    for (const Choice& choice : choices) width = std::max(width, choice.name().size());
    const Report report(options_.tsv, width, opening_notes());
    compile(choices);
    bool passed = true;
    for (std::size_t i = 0; i < choices.size(); ++i) {
      if (!options_.sweep && i > 0 && choices[i].chosen.name != choices[i - 1].chosen.name) shared_.clear();
      report.starting(choices[i].name(), i + 1, choices.size());
      passed = run_one(choices[i], report) && passed;
    }
    return passed;
  }

 private:
  Context& context_of(Mode mode) {
    if (!contexts_.contains(mode)) {
      const scoria::Device device = devices_.make(mode);
      std::unique_ptr<Context> made(new Context{.mode = mode,
                                                .device = device,
                                                .queue = scoria::Queue(device),
                                                .has_cuda = has_cuda_,
                                                .quick = options_.quick,
                                                .steps = options_.steps,
                                                .program = program_,
                                                .shared = shared_});
      contexts_[mode] = std::move(made);
    }
    return *contexts_[mode];
  }

  [[nodiscard]] std::vector<std::string> opening_notes() const {
    const scoria::DeviceInfo& info = devices_.own().info();
    std::vector<std::string> notes{"device: " + info.name, "driver: " + info.driver + " " + info.driver_version};
    std::string peers = "not built; its peers are left out";
    if constexpr (cuda::built) peers = has_cuda_ ? cuda::version() : "not on this device; its peers are left out";
    notes.push_back("CUDA: " + peers);
    notes.push_back("seed: " + std::to_string(options_.seed));
    if (options_.quick) {
      notes.emplace_back("--quick: inputs are smaller than the names say");
    } else if (info.type == scoria::DeviceType::cpu) {
      notes.emplace_back("this device is a CPU: large cases take minutes; try --quick or a filter");
    }
    return notes;
  }

  /// What fails here fails again in its case, which reports it. One mode at a time: see `plain_device`.
  void compile(const std::vector<Choice>& choices) {
    std::map<Context*, std::vector<const Case*>> jobs;
    for (const Choice& choice : choices) {
      try {
        if (choice.chosen.compile) jobs[&context_of(choice.mode)].push_back(&choice.chosen);
      } catch (const std::exception&) {
      }
    }
    for (auto& [context, cases] : jobs) compile(*context, cases);
  }

  static void compile(Context& context, std::vector<const Case*>& cases) {
    // Neighbours tend to need the same kernels, and would wait for each other.
    std::shuffle(cases.begin(), cases.end(), std::minstd_rand());
    for_each_task(cases.size(), [&](std::size_t i) {
      try {
        cases[i]->compile(context);
      } catch (const std::exception&) {
      }
    });
  }

  bool run_one(const Choice& choice, const Report& report) {
    bool passed = true;
    try {
      Context& context = context_of(choice.mode);
      context.notes.clear();
      const Result result = choice.chosen.run(context);
      context.results[choice.chosen.name] = result;
      report.finished(choice.name(), result, context.notes);
    } catch (const std::exception& fault) {
      passed = is_skip(fault);
      report.abandoned(choice.name(), std::string(passed ? "skipped: " : "FAILED: ") + fault.what());
    }
    for (const auto& [mode, context] : contexts_) {
      if (!options_.sweep) context->cached.clear();
      context->device.drain();
    }
    return passed;
  }

  Options options_;
  std::string program_;
  Devices devices_;
  bool has_cuda_ = false;
  Cache shared_;
  std::map<Mode, std::unique_ptr<Context>> contexts_;
};

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  const bench::Options options = bench::parse_options({argv + 1, argv + argc});
  if (options.help) {
    std::fputs(bench::usage, stdout);
    return 0;
  }
  const std::vector<bench::Choice> choices = bench::choose_cases(options);
  if (options.list) {
    for (const bench::Choice& choice : choices) std::puts(choice.name().c_str());
    return 0;
  }
  // The cases that time compiling choose their own caches.
  unsetenv("SCORIA_CACHE_DIR");
  return bench::Runner(options, argv[0]).run(choices) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
