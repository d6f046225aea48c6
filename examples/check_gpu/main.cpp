// Checks every dispatcher on this machine's GPU, tunes, and prints a report to send in. Progress goes to standard
// error.

#include <charconv>
#include <chrono>
#include <exception>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>

#include <scoria/fft.hpp>
#include <scoria/tune.hpp>

#include "checks.hpp"

namespace {

constexpr std::string_view usage = R"(Usage: example_check_gpu [--seconds N] [--cache FOLDER]
  --seconds N     tune for about this long; 0 only checks (default: 45)
  --cache FOLDER  keep the rows there, for programs with that cache directory (default: SCORIA_CACHE_DIR)
SCORIA_DEVICE chooses the GPU. The exit status is 1 if a result was wrong, and 2 if the run could not be made.
)";

struct Request {
  scoria::DeviceOptions device;
  scoria::TuneOptions tuning;
};

std::optional<Request> parse(int argc, char** argv) {
  Request request;
  for (int i = 1; i < argc; i += 2) {
    if (i + 1 == argc) return std::nullopt;
    const std::string_view option = argv[i];
    const std::string_view value = argv[i + 1];
    unsigned seconds = 0;
    const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), seconds);
    if (option == "--cache") {
      request.device.cache_directory = value;
    } else if (option == "--seconds" && error == std::errc{} && end == value.data() + value.size()) {
      request.tuning.time_limit = std::chrono::seconds(seconds);
    } else {
      return std::nullopt;
    }
  }
  return request;
}

/// A check that throws has failed, and the others still run.
bool run_checks(const scoria::Queue& queue) {
  bool all_pass = true;
  for (const Check& check : all_checks()) {
    std::cout << "  " << check.name << ": " << std::flush;
    std::string outcome;
    try {
      outcome = check.passes(queue) ? "right" : "WRONG RESULT";
    } catch (const scoria::Error& error) {
      outcome = std::string("FAILED: ") + error.what();
    }
    std::cout << outcome << '\n';
    all_pass = all_pass && outcome == "right";
  }
  return all_pass;
}

bool run_tuning(const scoria::Device& device, scoria::TuneOptions options) {
  options.on_progress = [](const scoria::TuningProgress& progress) {
    std::cerr << "Tuning: " << static_cast<int>(100 * progress.fraction) << "% " << progress.row << '\n';
  };
  const scoria::TuningReport report = scoria::tune(device, options);
  std::cout << "\nRows\n" << to_string(report);
  bool is_saved = false;
  for (const scoria::TunedRow& row : report.rows) is_saved = is_saved || row.saved;
  std::cout << (is_saved ? "The rows are kept in the cache directory.\n"
                         : "The rows were not kept. To keep them, give --cache a folder that can be written.\n");
  return report.all_right();
}

}  // namespace

int main(int argc, char** argv) try {
  const std::optional<Request> request = parse(argc, argv);
  if (!request) {
    const bool asks_help = argc == 2 && std::string_view(argv[1]) == "--help";
    (asks_help ? std::cout : std::cerr) << usage;
    return asks_help ? 0 : 2;
  }
  const scoria::Device device(request->device);
  std::cout << "Scoria " << SCORIA_VERSION_MAJOR << '.' << SCORIA_VERSION_MINOR << '.' << SCORIA_VERSION_PATCH << " on "
            << device.info() << "\nChecks\n";
  bool is_right = run_checks(scoria::Queue(device));
  if (request->tuning.time_limit.count() > 0) is_right = run_tuning(device, request->tuning) && is_right;
  std::cout << (is_right
                    ? "\nAll results were right. Please send this report in, so that the table gets this GPU's rows.\n"
                    : "\nSome results were not right. Please send this report in as a bug.\n");
  return is_right ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
