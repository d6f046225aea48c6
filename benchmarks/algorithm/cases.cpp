#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <scoria/algorithm/reduce.hpp>
#include <scoria/algorithm/scan.hpp>
#include <scoria/algorithm/select.hpp>

#include "algorithm/peers.hpp"
#include "harness/case.hpp"
#include "harness/cuda.hpp"
#include "harness/host.hpp"
#include "harness/timing.hpp"

namespace bench {
namespace {

using scoria::Buffer;
using scoria::Commands;
using std::uint32_t;

HostArray<uint32_t> random_words(std::size_t count, std::uint64_t seed, uint32_t mask = ~0U) {
  return {count, [=](std::size_t i) { return static_cast<uint32_t>(random_bits(i, seed)) & mask; }};
}

/// Times `run`, after clearing `output` so that an earlier variant's result cannot pass for its own.
template <class T, class Run>
double time_into(Context& context, const Buffer<T>& output, std::size_t count, const Run& run) {
  context.queue.submit([&](Commands& cmd) { cmd.fill(output, T{}); });
  return time_on_device(context, {.run = [&](Commands& cmd, std::size_t) { run(cmd); }, .batch = batch_for(count)});
}

class ScanCase {
 public:
  using Tuning = scoria::ScanTuning;
  static constexpr auto row = &scoria::AlgorithmTuning::scan;

  ScanCase(Context& context, std::size_t count)
      : input_(random_words(count, 0)), output_(count), in_(context.queue.upload(input_)), out_(context.device, count) {
    if constexpr (cuda::built) {
      if (!context.has_cuda) return;
      peer_ = peers::exclusive_sum(input_.data(), output_.data(), count);
      require(is_right(), "CUB's sums are wrong");
    }
  }

  Result run(Context& context, const Tuning& tuning) {
    const scoria::Scan<uint32_t> scan(context.device, tuning);
    const double time = time_into(context, out_, in_.size(), [&](Commands& cmd) { scan.exclusive(cmd, in_, out_); });
    context.queue.download(out_, output_);
    require(is_right(), "our sums are wrong");
    return {{time, scan.scratch_bytes(in_.size())}, peer_, "CUB"};
  }

 private:
  [[nodiscard]] bool is_right() const {
    return all_of(input_.size(),
                  [&](std::size_t i) { return output_[i] == (i == 0 ? 0 : output_[i - 1] + input_[i - 1]); });
  }

  HostArray<uint32_t> input_;
  HostArray<uint32_t> output_;
  Buffer<uint32_t> in_;
  Buffer<uint32_t> out_;
  std::optional<Measurement> peer_;
};

class ReduceCase {
 public:
  using Tuning = scoria::ReduceTuning;
  static constexpr auto row = &scoria::AlgorithmTuning::reduce;

  ReduceCase(Context& context, std::size_t count) : out_(context.device, 1) {
    const HostArray<float> input(count, [](std::size_t i) { return static_cast<float>(random_unit(i)); });
    expected_ = sum_of(count, [&](std::size_t i) { return double{input[i]}; });
    in_ = context.queue.upload(input);
    if constexpr (cuda::built) {
      if (!context.has_cuda) return;
      float sum = 0;
      peer_ = peers::sum(input.data(), sum, count);
      require(is_right(sum), "CUB's sum is wrong");
    }
  }

  Result run(Context& context, const Tuning& tuning) {
    const scoria::Reduce<float> reduce(context.device, tuning);
    const double time = time_into(context, out_, in_.size(), [&](Commands& cmd) { reduce.sum(cmd, in_, out_); });
    require(is_right(context.queue.download(out_)[0]), "our sum is wrong");
    return {{time, reduce.scratch_bytes(in_.size())}, peer_, "CUB"};
  }

 private:
  [[nodiscard]] bool is_right(float sum) const { return std::abs(sum - expected_) <= 2e-6 * expected_; }

  double expected_ = 0;
  Buffer<float> in_;
  Buffer<float> out_;
  std::optional<Measurement> peer_;
};

class SelectCase {
 public:
  using Tuning = scoria::ScanTuning;
  static constexpr auto row = &scoria::AlgorithmTuning::select;

  SelectCase(Context& context, std::size_t count)
      : expected_(count), output_(count), out_(context.device, count), kept_(context.device, 1) {
    const HostArray<uint32_t> input = random_words(count, 0);
    const HostArray<uint32_t> flags = random_words(count, 1, 1);
    for (std::size_t i = 0; i < count; ++i) {
      expected_[expected_count_] = input[i];
      expected_count_ += flags[i];
    }
    in_ = context.queue.upload(input);
    flags_ = context.queue.upload(flags);
    if constexpr (cuda::built) {
      if (!context.has_cuda) return;
      uint32_t kept = 0;
      peer_ = peers::select_flagged(input.data(), flags.data(), output_.data(), kept, count);
      require(is_right(kept), "CUB's selection is wrong");
    }
  }

  Result run(Context& context, const Tuning& tuning) {
    const scoria::Select<uint32_t> select(context.device, tuning);
    const auto run = [&](Commands& cmd) { select.flagged(cmd, in_, flags_, out_, kept_); };
    const double time = time_into(context, out_, in_.size(), run);
    context.queue.download(out_, output_);
    require(is_right(context.queue.download(kept_)[0]), "our selection is wrong");
    return {{time, select.scratch_bytes(in_.size())}, peer_, "CUB"};
  }

 private:
  [[nodiscard]] bool is_right(std::size_t kept) const {
    return kept == expected_count_ && all_of(kept, [&](std::size_t i) { return output_[i] == expected_[i]; });
  }

  HostArray<uint32_t> expected_;
  std::size_t expected_count_ = 0;
  HostArray<uint32_t> output_;
  Buffer<uint32_t> in_;
  Buffer<uint32_t> flags_;
  Buffer<uint32_t> out_;
  Buffer<uint32_t> kept_;
  std::optional<Measurement> peer_;
};

template <class Kind>
Result run(Context& context, const std::string& name, unsigned log_count, const typename Kind::Tuning& tuning) {
  return context.cached(name, [&] { return Kind(context, context.size(std::size_t{1} << log_count)); })
      .run(context, tuning);
}

template <class Kind>
void add_sizes(const std::string& prefix) {
  for (const unsigned log_count : {14U, 20U, 26U}) {
    const std::string name = prefix + "." + std::to_string(log_count);
    const auto run_row = [=](Context& context) {
      return run<Kind>(context, name, log_count, scoria::algorithm_tuning(context.device.info()).*Kind::row);
    };
    add_case({.name = name,
              .run = run_row,
              .also_in = name == "scan.u32.26" ? std::vector{Mode::plain} : std::vector<Mode>{}});
  }
}

template <class Kind>
void add_variant(const std::string& prefix, const typename Kind::Tuning& tuning, const std::string& more = {}) {
  const std::string name = prefix + ".26";
  add_sweep(name + "/" + std::to_string(tuning.threads) + "x" + std::to_string(tuning.items) + more,
            [=](Context& context) { return run<Kind>(context, name, 26, tuning); });
}

using Shapes = std::initializer_list<std::pair<uint32_t, uint32_t>>;

template <class Kind>
void add_look_back_variants(const std::string& prefix, Shapes shapes) {
  for (const auto& [threads, items] : shapes) {
    add_variant<Kind>(prefix, {.threads = threads, .items = items});
    add_variant<Kind>(prefix, {.threads = threads, .items = items, .window = 32}, ".window32");
    add_variant<Kind>(prefix, {.threads = threads, .items = items, .tickets = false}, ".no_tickets");
  }
}

const Topic algorithm_topic([] {
  add_sizes<ScanCase>("scan.u32");
  add_sizes<ReduceCase>("reduce.f32");
  add_sizes<SelectCase>("select.u32");

  add_look_back_variants<ScanCase>(
      "scan.u32", {{128, 9}, {256, 7}, {256, 11}, {256, 19}, {512, 5}, {512, 9}, {512, 15}, {512, 19}, {1024, 7}});
  for (const uint32_t threads : {128U, 256U, 512U, 1024U}) {
    for (const uint32_t items : {8U, 16U, 32U}) add_variant<ReduceCase>("reduce.f32", {threads, items});
  }
  add_look_back_variants<SelectCase>("select.u32", {{128, 9}, {256, 8}, {256, 16}, {256, 24}, {512, 8}, {512, 16}});
});

}  // namespace
}  // namespace bench
