#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <scoria/detail/fft/decomposition.hpp>
#include <scoria/detail/fft/planner.hpp>

namespace scoria::detail {

/// A Decomposition, compiled. A large batch is done in pieces, which bounds the scratch and the indices.
class FftPlan {
 public:
  FftPlan(FftPlanner& planner, Decomposition decomposition, std::string name)
      : device_(planner.device()), decomposition_(std::move(decomposition)), name_(std::move(name)) {
    check_features();
    // Refused when it is called: the other direction may be all that the user wants.
    if (decomposition_.target.may_overlap()) return;
    const std::uint64_t batch = decomposition_.source.axes[0].size;
    piece_ = divide_up(batch, divide_up(batch, largest_piece()));
    for (const std::uint64_t count : {piece_, batch % piece_}) {
      for (std::size_t i = 0; count > 0 && i < decomposition_.transforms.size(); ++i)
        add_axis(planner, decomposition_.transforms[i], count);
    }
  }

  [[nodiscard]] const Decomposition& decomposition() const noexcept { return decomposition_; }
  [[nodiscard]] bool can_run() const noexcept { return !axes_.empty(); }
  [[nodiscard]] std::size_t scratch_bytes() const noexcept {
    return static_cast<std::size_t>(array_bytes_ + work_bytes_);
  }

  void operator()(Commands& cmd, const Span<const std::byte>& source, const Span<std::byte>& target,
                  const FftCallOptions& options, const Span<const std::byte>& factors = {}) const {
    const Call call(name_, device_, cmd);
    check(call, source.bytes(), target.bytes(), factors.bytes());
    const Span<const std::byte> from = source.subspan(0, static_cast<std::size_t>(decomposition_.source.bytes()));
    const Span<std::byte> to = target.subspan(0, static_cast<std::size_t>(decomposition_.target.bytes()));
    call.expect_usable(
        {{"the input", from.bytes()}, {"the output", to.bytes()}, {"the kernel's spectrum", factors.bytes()}},
        {{"scratch", options.scratch.bytes()}});
    const Aligned input(cmd, from, decomposition_.source.element_bytes(), name_);
    const Aligned output(cmd, to, decomposition_.target.element_bytes(), name_);
    const Aligned spectrum(cmd, factors, decomposition_.source.number_bytes == 8 ? 16 : 8, name_);
    // The list's comes in two parts, since each may be as large as an allocation.
    const Bytes given = is_given(options.scratch) ? call.scratch(options.scratch, scratch_bytes()) : Bytes();
    const Bytes array = is_given(given) ? given.subspan(0, array_bytes_) : call.scratch({}, array_bytes_);
    const Bytes work = is_given(given) ? given.subspan(array_bytes_) : call.scratch({}, work_bytes_);

    const auto step = cmd.step(name_);
    for (const Aligned* range : {&input, &output, &spectrum}) range->copy_in(cmd);
    for (std::uint64_t first = 0; first < decomposition_.source.axes[0].size; first += piece_) {
      record_piece(cmd, first, {input.bytes(), output.bytes(), array.bytes()}, spectrum.bytes(), work.bytes());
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
    const std::uint32_t bytes = decomposition_.source.number_bytes;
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
    for (const AxisTransform& transform : decomposition_.transforms) {
      // A cosine or sine transform of type I is a complex one of twice the length.
      const std::uint64_t growth = transform.problem.type == 1 ? 4 : 1;
      for (const FftArray* array : {&transform.problem.source, &transform.problem.target}) {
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

  void add_axis(FftPlanner& planner, const AxisTransform& transform, std::uint64_t batch) {
    AxisProblem problem = transform.problem;
    problem.source = problem.source.with_batch(batch);
    problem.target = problem.target.with_batch(batch);
    for (const AxisTransform& other : decomposition_.transforms) problem.transformed_axes |= 1U << other.problem.axis;
    axes_.push_back(planner.plan_axis(problem));
    work_bytes_ = (std::max)(work_bytes_, axes_.back()->scratch_bytes());
    if (transform.to == FftBuffer::scratch)
      array_bytes_ = (std::max)(array_bytes_, round_up(problem.target.bytes(), 16));
  }

  void check(const Call& call, const ByteRange& source, const ByteRange& target, const ByteRange& factors) const {
    if (!can_run()) {
      call.refuse("the elements of the output's layout may overlap. Each of its axes must step over all those of ",
                  "smaller stride.");
    }
    const auto used = [&](std::string_view side, const ByteRange& range, const FftArray& array) {
      call.expect_usable({{side, range}}, {});
      if (range.size < array.bytes()) {
        call.refuse(side, " has ", range.size / array.element_bytes(), " elements, but the plan needs ", array.extent(),
                    ".");
      }
      return ByteRange{range.owner, range.offset, array.bytes()};
    };
    const ByteRange from = used("the input", source, decomposition_.source);
    const ByteRange to = used("the output", target, decomposition_.target);
    call.expect_usable({{"the kernel's spectrum", factors}}, {{"the output", to}});
    if (!from.overlaps(to)) return;
    if (from.offset != to.offset)
      call.refuse("the input and the output overlap in part. Make them the same or disjoint.");
    if (!decomposition_.works_in_place) {
      call.refuse(
          "the input and the output differ in layout or one overlaps itself, so they need buffers of their own. ",
          "In place, a real signal needs padded_layout.");
    }
  }

  /// `places` has a range for each FftBuffer.
  void record_piece(Commands& cmd, std::uint64_t first, const std::array<ByteRange, 3>& places,
                    const ByteRange& factors, const ByteRange& work) const {
    const std::uint64_t count = (std::min)(piece_, decomposition_.source.axes[0].size - first);
    const auto part = [&](FftBuffer place, const FftArray& array) {
      const ByteRange& all = places.at(static_cast<std::size_t>(place));
      const std::uint64_t skipped = place == FftBuffer::scratch ? 0 : first * array.axes[0].stride;
      return ByteRange{all.owner, all.offset + skipped * array.element_bytes(), array.with_batch(count).bytes()};
    };
    std::size_t next = count == piece_ ? 0 : decomposition_.transforms.size();
    for (const AxisTransform& transform : decomposition_.transforms) {
      const auto step = cmd.step(concat("axis ", transform.problem.axis - 1));
      (*axes_[next++])(cmd, part(transform.from, transform.problem.source),
                       part(transform.to, transform.problem.target), factors, work, transform.scaling);
    }
  }

  Device device_;
  Decomposition decomposition_;
  std::string name_;
  std::uint64_t piece_ = 1;
  /// One for each transform of a whole piece, and then those of a shorter last piece.
  std::vector<FftPlanner::SharedPlan> axes_;
  std::uint64_t array_bytes_ = 0;
  std::uint64_t work_bytes_ = 0;
};

}  // namespace scoria::detail
