// The host's side of shaders/scan.glsl, which scans, reduces by key, and reduces with a user's operator.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include <scoria/algorithm/runs.hpp>
#include <scoria/detail/algorithm/combiner.hpp>
#include <scoria/detail/algorithm/look_back.hpp>

namespace scoria::detail {

/// The arguments of one dispatch, already checked. See the shader and shaders/constants.glsl.
struct ScanJob {
  Source in = {};
  Bytes target = {};
  ConstWords count = {};
  Bytes totals = {};
  std::uint32_t cut = algorithm_constants::cut_none;
  ConstBytes cuts = {};
  NumberType key = {};
  Bytes run_keys = {};
  Span<std::uint32_t> positions = {};
  std::uint32_t initial = algorithm_constants::initial_none;
  std::uint64_t pushed_initial = 0;
  ConstBytes device_initial = {};
  std::uint32_t flags = 0;
  std::uint32_t row_length = 0;
  std::uint32_t level = 0;
  Board board = {};

  void cut_by(const Runs& runs) {
    cut = algorithm_constants::cut_keys;
    cuts = runs.key_bytes();
    key = runs.key_type();
  }
};

[[nodiscard]] inline ScanTuning whole_scan_tuning(const AlgorithmTuning& row, const Combiner& combiner) {
  return combiner.term_words() == 1 ? row.scan : row.wide_scan;
}

/// The kernel in one of its roles, shaped for `rows` rows of `count` elements.
class ScanPlan {
 public:
  using Shader = Combiner::Shader;

  ScanPlan(const Combiner& combiner, Shader shader, Operation operation, std::uint32_t output, const ScanTuning& tuning,
           std::size_t count, std::size_t rows = 1)
      : combiner_(combiner),
        shader_(shader),
        operation_(operation),
        output_(output),
        look_back_(fitted(tuning), combiner.packet_terms(), sum_words(), count, rows) {}

  [[nodiscard]] const LookBack& look_back() const noexcept { return look_back_; }
  [[nodiscard]] bool is_segmented() const noexcept { return shader_ == Shader::segmented_scan; }

  [[nodiscard]] const Kernel& kernel(std::string name, const ScanJob& job) const {
    using namespace algorithm_constants;
    KernelOptions options = look_back_.kernel_options(std::move(name), job.board);
    options.constants.insert(options.constants.end(), {{id_output, output_},
                                                       {id_cut, job.cut},
                                                       {id_initial, job.initial},
                                                       {id_key_bytes, job.key.bytes},
                                                       {id_key_kind, job.key.kind_constant()}});
    return combiner_.kernel(shader_, operation_, job.in, std::move(options));
  }

  static void dispatch(Commands& cmd, const Kernel& kernel, std::size_t tiles, const ScanJob& job) {
    const BufferAccess initial = reads(job.device_initial);
    const std::uint64_t initial_bits = is_given(job.device_initial) ? initial.range.address() : job.pushed_initial;
    kernel(cmd, grid_for(cmd.device(), tiles), reads(job.in.span), writes(job.target), reads(job.count),
           updates(job.board.memory), writes(job.totals), reads(job.cuts), writes(job.run_keys), writes(job.positions),
           initial_bits, job.in.length, job.flags, job.row_length, job.level, job.in.map.words(), job.in.map.reached(),
           Reached{{&initial, 1}});
  }

 private:
  [[nodiscard]] std::uint32_t sum_words() const noexcept {
    return combiner_.term_words() + (shader_ == Shader::scan ? 0 : operation_ == Operation::sum ? 1 : 2);
  }

  /// At most what the shader declares, with the padding that a pair of words brings.
  [[nodiscard]] std::size_t shared_bytes(const ScanTuning& tuning) const noexcept {
    const bool nests = combiner_.adds_floats() && output_ == algorithm_constants::output_prefixes;
    const std::size_t sum = 4 * (combiner_.term_words() == 2 ? round_up(sum_words(), 2) : sum_words());
    const bool by_key = output_ == algorithm_constants::output_run_totals;
    const std::size_t rows =
        by_key ? divide_up(tuning.items * combiner_.packet_terms(), algorithm_constants::elements_per_staged_run)
               : tuning.items;
    const std::size_t per_level = tuning.threads + tuning.threads / 16;
    return sum * (tuning.threads * rows + per_level * (nests ? 2 : 1) + tuning.window * 9 / 8 + 4) + 4 * tuning.window +
           64;
  }

  /// A tuning is for a whole span of 32 or 64 bits. Other roles and wider terms take the largest like shape that fits.
  [[nodiscard]] ScanTuning fitted(ScanTuning tuning) const {
    const std::uint32_t words = combiner_.term_words();
    if (shader_ == Shader::scan && words <= 2 && !combiner_.is_users()) return tuning;
    if (words > 4) tuning.items = (std::max)(tuning.items * 4 / words, 1U);
    // A thread has one word for its heads.
    if (shader_ != Shader::scan && tuning.items * combiner_.packet_terms() > 32) {
      tuning.items = 32 / combiner_.packet_terms() - 1;
    }
    const std::uint32_t limit = combiner_.device().info().limits.maxComputeSharedMemorySize;
    while (shared_bytes(tuning) > limit && (tuning.threads > 16 || tuning.items > 2)) {
      if (tuning.threads <= 256 && tuning.items > 2) {
        tuning.items -= 2;
      } else {
        tuning.threads /= 2;
        tuning.window = (std::min)(tuning.window, tuning.threads);
      }
    }
    return tuning;
  }

  const Combiner& combiner_;
  Shader shader_;
  Operation operation_;
  std::uint32_t output_;
  LookBack look_back_;
};

}  // namespace scoria::detail
