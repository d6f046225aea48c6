// What `tune` gets out of our GPU when that is seen as one of unknown make, and how long it takes.

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <random>
#include <string>
#include <system_error>
#include <vector>

#include <scoria/fft.hpp>
#include <scoria/scoria.hpp>
#include <scoria/tune.hpp>

#include "harness/devices.hpp"
#include "harness/process.hpp"
#include "harness/timing.hpp"

namespace bench {
namespace {

using Word = std::uint32_t;

constexpr const char* tune_time_name = "tune.time";
/// Tells the program that it is the new process, and where its cache is.
constexpr const char* tune_folder_variable = "SCORIA_BENCH_TUNE_FOLDER";
constexpr const char* tune_report_file = "report.txt";

double tune_here(const Context& context, const std::filesystem::path& folder) {
  const scoria::Device plain = plain_device(context.device, folder);
  scoria::TuneOptions options;
  if (context.quick) options.rows = {"reduce"};
  const scoria::TuningReport report = scoria::tune(plain, options);
  require(report.all_right(), to_string(report));
  std::ofstream(folder / tune_report_file) << to_string(report);
  return 1e6 * report.seconds;
}

/// The cache that a new process has tuned into. Both cases share it.
struct TunedCache {
  explicit TunedCache(const Context& context)
      : microseconds(time_in_new_process(context, tune_time_name,
                                         scoria::detail::concat(tune_folder_variable, "=", folder.string()))) {}
  TunedCache(const TunedCache&) = delete;
  TunedCache& operator=(const TunedCache&) = delete;
  ~TunedCache() {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  }

  static const TunedCache& of(const Context& context) {
    if (context.mode != Mode::own) throw Skipped("it makes its own device");
    static const TunedCache cache(context);
    return cache;
  }

  std::filesystem::path folder = std::filesystem::temp_directory_path() / ("scoria-tune-" + std::to_string(getpid()));
  double microseconds;
};

Result tune_time(Context& context) {
  if (const char* folder = std::getenv(tune_folder_variable)) return {{tune_here(context, folder)}};
  const TunedCache& cache = TunedCache::of(context);
  std::ifstream report(cache.folder / tune_report_file);
  for (std::string line; std::getline(report, line);) context.notes.push_back(line);
  return {{cache.microseconds}};
}

/// The times of a sort, a scan and a sum of `words`, each with the device's own rows.
std::vector<double> times_with_rows(Context& context, const std::vector<Word>& words) {
  const scoria::Buffer<Word> in = context.queue.upload(words);
  const scoria::Buffer<Word> out(context.device, words.size());
  const scoria::RadixSort<Word> sort(context.device);
  const scoria::Scan<Word> scan(context.device);
  const scoria::Reduce<Word> reduce(context.device);
  const Word total = std::accumulate(words.begin(), words.end(), 0U);
  std::vector<double> times;

  times.push_back(time_on_device(context, {.prepare = [&](scoria::Commands& cmd) { cmd.copy(in, out); },
                                           .run = [&](scoria::Commands& cmd, std::size_t) { sort(cmd, out); }}));
  std::vector<Word> got = context.queue.download(out);
  require(std::ranges::is_sorted(got) && std::accumulate(got.begin(), got.end(), 0U) == total, "the sort is wrong");

  times.push_back(
      time_on_device(context, {.run = [&](scoria::Commands& cmd, std::size_t) { scan.inclusive(cmd, in, out); }}));
  context.queue.download(out, got);
  std::adjacent_difference(got.begin(), got.end(), got.begin());
  require(got == words, "the scan is wrong");

  const scoria::Span<Word> sum = out.subspan(0, 1);
  times.push_back(
      time_on_device(context, {.run = [&](scoria::Commands& cmd, std::size_t) { reduce.sum(cmd, in, sum); }}));
  require(context.queue.download(sum)[0] == total, "the sum is wrong");
  return times;
}

Result tuned_mean(Context& context) {
  const auto context_on = [&](const scoria::Device& device) {
    return Context{.device = device, .queue = scoria::Queue(device), .quick = context.quick, .shared = context.shared};
  };
  Context tuned = context_on(plain_device(context.device, TunedCache::of(context).folder));
  Context untuned = context_on(plain_device(context.device));
  double our_logs = 0;
  double table_logs = 0;
  for (const unsigned power : {20U, 26U}) {
    std::vector<Word> words(context.size(std::size_t{1} << power));
    std::ranges::generate(words, std::mt19937(power));
    const std::vector<double> ours = times_with_rows(tuned, words);
    const std::vector<double> before = times_with_rows(untuned, words);
    const std::vector<double> table = times_with_rows(context, words);
    for (std::size_t i = 0; i < ours.size(); ++i) {
      using scoria::detail::fixed;
      context.notes.push_back(scoria::detail::concat(std::array{"sort", "scan", "reduce"}.at(i), ".", power, ": ",
                                                     fixed(ours[i], 1), " us tuned, ", fixed(before[i], 1),
                                                     " untuned, ", fixed(table[i], 1), " with the table's row"));
      our_logs += std::log(ours[i]);
      table_logs += std::log(table[i]);
    }
  }
  return {{std::exp(our_logs / 6)}, Measurement{std::exp(table_logs / 6)}, "the table's rows"};
}

const Topic tune_topic([] {
  add_case(tune_time_name, tune_time);
  add_case("tuned.mean", tuned_mean);
});

}  // namespace
}  // namespace bench
