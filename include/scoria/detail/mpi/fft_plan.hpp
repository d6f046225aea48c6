#pragma once

#include <algorithm>
#include <array>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <scoria/detail/mpi/exchange.hpp>
#include <scoria/detail/mpi/packing.hpp>
#include <scoria/fft/transforms.hpp>
#include <scoria/mpi/fft_options.hpp>

namespace scoria::detail::mpi {

/// Records one stage's transform of a rank's box, without its types.
using LocalFft = std::function<void(Commands&, bool inverse, const ConstBytes& in, const Bytes& out)>;

template <class Plan, class Signal, class Spectrum>
[[nodiscard]] LocalFft local_fft(const Device& device, const FftOptions& options) {
  return [plan = Plan(device, options)](Commands& cmd, bool inverse, const ConstBytes& in, const Bytes& out) {
    if (inverse) {
      plan.inverse(cmd, in.as<Spectrum>(), out.as<Signal>());
    } else {
      plan.forward(cmd, in.as<Signal>(), out.as<Spectrum>());
    }
  };
}

struct TransformKind {
  using MakeLocal = LocalFft (*)(const Device&, const FftOptions&);

  std::string_view name;
  std::size_t signal_bytes;
  std::size_t spectrum_bytes;
  /// For the stage that touches the signal, and for the others.
  MakeLocal first;
  MakeLocal later;
};

/// Transforms along the axes that a rank holds whole, exchanges, and so on until all axes are done. Each stage scales
/// by its own lengths, and their product is the whole transform's scale.
class FftPlan {
 public:
  FftPlan(const Device& device, MPI_Comm comm, const DistributedFftOptions& options, const TransformKind& kind)
      : ranks_(kind.name, comm), kind_(kind), shape_(options.shape.begin(), options.shape.end()) {
    ranks_.expect_same(describe(options));
    ranks_.together([&] { plan(device, options); });
  }

  [[nodiscard]] const Box& signal_box() const noexcept { return signal_box_; }
  [[nodiscard]] const Box& spectrum_box() const noexcept { return spectrum_box_; }

  void run(const Queue& queue, bool inverse, const ConstBytes& in, const Bytes& out) const {
    ranks_.expect_same(inverse ? "the inverse transform" : "the forward transform");
    Schedule schedule;
    ranks_.together([&] {
      check(queue, inverse, in, out);
      schedule = record(queue, inverse, in, out);
    });
    for (std::size_t step = 0; step < schedule.exchanges.size(); ++step) {
      ranks_.together([&] { queue.submit(schedule.lists[step]); });
      tools_->exchange.run(ranks_, queue, schedule.exchanges[step]);
    }
    ranks_.together([&] { queue.submit(schedule.lists.back()).wait(); });
  }

 private:
  struct Tools {
    Exchange exchange;
    Packer packer;
    /// Each transform, packing and exchange goes from one to the other.
    std::array<Buffer<std::byte>, 2> work;
  };

  /// A list for each stage, and the exchanges between them.
  struct Schedule {
    std::vector<CommandList> lists;
    std::vector<Traffic> exchanges;
  };

  [[nodiscard]] Schedule record(const Queue& queue, bool inverse, const ConstBytes& in, const Bytes& out) const {
    Schedule schedule;
    Bytes held = tools_->work[0];
    Bytes spare = tools_->work[1];
    const auto stage_at = [&](std::size_t step) { return inverse ? stages_.size() - 1 - step : step; };
    const auto parts = [&](std::size_t step, std::size_t other) {
      return BoxParts(ranks_, spectrum_shape_, stages_[stage_at(step)], stages_[stage_at(other)]);
    };
    const auto repack = [&](Commands& cmd, Packer::Way way, const BoxParts& box) {
      if (box.is_packed()) return;
      tools_->packer.record(cmd, way, box, held, spare);
      std::swap(held, spare);
    };
    for (std::size_t step = 0; step < stages_.size(); ++step) {
      const bool is_last = step + 1 == stages_.size();
      schedule.lists.push_back(queue.record([&](Commands& cmd) {
        if (step != 0) repack(cmd, Packer::Way::unpack, parts(step, step - 1));
        if (const LocalFft& transform = transforms_[stage_at(step)])
          transform(cmd, inverse, step == 0 ? in : ConstBytes(held), is_last ? out : spare);
        std::swap(held, spare);
        if (!is_last) repack(cmd, Packer::Way::pack, parts(step, step + 1));
      }));
      if (is_last) break;
      schedule.exchanges.push_back(
          {ranks_, {{held, spare, kind_.spectrum_bytes}}, parts(step, step + 1).counts, parts(step + 1, step).counts});
      std::swap(held, spare);
    }
    return schedule;
  }

  [[nodiscard]] std::string describe(const DistributedFftOptions& options) const {
    std::string lengths;
    for (const std::size_t length : shape_) lengths += concat(lengths.empty() ? "" : ", ", length);
    constexpr std::array scalings{"backward", "ortho", "forward", "none"};
    const auto scaling = static_cast<std::size_t>(options.scaling);
    return concat("a transform of {", lengths, "} from elements of ", kind_.signal_bytes, " bytes to ",
                  kind_.spectrum_bytes, ", with scaling ", scaling < scalings.size() ? scalings[scaling] : "unknown",
                  ", in pieces of ", options.exchange.piece_bytes);
  }

  void plan(const Device& device, const DistributedFftOptions& options) {
    if (shape_.size() != 2 && shape_.size() != 3) {
      fail(ErrorKind::invalid_argument, "the shape has ", shape_.size(), " axes. Give 2 or 3.");
    }
    std::uint64_t bytes = kind_.spectrum_bytes;
    for (const std::size_t length : shape_) bytes = checked_multiply(bytes, length, "The array's size in bytes");
    if (bytes == 0) fail(ErrorKind::invalid_argument, "the shape has a length of 0. Give at least 1 on each axis.");
    spectrum_shape_ = shape_;
    if (kind_.signal_bytes != kind_.spectrum_bytes) spectrum_shape_.back() = shape_.back() / 2 + 1;
    stages_ = fft_stages(shape_, ranks_.size());
    signal_box_ = stages_.front().box(shape_, ranks_.rank());
    spectrum_box_ = stages_.back().box(spectrum_shape_, ranks_.rank());

    std::size_t work_bytes = 0;
    for (std::size_t stage = 0; stage < stages_.size() && stages_.size() > 1; ++stage) {
      const std::size_t held = stages_[stage].box(spectrum_shape_, ranks_.rank()).size() * kind_.spectrum_bytes;
      work_bytes = (std::max)(work_bytes, held);
    }
    if (work_bytes / Packer::unit_bytes > UINT32_MAX) {
      fail(ErrorKind::unsupported, "its part takes ", work_bytes, " bytes; the limit is below 32 GiB. Use more ranks.");
    }
    const BufferOptions named{.name = "transform's work array"};
    tools_ = std::make_unique<Tools>(Tools{{device, options.exchange},
                                           {device, kind_.spectrum_bytes},
                                           {{{device, work_bytes, named}, {device, work_bytes, named}}}});

    transforms_.resize(stages_.size());
    for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
      const Box box = stage == 0 ? signal_box_ : stages_[stage].box(spectrum_shape_, ranks_.rank());
      if (box.size() == 0) continue;
      const FftOptions local{.shape = Shape(box.shape.begin(), box.shape.end()),
                             .axes = stages_[stage].axes,
                             .scaling = options.scaling,
                             .planning = options.planning};
      transforms_[stage] = (stage == 0 ? kind_.first : kind_.later)(device, local);
    }
  }

  void check(const Queue& queue, bool inverse, const ConstBytes& in, const Bytes& out) const {
    const Call::Operand signal{"the signal", inverse ? out.bytes() : in.bytes()};
    const Call::Operand spectrum{"the spectrum", inverse ? in.bytes() : out.bytes()};
    static_cast<void>(queue.record([&](Commands& cmd) {
      const Call call(inverse ? "inverse" : "forward", tools_->packer.device(), cmd);
      call.expect_room(signal.name, signal.range.size / kind_.signal_bytes, signal_box_.size(), "see signal_box");
      call.expect_room(spectrum.name, spectrum.range.size / kind_.spectrum_bytes, spectrum_box_.size(),
                       "see spectrum_box");
      call.expect_usable({inverse ? spectrum : signal}, {inverse ? signal : spectrum});
    }));
  }

  Communicator ranks_;
  TransformKind kind_;
  Lengths shape_;
  Lengths spectrum_shape_;
  std::vector<FftStage> stages_;
  Box signal_box_;
  Box spectrum_box_;
  std::unique_ptr<Tools> tools_;
  /// Empty where this rank's box is.
  std::vector<LocalFft> transforms_;
};

}  // namespace scoria::detail::mpi
