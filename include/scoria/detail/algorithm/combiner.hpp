// The host's side of shaders/operator.glsl: the built-in operators for some types, or a user's, and their kernels.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include <scoria/algorithm/number.hpp>
#include <scoria/detail/algorithm/constants.hpp>
#include <scoria/detail/algorithm/generated/reduce.hpp>
#include <scoria/detail/algorithm/generated/reduce_segments.hpp>
#include <scoria/detail/algorithm/generated/scan.hpp>
#include <scoria/detail/algorithm/generated/scan_extreme.hpp>
#include <scoria/detail/algorithm/generated/scan_segmented.hpp>
#include <scoria/detail/algorithm/generated/scan_segmented_extreme.hpp>
#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/dispatch/bound_arguments.hpp>
#include <scoria/detail/dispatch/snippet.hpp>
#include <scoria/dispatch/operator.hpp>

namespace scoria::detail {

static_assert(static_cast<std::uint32_t>(Operation::sum) == algorithm_constants::operation_sum &&
              static_cast<std::uint32_t>(Operation::minimum) == algorithm_constants::operation_minimum &&
              static_cast<std::uint32_t>(Operation::maximum) == algorithm_constants::operation_maximum);

/// What a call reads, checked: a span, or the arguments of a map.
struct Source {
  std::uint32_t length = 0;
  ConstBytes span = {};
  bool is_mapped = false;
  MapArguments map = {};
};

class Combiner {
 public:
  /// The first three are a user's too, in the order of OperatorModule.
  enum class Shader { scan, segmented_scan, reduce_segments, reduce };

  /// `what` names the dispatcher. A source of 0 bytes is all ones.
  Combiner(const Device& device, std::string_view what, const SumTypes& types)
      : types_(types), kernels_(new_shared<const KernelFamily>(device)) {
    if (types.result == number_type<double> && !device.has(Feature::float64)) {
      fail(ErrorKind::unsupported, what, "<double> needs Feature::float64, which is not enabled on \"",
           device.info().name, "\". Require the feature, or use float.");
    }
  }

  Combiner(const Device& device, std::string_view what, const UntypedOperator& user) : user_(user) {
    if (kernels().device() != device) {
      fail(ErrorKind::invalid_argument, what, ": the Operator belongs to another Device. Make one for this device.");
    }
  }

  [[nodiscard]] const KernelFamily& kernels() const noexcept { return user_ ? user_->snippet->kernels : *kernels_; }
  [[nodiscard]] const Device& device() const noexcept { return kernels().device(); }
  [[nodiscard]] bool is_users() const noexcept { return user_.has_value(); }
  [[nodiscard]] bool adds_floats() const noexcept { return !user_ && types_.result.is_float(); }

  [[nodiscard]] ElementType source_type() const noexcept { return element(types_.source); }
  [[nodiscard]] ElementType result_type() const noexcept { return element(types_.result); }
  [[nodiscard]] std::uint32_t term_words() const noexcept {
    return static_cast<std::uint32_t>(divide_up(result_type().bytes, 4));
  }
  /// As in shaders/packet.glsl.
  [[nodiscard]] std::uint32_t packet_terms() const noexcept { return 4 % term_words() == 0 ? 4 / term_words() : 1; }

  /// `operation` is nothing in a call that asks for the user's operator.
  void expect_operation(const Call& call, std::optional<Operation> operation) const {
    if (user_ && operation) call.refuse("it has an Operator, which takes the place of sum, minimum and maximum.");
    if (!user_ && !operation) call.refuse("it has no Operator. Call sum, minimum or maximum.");
    if (types_.is_complex && operation != Operation::sum) call.refuse("complex numbers have no order, only sums.");
  }

  [[nodiscard]] Source source(const Call& call, const Inputs& inputs) const {
    const std::vector<Argument>& arguments = inputs.arguments();
    if (user_ && !user_->snippet->signature.parameters.empty()) {
      if (std::ranges::none_of(arguments, [](const Argument& argument) { return argument.value().empty(); })) {
        call.refuse("none of the inputs is a span, so their number is not known.");
      }
      const std::uint32_t length = call.length("the input", common_length(arguments));
      return {length, {}, true, {call, user_->snippet->signature.parameters, arguments, length}};
    }
    if (arguments.size() != 1 || !arguments[0].value().empty() || arguments[0].type() != source_type()) {
      call.refuse("without a map, the input is one span of ", describe(source_type()), ".");
    }
    expect_aligned(call, "the input", arguments[0].memory().bytes(), source_type());
    return {call.length("the input", arguments[0].length()), arguments[0].memory()};
  }

  /// The number of results that `bytes` holds.
  [[nodiscard]] std::size_t results_in(const Call& call, std::string_view name, const ConstBytes& bytes) const {
    expect_aligned(call, name, bytes.bytes(), result_type());
    return bytes.size() / result_type().bytes;
  }

  [[nodiscard]] const Kernel& kernel(Shader shader, Operation operation, const Source& in,
                                     KernelOptions options) const {
    using namespace algorithm_constants;
    std::array<std::uint32_t, SignatureReader::largest_value / 4> identity{};
    if (user_) {
      std::memcpy(identity.data(), user_->identity.value().data(), user_->identity.value().size());
      options.constants.emplace_back(id_mapped, in.is_mapped);
      in.map.specialise(options);
    } else {
      const std::uint64_t bits = operation == Operation::sum       ? 0
                                 : operation == Operation::minimum ? types_.result.highest_bits()
                                                                   : types_.result.lowest_bits();
      std::memcpy(identity.data(), &bits, types_.result.bytes);
      options.constants.insert(options.constants.end(),
                               {{id_kind, types_.result.kind_constant()},
                                {id_operation, static_cast<std::uint32_t>(operation)},
                                {id_source_bytes, static_cast<std::uint32_t>(source_type().bytes)},
                                {id_source_kind, types_.source.kind_constant()},
                                {id_result_bytes, static_cast<std::uint32_t>(result_type().bytes)}});
    }
    for (std::uint32_t k = 0; k < term_words(); ++k) options.constants.emplace_back(id_identity + k, identity.at(k));
    return kernels().get(
        user_ ? user_->snippet->modules.at(static_cast<std::size_t>(shader)) : built_in(shader, operation), options);
  }

 private:
  [[nodiscard]] ElementType element(NumberType number) const noexcept {
    if (user_) return user_->identity.type();
    return types_.is_complex ? ElementType{std::size_t{2} * number.bytes} : ElementType{number.bytes, number.kind};
  }

  void expect_aligned(const Call& call, std::string_view name, const ByteRange& range, const ElementType& type) const {
    call.expect_aligned(name, range, static_cast<std::uint32_t>(user_ ? 4 : std::min<std::size_t>(type.bytes, 8)));
  }

  [[nodiscard]] SpirvWords built_in(Shader shader, Operation operation) const {
    using namespace spirv;
    using Variants = std::array<SpirvWords, 4>;
    const bool adds = operation == Operation::sum;
    const std::array<Variants, 4> table{
        adds ? Variants{scan, scan_wide, scan_f64, scan_paired}
             : Variants{scan_extreme, scan_extreme_wide, scan_extreme_f64},
        adds ? Variants{scan_segmented, scan_segmented_wide, scan_segmented_f64, scan_segmented_paired}
             : Variants{scan_segmented_extreme, scan_segmented_extreme_wide, scan_segmented_extreme_f64},
        Variants{reduce_segments, reduce_segments_wide, reduce_segments_f64, reduce_segments_paired},
        Variants{reduce, reduce_wide, reduce_f64, reduce_paired}};
    const bool is_double = types_.result == number_type<double>;
    return table.at(static_cast<std::size_t>(shader)).at(is_double ? (types_.is_complex ? 3 : 2) : term_words() - 1);
  }

  SumTypes types_ = {};
  std::shared_ptr<const KernelFamily> kernels_;
  std::optional<UntypedOperator> user_;
};

}  // namespace scoria::detail
