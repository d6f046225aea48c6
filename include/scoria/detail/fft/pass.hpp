#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <scoria/command/queue.hpp>
#include <scoria/detail/device/state.hpp>
#include <scoria/detail/fft/task.hpp>
#include <scoria/detail/fft/tuning.hpp>
#include <scoria/detail/fft/vkfft/adapt.hpp>
#include <scoria/glsl.hpp>
#include <scoria/kernel/kernel.hpp>

#if !defined(SCORIA_FFT_COMPILED)
#include <scoria/detail/fft/vkfft/generate.hpp>
#endif

namespace scoria::detail {

/// Drivers may compute an offset from an address in 32 bits.
inline constexpr std::uint64_t largest_fft_bytes = std::uint64_t{1} << 32U;

[[nodiscard]] inline std::uint64_t largest_scratch(const DeviceInfo& device) noexcept {
  return (std::min)(largest_fft_bytes, device.largest_allocation);
}

/// The compiled shader of one FftStep.
class FftKernel {
 public:
  FftKernel(const Device& device, const FftStep& step, const FftPorts& ports, const std::string& name)
      : kernel_(
            device,
            compile_glsl(fft_shader(step, ports), {.name = name, .cache_directory = device.state().cache_directory}),
            {.name = name}),
        groups_(spread(step.groups, device.info().limits)),
        buffers_(step.buffers),
        is_double_(ports.is_double) {}

  [[nodiscard]] std::size_t input() const noexcept { return buffers_[0]; }
  [[nodiscard]] std::size_t output() const noexcept { return buffers_[1]; }

  void operator()(Commands& cmd, const ByteRange& source, const ByteRange& target, const ByteRange& factors,
                  const std::vector<Buffer<std::byte>>& tables, const FftScaling& scaling) const {
    const auto table = [&](std::size_t i) {
      return BufferAccess{i + 2 < buffers_.size() ? tables[buffers_[i + 2]].bytes() : ByteRange{}};
    };
    kernel_(cmd, groups_, BufferAccess{source}, BufferAccess{target, Access::write}, BufferAccess{factors}, table(0),
            table(1), table(2), table(3), bits(scaling.conjugates_source ? -1 : 1), bits(scaling.scale),
            bits(scaling.conjugates_target ? -scaling.scale : scaling.scale));
  }

 private:
  static Groups spread(const std::array<std::uint32_t, 3>& grid, const VkPhysicalDeviceLimits& limits) {
    const std::uint64_t count = std::uint64_t{grid[0]} * grid[1] * grid[2];
    const std::uint64_t rows = divide_up(count, limits.maxComputeWorkGroupCount[0]);
    return Groups{divide_up(count, rows), rows};
  }

  [[nodiscard]] std::uint64_t bits(double value) const noexcept {
    return is_double_ ? std::bit_cast<std::uint64_t>(value) : std::bit_cast<std::uint32_t>(static_cast<float>(value));
  }

  Kernel kernel_;
  Groups groups_;
  std::vector<std::size_t> buffers_;
  bool is_double_;
};

[[nodiscard]] inline std::vector<Buffer<std::byte>> upload_tables(const Queue& queue, const FftProgram& program) {
  std::vector<Buffer<std::byte>> tables(program.buffers.size());
  for (std::size_t i = FftProgram::first_table; i < tables.size(); ++i) {
    if (program.buffers[i].empty()) continue;
    tables[i] = queue.upload(std::as_bytes(std::span(program.buffers[i])), {.name = "FFT table"});
    // A host's command buffer on another queue would not wait for it.
    queue.wait();
  }
  return tables;
}

/// The FftRunner.
inline void compute_tables(const Device& device, FftProgram& program, bool is_double) {
  const Queue queue(device);
  const std::vector<Buffer<std::byte>> tables = upload_tables(queue, program);
  queue.submit([&](Commands& cmd) {
    for (FftStep step : program.steps) {
      adapt_vkfft(step);
      const FftKernel kernel(device, step, {.is_double = is_double}, "FFT table");
      kernel(cmd, tables[kernel.input()].bytes(), tables[kernel.output()].bytes(), {}, tables, {});
    }
  });
  for (const FftStep& step : program.steps) {
    queue.download(tables[step.buffers[1]], std::as_writable_bytes(std::span(program.buffers[step.buffers[1]])));
  }
}

/// A transform of length 1.
[[nodiscard]] inline FftProgram generate_copy(const ArrangedTask& task) {
  const std::uint64_t count = task.lines.outer * task.lines.inner;
  const bool is_real = !task.source.is_complex && !task.target.is_complex;
  FftProgram program;
  program.steps.push_back(
      {concat(is_real ? concat(loads_real, stores_real) : "", glsl_macro("COUNT", count, "u"), R"glsl(
layout(local_size_x = 128) in;
void transform() {
  if (global_id.x < COUNT) store_output(global_id.x, load_input(global_id.x));
})glsl"),
       {static_cast<std::uint32_t>(divide_up(count, 128)), 1, 1},
       {FftProgram::data, FftProgram::data}});
  return program;
}

[[nodiscard]] inline FftProgram generate(const Device& device, const ArrangedTask& task, const FftTuning& tuning) {
  const DeviceInfo& info = device.info();
  if (task.lines.length == 1) return generate_copy(task);
  if (tuning.stockham.points != 0) return generate_stockham(task.lines, tuning.stockham, info.limits);
  FftProgram program =
      generate_with_vkfft(task.lines, tuning.vkfft, info.vendor_id, info.limits, largest_scratch(info),
                          [&](FftProgram& tables) { compute_tables(device, tables, task.lines.is_double); });
  for (FftStep& step : program.steps) adapt_vkfft(step);
  return program;
}

/// The dispatches of one task. The first reads the source and the last writes the target. What the program keeps in
/// its data in between goes to the target if that has the same form, and otherwise to scratch.
class FftPass {
 public:
  FftPass(const Device& device, const ArrangedTask& task, const FftTuning& tuning) : name_(task.name()) {
    const FftProgram program = generate(device, task, tuning);
    temporary_bytes_ = round_up(program.temporary_bytes, 256);
    const std::size_t count = program.steps.size();
    for (std::size_t i = 1; i < count; ++i) {
      const FftStep& step = program.steps[i];
      if (step.buffers[0] == FftProgram::data && !target_can_serve(task, step)) work_bytes_ = task.dense_bytes;
    }
    if (const std::uint64_t limit = largest_scratch(device.info()); scratch_bytes() > limit) {
      fail(ErrorKind::unsupported, name_, " needs ", scratch_bytes(), " bytes of scratch, but the limit is ", limit,
           ". Try next_fast_length, or a smaller shape.");
    }
    if (count == 0)
      fail(ErrorKind::unsupported, "No plan for ", name_, ": ", program.refusal, ". Try next_fast_length.");
    for (std::size_t i = 0; i < count; ++i) {
      const bool is_last = i + 1 == count;
      const FftPorts ports{.is_double = task.lines.is_double,
                           .source = i == 0 ? &task.source : nullptr,
                           .target = is_last ? &task.target : nullptr,
                           .conjugates = i == 0 && task.lines.kind == FftKind::complex,
                           .multiplies = is_last && task.multiplies,
                           .factor_count = task.factor_count};
      kernels_.emplace_back(device, program.steps[i], ports, count == 1 ? name_ : concat(name_, ", part ", i + 1));
    }
    tables_ = upload_tables(Queue(device), program);
  }

  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  [[nodiscard]] std::uint64_t scratch_bytes() const noexcept { return temporary_bytes_ + work_bytes_; }

  void operator()(Commands& cmd, const ByteRange& source, const ByteRange& target, const ByteRange& factors,
                  const ByteRange& scratch, const FftScaling& scaling) const {
    const auto between = [&](std::size_t buffer) {
      if (buffer == FftProgram::temporary) return ByteRange{scratch.owner, scratch.offset, temporary_bytes_};
      return work_bytes_ == 0 ? target : ByteRange{scratch.owner, scratch.offset + temporary_bytes_, work_bytes_};
    };
    for (const FftKernel& kernel : kernels_) {
      kernel(cmd, &kernel == &kernels_.front() ? source : between(kernel.input()),
             &kernel == &kernels_.back() ? target : between(kernel.output()), factors, tables_, scaling);
    }
  }

 private:
  /// A real target need not be aligned for a step that loads complex numbers.
  static bool target_can_serve(const ArrangedTask& task, const FftStep& reader) {
    return is_dense(task.target) && task.target.bytes() == task.dense_bytes &&
           (task.target.is_complex || has_mark(reader, loads_real));
  }

  std::string name_;
  std::vector<FftKernel> kernels_;
  std::vector<Buffer<std::byte>> tables_;
  std::uint64_t temporary_bytes_ = 0;
  std::uint64_t work_bytes_ = 0;
};

}  // namespace scoria::detail
