#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/detail/fft/generate.hpp>

namespace scoria::detail {

/// The compiled passes of one axis. The first reads the source and the last writes the target. What they keep in
/// FftCode::data in between goes to the target if that has the same form, and otherwise to scratch.
class AxisPlan {
 public:
  AxisPlan(const Device& device, const ArrangedAxis& problem, const AxisTuning& tuning)
      : device_(device), problem_(problem), tuning_(tuning), name_(problem.name()) {
    // Scoria's own shaders ignore the imaginary parts at the ends of a real line by themselves, at less cost.
    if (tuning.stockham) problem_.source.axes.back().first_edge = problem_.source.axes.back().last_edge = FftEdge::none;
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
    passes_ = code.passes;
    std::vector<FftKernel> setup;
    const auto compile_part = [&](std::size_t part) {
      if (part == 0) (problem.has_callback() ? counted_ : whole_) = compile(problem.has_callback());
      if (part == 1) setup = compile_for_tables(device, code.setup, problem.lines.is_double);
    };
    code.setup.empty() ? compile_part(0) : run_side_by_side(2, compile_part);
    tables_ = make_tables(device, code, setup);
  }

  [[nodiscard]] const AxisTuning& tuning() const noexcept { return tuning_; }
  [[nodiscard]] std::uint64_t scratch_bytes() const noexcept { return temporary_bytes_ + work_bytes_; }

  /// A whole batch has shaders without any test of the count. The others are compiled when first needed.
  [[nodiscard]] const std::vector<FftKernel>& kernels_for(std::uint64_t batch) const {
    if (batch == planned_batch() && !whole_.empty()) return whole_;
    const std::lock_guard lock(mutex_);
    if (counted_.empty()) counted_ = compile(true);
    return counted_;
  }

  void operator()(Commands& cmd, const ByteRange& source, const ByteRange& target, const ByteRange& factors,
                  const ByteRange& scratch, const FftScaling& scaling, const PieceArguments& piece) const {
    const std::vector<FftKernel>& kernels = kernels_for(piece.batch);
    const auto between = [&](std::size_t buffer) {
      if (buffer == FftCode::temporary) return ByteRange{scratch.owner, scratch.offset, temporary_bytes_};
      return work_bytes_ == 0 ? target : ByteRange{scratch.owner, scratch.offset + temporary_bytes_, work_bytes_};
    };
    for (const FftKernel& kernel : kernels) {
      kernel(cmd, &kernel == &kernels.front() ? source : between(kernel.input()),
             &kernel == &kernels.back() ? target : between(kernel.output()), factors, tables_, scaling, piece);
    }
  }

 private:
  [[nodiscard]] std::uint64_t planned_batch() const noexcept {
    return problem_.source.axes[problem_.batch_axis()].size;
  }

  [[nodiscard]] std::vector<FftKernel> compile(bool is_counted) const {
    const FftArray source = is_counted ? problem_.source.counted() : problem_.source;
    const FftArray target = is_counted ? problem_.target.counted() : problem_.target;
    const auto before_batch = source.axes.begin() + static_cast<std::ptrdiff_t>(problem_.batch_axis());
    const bool is_ordered =
        std::all_of(source.axes.begin(), before_batch, [](const FftAxis& axis) { return axis.size == 1; });
    return compile_kernels(passes_.size(), [&](std::size_t i) {
      const FftPass& pass = passes_[i];
      const bool is_first = &pass == &passes_.front();
      const bool is_last = &pass == &passes_.back();
      const auto is_in_target = [&](std::size_t binding) {
        return is_counted && work_bytes_ == 0 && pass.buffers[binding] == FftCode::data;
      };
      const FftArray input = counted_target(!pass.loads_real);
      const FftArray output = counted_target(!pass.stores_real);
      const PassIo io{.is_double = problem_.lines.is_double,
                      .source = is_first          ? &source
                                : is_in_target(0) ? &input
                                                  : nullptr,
                      .target = is_last           ? &target
                                : is_in_target(1) ? &output
                                                  : nullptr,
                      .conjugates = is_first && problem_.lines.kind == FftKind::complex,
                      .multiplies = is_last && problem_.multiplies,
                      .correlates = problem_.correlates,
                      .factor_count = problem_.factor_count,
                      .scales = is_last,
                      .is_counted = is_counted,
                      .load = is_first ? problem_.load : FftCallback(),
                      .store = is_last ? problem_.store : FftCallback()};
      return FftKernel(device_, pass, io, passes_.size() == 1 ? name_ : concat(name_, ", part ", i + 1),
                       is_counted && is_ordered ? planned_batch() : 0);
    });
  }

  /// A dense target as the passes between the first and the last see it. It ends with the call's batch.
  [[nodiscard]] FftArray counted_target(bool is_complex) const {
    FftArray array{problem_.lines.complex_bytes() / 2, is_complex};
    FftAxis batch = problem_.target.axes[problem_.batch_axis()];
    batch.stride = batch.stride * problem_.target.element_bytes() / array.element_bytes();
    array.axes = {{UINT32_MAX, batch.size * batch.stride}, batch, {batch.stride, 1}};
    return array.counted();
  }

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

  Device device_;
  ArrangedAxis problem_;
  AxisTuning tuning_;
  std::string name_;
  std::vector<FftPass> passes_;
  std::vector<FftKernel> whole_;
  mutable std::mutex mutex_;
  mutable std::vector<FftKernel> counted_;
  std::vector<Buffer<std::byte>> tables_;
  std::uint64_t temporary_bytes_ = 0;
  std::uint64_t work_bytes_ = 0;
};

}  // namespace scoria::detail
