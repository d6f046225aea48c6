#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/detail/fft/generate.hpp>

namespace scoria::detail {

/// The compiled passes of one axis. The first reads the source and the last writes the target. What they keep in
/// FftCode::data in between goes to the target if that has the same form, and otherwise to scratch.
class AxisPlan {
 public:
  AxisPlan(const Device& device, const ArrangedAxis& problem, const AxisTuning& tuning) : name_(problem.name()) {
    const FftCode code = generate(device, problem, tuning);
    temporary_bytes_ = round_up(code.temporary_bytes, 256);
    const std::size_t count = code.passes.size();
    for (std::size_t i = 1; i < count; ++i) {
      const FftPass& pass = code.passes[i];
      if (pass.buffers[0] == FftCode::data && !target_can_serve(problem, pass)) work_bytes_ = problem.dense_bytes;
    }
    if (const std::uint64_t limit = largest_scratch(device.info()); scratch_bytes() > limit) {
      fail(ErrorKind::unsupported, name_, " needs ", scratch_bytes(), " bytes of scratch, but the limit is ", limit,
           ". ", advice(problem.lines));
    }
    if (count == 0)
      fail(ErrorKind::unsupported, "No plan for ", name_, ": ", code.refusal, ". ", advice(problem.lines));
    for (std::size_t i = 0; i < count; ++i) {
      const bool is_last = i + 1 == count;
      const PassIo io{.is_double = problem.lines.is_double,
                      .source = i == 0 ? &problem.source : nullptr,
                      .target = is_last ? &problem.target : nullptr,
                      .conjugates = i == 0 && problem.lines.kind == FftKind::complex,
                      .multiplies = is_last && problem.multiplies,
                      .correlates = problem.correlates,
                      .factor_count = problem.factor_count};
      kernels_.emplace_back(device, code.passes[i], io, count == 1 ? name_ : concat(name_, ", part ", i + 1));
    }
    tables_ = make_tables(device, code, problem.lines.is_double);
  }

  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  [[nodiscard]] std::uint64_t scratch_bytes() const noexcept { return temporary_bytes_ + work_bytes_; }

  void operator()(Commands& cmd, const ByteRange& source, const ByteRange& target, const ByteRange& factors,
                  const ByteRange& scratch, const FftScaling& scaling) const {
    const auto between = [&](std::size_t buffer) {
      if (buffer == FftCode::temporary) return ByteRange{scratch.owner, scratch.offset, temporary_bytes_};
      return work_bytes_ == 0 ? target : ByteRange{scratch.owner, scratch.offset + temporary_bytes_, work_bytes_};
    };
    for (const FftKernel& kernel : kernels_) {
      kernel(cmd, &kernel == &kernels_.front() ? source : between(kernel.input()),
             &kernel == &kernels_.back() ? target : between(kernel.output()), factors, tables_, scaling);
    }
  }

 private:
  static std::string_view advice(const FftLines& lines) {
    if (is_smooth(lines.complex_length())) return "Try a smaller shape.";
    if (lines.type != 1) return "Try next_fast_length, or a smaller shape.";
    return lines.kind == FftKind::dct ? "Try one more than a next_fast_length, or a smaller shape."
                                      : "Try one less than a next_fast_length, or a smaller shape.";
  }

  /// A real target need not be aligned for a pass that loads complex numbers.
  static bool target_can_serve(const ArrangedAxis& problem, const FftPass& reader) {
    return is_dense(problem.target) && problem.target.bytes() == problem.dense_bytes &&
           (problem.target.is_complex || reader.loads_real);
  }

  std::string name_;
  std::vector<FftKernel> kernels_;
  std::vector<Buffer<std::byte>> tables_;
  std::uint64_t temporary_bytes_ = 0;
  std::uint64_t work_bytes_ = 0;
};

}  // namespace scoria::detail
