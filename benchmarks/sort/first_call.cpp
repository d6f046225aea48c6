// What the first sort of a program costs the host, with no kernel in any cache.

#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>

#include <scoria/sort/radix_sort.hpp>

#include "harness/process.hpp"
#include "harness/repeat.hpp"
#include "sort/compare.hpp"
#include "sort/keys.hpp"

namespace bench {
namespace {

constexpr const char* first_call_name = "sort.first_call";
/// Tells the program that it is the new process.
constexpr const char* first_call_variable = "SCORIA_BENCH_FIRST_CALL";

double first_call_here(const Context& context) {
  const Workload work(
      sized(context,
            {.type = key_types::f64, .has_values = true, .count = 1U << 24U, .keys = distributions::normal_doubles}));
  const scoria::Buffer<double> keys(context.device, work.batch * work.stride);
  const scoria::Buffer<std::uint32_t> values(context.device, keys.size());
  std::optional<scoria::RadixSort<double, std::uint32_t>> sort;
  std::optional<scoria::CommandList> list;
  const double microseconds = microseconds_of([&] {
    sort.emplace(context.device);
    list = context.queue.record([&](scoria::Commands& cmd) {
      for (std::size_t first = 0; first < keys.size(); first += work.stride) {
        (*sort)(cmd, keys.subspan(first, work.problem.count), values.subspan(first, work.problem.count));
      }
    });
  });
  // Only now, because a transfer may compile a kernel and so warm the driver up.
  context.queue.upload(work.input.keys, keys.as<std::byte>());
  context.queue.upload(work.input.values, values);
  context.queue.submit(*list);
  context.queue.download(keys.as<std::byte>(), work.output.keys);
  context.queue.download(values, work.output.values);
  work.check_output("our");
  return microseconds;
}

Result first_call(Context& context) {
  if (std::getenv(first_call_variable) != nullptr) return {{first_call_here(context)}};
  return {{time_in_new_process(context, first_call_name, std::string(first_call_variable) + "=1")}};
}

const Topic first_call_topic([] { add_case(first_call_name, first_call); });

}  // namespace
}  // namespace bench
