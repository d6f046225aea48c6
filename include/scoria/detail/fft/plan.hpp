#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <scoria/detail/fft/planner.hpp>
#include <scoria/detail/fft/route.hpp>

namespace scoria::detail {

/// A route, compiled. A large batch is done in pieces, which bounds the scratch and the indices.
class FftPlan {
 public:
  FftPlan(FftPlanner& planner, FftRoute route, std::string name)
      : device_(planner.device()), route_(std::move(route)), name_(std::move(name)) {
    check_features();
    // Refused when it is called: the other direction may be all that the user wants.
    if (route_.target.may_overlap()) return;
    const std::uint64_t batch = route_.source.axes[0].size;
    piece_ = divide_up(batch, divide_up(batch, largest_piece()));
    for (const std::uint64_t count : {piece_, batch % piece_}) {
      for (std::size_t i = 0; count > 0 && i < route_.stages.size(); ++i) add_pass(planner, route_.stages[i], count);
    }
  }

  [[nodiscard]] const FftRoute& route() const noexcept { return route_; }
  [[nodiscard]] bool can_run() const noexcept { return !passes_.empty(); }
  [[nodiscard]] std::size_t scratch_bytes() const noexcept {
    return static_cast<std::size_t>(array_bytes_ + pass_bytes_);
  }

  void operator()(Commands& cmd, const Span<const std::byte>& source, const Span<std::byte>& target,
                  const Span<const std::byte>& factors = {}) const {
    check(cmd, source.bytes(), target.bytes(), factors.bytes());
    const Span<const std::byte> from = source.subspan(0, static_cast<std::size_t>(route_.source.bytes()));
    const Span<std::byte> to = target.subspan(0, static_cast<std::size_t>(route_.target.bytes()));
    const Aligned input(cmd, from, route_.source.element_bytes(), name_);
    const Aligned output(cmd, to, route_.target.element_bytes(), name_);
    const Aligned spectrum(cmd, factors, route_.source.number_bytes == 8 ? 16 : 8, name_);
    const Scratch array = cmd.scratch(array_bytes_);
    const Scratch work = cmd.scratch(pass_bytes_);

    const auto step = cmd.step(name_);
    for (const Aligned* range : {&input, &output, &spectrum}) range->copy_in(cmd);
    for (std::uint64_t first = 0; first < route_.source.axes[0].size; first += piece_) {
      record_piece(cmd, first, {input.bytes(), output.bytes(), array.span().bytes()}, spectrum.bytes(),
                   work.span().bytes());
    }
    output.copy_out(cmd, to);
  }

 private:
  /// Shaders move a complex number in one access, but a span of them need only be aligned to one half.
  class Aligned {
   public:
    Aligned(Commands& cmd, Span<const std::byte> range, std::uint32_t alignment, const std::string& name)
        : range_(std::move(range)) {
      if (range_.address() % alignment == 0) return;
      cmd.check_usable(name, range_.bytes(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
      copy_ = cmd.scratch(range_.size());
    }

    [[nodiscard]] ByteRange bytes() const noexcept {
      return copy_.span().empty() ? range_.bytes() : copy_.span().bytes();
    }
    void copy_in(Commands& cmd) const {
      if (!copy_.span().empty()) cmd.copy(range_, copy_.span());
    }
    void copy_out(Commands& cmd, const Span<std::byte>& to) const {
      if (!copy_.span().empty()) cmd.copy(copy_.span(), to);
    }

   private:
    Span<const std::byte> range_;
    Scratch copy_;
  };

  void check_features() const {
    const std::uint32_t bytes = route_.source.number_bytes;
    const Feature needed = bytes == 8 ? Feature::float64 : Feature::storage_16bit;
    if (bytes != 4 && !device_.has(needed)) {
      fail(ErrorKind::unsupported, name_, " in ", bytes == 8 ? "double" : "half", " needs Feature::", to_string(needed),
           ", which is not enabled on \"", device_.info().name, "\". Use float.");
    }
  }

  /// How many arrays of the batch to transform at once.
  [[nodiscard]] std::uint64_t largest_piece() const {
    const DeviceInfo& info = device_.info();
    // Bluestein's scratch is up to four times its input.
    const std::uint64_t wanted = (std::min)(
        {largest_fft_bytes / 8, info.largest_allocation / 6, std::uint64_t{info.limits.maxStorageBufferRange}});
    std::uint64_t piece = UINT64_MAX;
    for (const FftStage& stage : route_.stages) {
      // A cosine or sine transform of type I is a complex one of twice the length.
      const std::uint64_t growth = stage.task.type == 1 ? 4 : 1;
      for (const FftArray* array : {&stage.task.source, &stage.task.target}) {
        std::uint64_t dense = (std::max)(array->number_bytes, 4U) * (array->is_complex ? 2ULL : 1ULL);
        for (std::size_t i = 1; i < array->axes.size(); ++i) {
          dense = checked_multiply(dense, array->axes[i].size, "A transform's size");
        }
        const std::uint64_t one = array->with_batch(1).bytes();
        if ((std::max)(one, dense) > largest_fft_bytes) {
          fail(ErrorKind::unsupported, name_, ": one array takes ", (std::max)(one, dense),
               " bytes from its first element to its last, but the limit is ", largest_fft_bytes,
               ". Only a batch whose arrays follow each other can be larger.");
        }
        const std::uint64_t reachable = 1 + (largest_fft_bytes - one) / array->element_bytes() / array->axes[0].stride;
        piece = (std::min)({piece, reachable, std::max<std::uint64_t>(wanted / dense / growth, 1)});
      }
    }
    return piece;
  }

  void add_pass(FftPlanner& planner, const FftStage& stage, std::uint64_t batch) {
    FftTask task = stage.task;
    task.source = task.source.with_batch(batch);
    task.target = task.target.with_batch(batch);
    passes_.push_back(planner.pass_for(task));
    pass_bytes_ = (std::max)(pass_bytes_, passes_.back()->scratch_bytes());
    if (stage.to == FftPlace::scratch) array_bytes_ = (std::max)(array_bytes_, task.target.bytes());
  }

  void check(const Commands& cmd, const ByteRange& source, const ByteRange& target, const ByteRange& factors) const {
    const auto refuse = [&](const auto&... parts) { fail(ErrorKind::invalid_argument, name_, ": ", parts...); };
    cmd.check_computes(name_, device_);
    if (!can_run())
      refuse(
          "the elements of the output's layout may overlap. Each of its axes must step over all those of smaller "
          "stride.");
    const auto used = [&](std::string_view side, const ByteRange& range, const FftArray& array) {
      cmd.check_usable(name_, range);
      if (range.size < array.bytes()) {
        refuse("the ", side, " has ", range.size / array.element_bytes(), " elements, but the plan needs ",
               array.extent(), ".");
      }
      return ByteRange{range.owner, range.offset, array.bytes()};
    };
    const ByteRange from = used("input", source, route_.source);
    const ByteRange to = used("output", target, route_.target);
    cmd.check_usable(name_, factors);
    if (factors.overlaps(to)) refuse("the output overlaps the kernel's spectrum. Write it elsewhere.");
    if (!from.overlaps(to)) return;
    if (from.offset != to.offset) refuse("the input and the output overlap in part. Make them the same or disjoint.");
    if (!route_.works_in_place) {
      refuse(
          "the input and the output differ in layout or one overlaps itself, so they need buffers of their own. In "
          "place, a real signal ",
          "needs padded_layout.");
    }
  }

  /// `places` has a range for each FftPlace.
  void record_piece(Commands& cmd, std::uint64_t first, const std::array<ByteRange, 3>& places,
                    const ByteRange& factors, const ByteRange& work) const {
    const std::uint64_t count = (std::min)(piece_, route_.source.axes[0].size - first);
    const auto part = [&](FftPlace place, const FftArray& array) {
      const ByteRange& all = places.at(static_cast<std::size_t>(place));
      const std::uint64_t skipped = place == FftPlace::scratch ? 0 : first * array.axes[0].stride;
      return ByteRange{all.owner, all.offset + skipped * array.element_bytes(), array.with_batch(count).bytes()};
    };
    std::size_t next = count == piece_ ? 0 : route_.stages.size();
    for (const FftStage& stage : route_.stages) {
      const auto step = cmd.step(concat("axis ", stage.task.axis - 1));
      (*passes_[next++])(cmd, part(stage.from, stage.task.source), part(stage.to, stage.task.target), factors, work,
                         stage.scaling);
    }
  }

  Device device_;
  FftRoute route_;
  std::string name_;
  std::uint64_t piece_ = 1;
  /// One for each stage of a whole piece, and then those of a shorter last piece.
  std::vector<FftPlanner::Pass> passes_;
  std::uint64_t array_bytes_ = 0;
  std::uint64_t pass_bytes_ = 0;
};

}  // namespace scoria::detail
