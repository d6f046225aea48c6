#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <scoria/memory/buffer.hpp>

#include "harness/timing.hpp"
#include "sort/sorter.hpp"
#include "sort/workload.hpp"

namespace bench {

/// The arguments of our sort for each run of a batch, on the device.
class SortBuffers {
 public:
  /// The contents are undefined.
  SortBuffers(const scoria::Device& device, const Problem& problem, std::size_t offset_count, std::size_t elements)
      : keys(device, elements * problem.type.bytes()), problem_(problem) {
    if (problem.has_values) values = {device, elements};
    if (problem.cut) offsets = {device, offset_count};
    if (problem.indirect) count = {device, 1};
  }

  /// For the run that starts at element `first`.
  [[nodiscard]] SortArguments arguments(std::size_t first) const {
    SortArguments call{keys.subspan(first * problem_.type.bytes(), problem_.capacity() * problem_.type.bytes())};
    if (problem_.has_values) call.values = values.subspan(first, problem_.capacity());
    if (problem_.row_length != 0) call.segments = scoria::Segments::rows(problem_.row_length);
    if (problem_.cut) call.segments = scoria::Segments::offsets(offsets);
    if (problem_.indirect) call.options.count = count;
    call.options.end_bit = problem_.end_bit;
    return call;
  }

  scoria::Buffer<std::byte> keys;
  scoria::Buffer<std::uint32_t> values;
  scoria::Buffer<std::uint32_t> offsets;
  scoria::Buffer<std::uint32_t> count;

 private:
  Problem problem_;
};

/// A workload on the device, which any number of sorters can be timed on.
class DeviceWorkload {
 public:
  DeviceWorkload(Context& context, const Workload& work)
      : context_(context),
        work_(work),
        sorted_(context.device, work.problem, work.offsets.size(), work.batch * work.stride),
        keys_(context.queue.upload(work.input.keys)) {
    if (work.problem.has_values) values_ = context.queue.upload(work.input.values);
    if (work.problem.cut) context.queue.upload(work.offsets, sorted_.offsets);
    if (work.problem.indirect) {
      context.queue.upload(std::vector{static_cast<std::uint32_t>(work.problem.count)}, sorted_.count);
    }
  }

  /// Checks the result too.
  [[nodiscard]] Measurement time(const Sorter& sorter) const {
    const auto run = [&](scoria::Commands& cmd, std::size_t i) { sorter.record(cmd, arguments(i)); };
    const double microseconds =
        time_on_device(context_, {[&](scoria::Commands& cmd) { restore(cmd); }, run, work_.batch});
    context_.queue.download(sorted_.keys.subspan(0, keys_.size()), work_.output.keys);
    if (!values_.empty()) context_.queue.download(sorted_.values.subspan(0, values_.size()), work_.output.values);
    work_.check_output("our");
    return {microseconds, sorter.scratch_bytes(arguments(0))};
  }

 private:
  [[nodiscard]] SortArguments arguments(std::size_t run) const { return sorted_.arguments(run * work_.stride); }

  void restore(scoria::Commands& cmd) const {
    cmd.copy(keys_, sorted_.keys.subspan(0, keys_.size()));
    if (!values_.empty()) cmd.copy(values_, sorted_.values.subspan(0, values_.size()));
  }

  Context& context_;
  const Workload& work_;
  SortBuffers sorted_;
  scoria::Buffer<std::byte> keys_;
  scoria::Buffer<std::uint32_t> values_;
};

}  // namespace bench
