// Sorts generated keys, or a file's, on the device, and checks the result against the standard library's.

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/scoria.hpp>

namespace {

constexpr const char* usage = R"(Usage: scripts/demo [--type TYPE] [--count N | FILE]

Sorts N random keys, or FILE, checks the result, and prints the rate beside std::sort's.

  FILE         a raw array in this machine's byte order, as NumPy's tofile writes it; it is only read
  --type TYPE  u32 (the default), i32, f32, u64, i64 or f64
  --count N    by default 16777216 on a GPU and 262144 on a CPU

SCORIA_DEVICE=index or part of a name chooses the device.
)";

struct Options {
  std::string type = "u32";
  std::optional<std::size_t> count;
  std::optional<std::filesystem::path> file;
  bool help = false;
};

std::size_t parse_count(std::string_view text) {
  std::size_t count = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), count);
  if (parsed.ec != std::errc{} || parsed.ptr != text.data() + text.size() || count == 0 || count > scoria::sort_limit) {
    throw std::runtime_error("--count is \"" + std::string(text) + "\"; give a whole number from 1 to " +
                             std::to_string(scoria::sort_limit) + ".");
  }
  return count;
}

Options parse(const std::vector<std::string>& words) {
  Options options;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const auto value = [&] {
      if (word + 1 == words.end()) throw std::runtime_error(*word + " needs a value; see --help.");
      return *++word;
    };
    if (*word == "--help" || *word == "-h") {
      options.help = true;
    } else if (*word == "--type") {
      options.type = value();
    } else if (*word == "--count") {
      options.count = parse_count(value());
    } else if (word->starts_with("--") || options.file) {
      throw std::runtime_error("Unexpected \"" + *word + "\"; see --help.");
    } else {
      options.file = *word;
    }
  }
  if (options.file && options.count) throw std::runtime_error("Give a file or --count, not both.");
  return options;
}

template <class Key>
std::vector<Key> read_keys(const std::filesystem::path& path) {
  const auto refuse = [&](const std::string& reason) {
    return std::runtime_error(path.string() + ": " + reason + ".");
  };
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(path, error);
  if (error) throw refuse(error.message());
  if (bytes == 0) throw refuse("it is empty");
  if (bytes % sizeof(Key) != 0) {
    throw refuse("its " + std::to_string(bytes) + " bytes are no whole number of " + std::to_string(sizeof(Key)) +
                 "-byte keys; check --type");
  }
  if (bytes / sizeof(Key) > scoria::sort_limit)
    throw refuse("it has over " + std::to_string(scoria::sort_limit) + " keys");
  std::vector<Key> keys(static_cast<std::size_t>(bytes / sizeof(Key)));
  std::ifstream file(path, std::ios::binary);
  char* const raw = reinterpret_cast<char*>(keys.data());
  if (!file.read(raw, static_cast<std::streamsize>(bytes))) throw refuse("it cannot be read");
  if (std::string_view(raw, keys.size() * sizeof(Key)).starts_with("\x93NUMPY"))
    throw refuse("it has a .npy header; save it with tofile");
  return keys;
}

template <class Key>
std::vector<Key> random_keys(std::size_t count) {
  std::mt19937_64 random(1);
  std::normal_distribution<double> normal;
  std::vector<Key> keys(count);
  for (Key& key : keys)
    key = std::is_floating_point_v<Key> ? static_cast<Key>(normal(random)) : static_cast<Key>(random());
  return keys;
}

/// Scoria's order, which puts NaNs last.
template <class Key>
bool before(Key a, Key b) {
  if constexpr (std::is_floating_point_v<Key>) return a < b || (std::isnan(b) && !std::isnan(a));
  return a < b;
}

template <class Work>
double seconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void print_rate(const char* name, std::size_t count, double seconds) {
  std::printf("%-10s %10.3f ms %10.1f million keys/s\n", name, seconds * 1e3,
              static_cast<double>(count) / seconds / 1e6);
}

template <class Key>
bool run(const Options& options) {
  std::vector<Key> input = options.file ? read_keys<Key>(*options.file) : std::vector<Key>{};
  const scoria::Device device;
  const bool on_cpu = device.info().type == scoria::DeviceType::cpu;
  if (!options.file) input = random_keys<Key>(options.count.value_or(on_cpu ? 1U << 18U : 1U << 24U));
  const scoria::RadixSort<Key> sort(device);
  std::printf("device     %s, %s\n", device.info().name.c_str(), std::string(to_string(sort.tuning().path)).c_str());
  if (on_cpu) std::puts("           This is a software driver on the CPU, not a GPU: right, but slow.");
  std::printf("keys       %zu of %s\n", input.size(), options.type.c_str());

  const scoria::Queue queue(device);
  const scoria::Buffer<Key> keys = queue.upload(input);
  const scoria::Buffer<Key> sorted(device, input.size());
  const scoria::CommandList list = queue.record([&](scoria::Commands& cmd) { sort.sort_copy(cmd, keys, sorted); });
  // The best of two seconds, which a GPU may need to leave its idle clock.
  double best = seconds_of([&] { queue.submit(list).wait(); });
  for (double spent = 0; spent < (on_cpu ? 0.1 : 2.0);) {
    const double seconds = seconds_of([&] { queue.submit(list).wait(); });
    best = std::min(best, seconds);
    spent += seconds;
  }
  print_rate("Scoria", input.size(), best);

  const auto in_order = [](Key a, Key b) { return before(a, b); };
  std::vector<Key> expected = input;
  print_rate("std::sort", input.size(), seconds_of([&] { std::sort(expected.begin(), expected.end(), in_order); }));
  if constexpr (std::is_floating_point_v<Key>) {
    // Equal floats can differ in their bits, so their order shows.
    std::stable_sort(input.begin(), input.end(), in_order);
    expected = input;
  }
  const bool right = std::memcmp(queue.download(sorted).data(), expected.data(), expected.size() * sizeof(Key)) == 0;
  std::puts(right ? "The results are equal." : "THE RESULTS DIFFER.");
  return right;
}

bool run_type(const Options& options) {
  if (options.type == "u32") return run<std::uint32_t>(options);
  if (options.type == "i32") return run<std::int32_t>(options);
  if (options.type == "f32") return run<float>(options);
  if (options.type == "u64") return run<std::uint64_t>(options);
  if (options.type == "i64") return run<std::int64_t>(options);
  if (options.type == "f64") return run<double>(options);
  throw std::runtime_error("--type is \"" + options.type + "\"; give u32, i32, f32, u64, i64 or f64.");
}

}  // namespace

int main(int argc, char** argv) try {
  const Options options = parse({argv + 1, argv + argc});
  if (options.help) {
    std::fputs(usage, stdout);
    return 0;
  }
  return run_type(options) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
