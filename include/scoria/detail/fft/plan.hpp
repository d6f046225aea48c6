#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <scoria/detail/fft/callbacks.hpp>
#include <scoria/detail/fft/planes.hpp>
#include <scoria/detail/fft/planner.hpp>

namespace scoria::detail {

inline void check_fft_features(const Device& device, std::uint32_t number_bytes, std::string_view name) {
  const Feature needed = number_bytes == 8 ? Feature::float64 : Feature::storage_16bit;
  if (number_bytes != 4 && !device.has(needed)) {
    fail(ErrorKind::unsupported, name, " in ", number_bytes == 8 ? "double" : "half",
         " needs Feature::", to_string(needed), ", which is not enabled on \"", device.info().name, "\". Use float.");
  }
}

/// A Decomposition, compiled. A large batch is done in pieces, which bounds the scratch and the indices.
class FftPlan {
 public:
  FftPlan(FftPlanner& planner, Decomposition decomposition, std::string name, const FftCallbacks& callbacks = {})
      : device_(planner.device()),
        decomposition_(std::move(decomposition)),
        name_(std::move(name)),
        parameters_(callbacks.parameters, name_),
        reads_input_(callbacks.reads_input),
        writes_output_(callbacks.writes_output) {
    check_fft_features(device_, decomposition_.source.number_bytes, name_);
    for (const AxisTransform& transform : decomposition_.transforms) transformed_axes_ |= 1U << transform.problem.axis;
    const std::uint64_t batch = planned_batch();
    piece_ = divide_up(batch, divide_up(batch, largest_piece()));
    join_planes(decomposition_, [&](const auto&... problems) { return planner.prefers_planes(problems...); });
    attach_callbacks(decomposition_, callbacks, parameters_, name_);
    // Refused when it is called: the other direction may be all that the user wants.
    if (decomposition_.target.may_overlap()) return;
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

  /// Compiles what a call on `batch` arrays needs.
  void prepare(std::uint64_t batch) const {
    const std::uint64_t rest = batch % piece_;
    for (std::size_t i = 0; rest > 0 && i < decomposition_.transforms.size(); ++i) {
      static_cast<void>(axis(i, batch - rest).kernels_for(rest));
    }
  }

  /// The same for every batch.
  void prepare() const {
    prepare(1);
    prepare(planned_batch() - 1);
  }

  /// Callbacks count the arrays from `first_array`.
  void operator()(Commands& cmd, const ConstBytes& source, const Bytes& target, const FftCallOptions& options,
                  const ConstBytes& factors = {}, std::uint64_t first_array = 0) const {
    const Call call(name_, device_, cmd);
    if (!can_run()) {
      call.refuse("the elements of the output's layout may overlap. Each of its axes must step over all those of ",
                  "smaller stride.");
    }
    const std::uint64_t batch = options.batch ? std::size_t{*options.batch} : planned_batch();
    if (batch > planned_batch())
      call.refuse("the call's batch is ", batch, ", but the plan's is only ", planned_batch(), ".");
    const ConstBytes from = source.subspan(
        0, used_bytes(call, "input", source.bytes(), reads_input_ ? &decomposition_.source : nullptr, batch));
    const Bytes to = target.subspan(
        0, used_bytes(call, "output", target.bytes(), writes_output_ ? &decomposition_.target : nullptr, batch));
    check_overlaps(call, from.bytes(), to.bytes(), factors.bytes(), options.scratch.bytes());
    PieceArguments piece = parameters_.bind(call, options.arguments,
                                            {{"the input", from.bytes()}, {"the kernel's spectrum", factors.bytes()}},
                                            {{"the output", to.bytes()}, {"scratch", options.scratch.bytes()}});
    if (batch == 0) return;
    prepare(batch);
    const Aligned input(cmd, from, decomposition_.source.element_bytes(), name_);
    const Aligned output(cmd, to, decomposition_.target.element_bytes(), name_);
    const Aligned spectrum(cmd, factors, decomposition_.source.number_bytes == 8 ? 16 : 8, name_);
    // The list's comes in two parts, since each may be as large as an allocation.
    const Bytes given = is_given(options.scratch) ? call.scratch(options.scratch, scratch_bytes()) : Bytes();
    const Bytes array = is_given(given) ? given.subspan(0, array_bytes_) : call.scratch({}, array_bytes_);
    const Bytes work = is_given(given) ? given.subspan(array_bytes_) : call.scratch({}, work_bytes_);

    const auto step = cmd.step(name_);
    for (const Aligned* range : {&input, &output, &spectrum}) range->copy_in(cmd);
    for (std::uint64_t first = 0; first < batch; first += piece_) {
      piece.batch = static_cast<std::uint32_t>((std::min)(piece_, batch - first));
      piece.first_array = static_cast<std::uint32_t>(first_array + first);
      record_piece(cmd, first, piece, {input.bytes(), output.bytes(), array.bytes()}, spectrum.bytes(), work.bytes());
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

  /// How many arrays of the batch to transform at once.
  [[nodiscard]] std::uint64_t largest_piece() const {
    const DeviceInfo& info = device_.info();
    // Bluestein's scratch is up to four times its input.
    const std::uint64_t wanted =
        (std::min)({largest_fft_bytes / 8, (std::min)(info.largest_allocation, info.largest_buffer) / 6,
                    std::uint64_t{info.limits.maxStorageBufferRange}});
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
    problem.transformed_axes = transformed_axes_;
    axes_.push_back(planner.plan_axis(problem));
    work_bytes_ = (std::max)(work_bytes_, axes_.back()->scratch_bytes());
    if (transform.to == FftBuffer::scratch)
      array_bytes_ = (std::max)(array_bytes_, round_up(problem.target.bytes(), 16));
  }

  [[nodiscard]] std::uint64_t planned_batch() const noexcept { return decomposition_.source.axes[0].size; }

  /// The plan of transform `i` for the piece that starts at array `first`.
  [[nodiscard]] const AxisPlan& axis(std::size_t i, std::uint64_t first) const {
    return *axes_[(first + piece_ <= planned_batch() ? 0 : decomposition_.transforms.size()) + i];
  }

  /// How much of `range` a call reaches. `array` is null if a callback takes its place.
  [[nodiscard]] static std::size_t used_bytes(const Call& call, std::string_view side, const ByteRange& range,
                                              const FftArray* array, std::uint64_t batch) {
    call.expect_usable({{side, range}}, {});
    if (array == nullptr && range.size != 0)
      call.refuse("a callback takes the place of the ", side, ", so that must be {}.");
    if (array == nullptr || batch == 0) return 0;
    const FftArray used = array->with_batch(batch);
    if (range.size < used.bytes()) {
      call.refuse("the ", side, " has ", range.size / used.element_bytes(), " elements, but the plan needs ",
                  used.extent(), ".");
    }
    return static_cast<std::size_t>(used.bytes());
  }

  void check_overlaps(const Call& call, const ByteRange& from, const ByteRange& to, const ByteRange& factors,
                      const ByteRange& scratch) const {
    call.expect_usable({{"the kernel's spectrum", factors}}, {{"the output", to}, {"scratch", scratch}});
    call.expect_usable({{"the input", from}}, {{"scratch", scratch}});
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
  void record_piece(Commands& cmd, std::uint64_t first, const PieceArguments& piece,
                    const std::array<ByteRange, 3>& places, const ByteRange& factors, const ByteRange& work) const {
    const auto part = [&](FftBuffer place, const FftArray& array) {
      const ByteRange& all = places.at(static_cast<std::size_t>(place));
      if (all.size == 0) return ByteRange{};
      const std::uint64_t skipped = place == FftBuffer::scratch ? 0 : first * array.axes[0].stride;
      return ByteRange{all.owner, all.offset + skipped * array.element_bytes(), array.with_batch(piece.batch).bytes()};
    };
    for (std::size_t i = 0; i < decomposition_.transforms.size(); ++i) {
      const auto& [problem, from, to, scaling] = decomposition_.transforms[i];
      const auto step = cmd.step(concat("axis ", problem.axis - 1));
      axis(i, first)(cmd, part(from, problem.source), part(to, problem.target), factors, work, scaling, piece);
    }
  }

  Device device_;
  Decomposition decomposition_;
  std::string name_;
  CallbackParameters parameters_;
  bool reads_input_;
  bool writes_output_;
  std::uint32_t transformed_axes_ = 0;
  std::uint64_t piece_ = 1;
  /// One for each transform of a whole piece, and then those of a shorter last piece.
  std::vector<FftPlanner::SharedPlan> axes_;
  std::uint64_t array_bytes_ = 0;
  std::uint64_t work_bytes_ = 0;
};

}  // namespace scoria::detail
