#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include <scoria/detail/dispatch/bound_arguments.hpp>
#include <scoria/detail/dispatch/shader_constants.hpp>
#include <scoria/detail/dispatch/snippet.hpp>
#include <scoria/dispatch/elementwise.hpp>

namespace scoria {

SCORIA_DETAIL_INLINE void Elementwise::record(Commands& cmd, const ElementwiseOptions& options,
                                              std::span<const Argument> arguments) const {
  namespace constants = detail::snippet_constants;
  // What every device allows.
  constexpr std::uint32_t threads = 128;
  const std::string name = detail::concat("Elementwise \"", snippet_->name, "\"");
  const detail::Call call(name, snippet_->kernels.device(), cmd);
  const auto& parameters = snippet_->signature.parameters;
  const auto output = static_cast<std::size_t>(std::ranges::find_if(parameters, &detail::SnippetParameter::is_written) -
                                               parameters.begin());
  const std::uint32_t length = call.length("the output", output < arguments.size() ? arguments[output].length() : 0);
  const detail::BoundArguments<constants::elementwise_argument_words> bound(call, parameters, arguments, length);
  call.expect_count("the count", options.count);
  bound.expect_no_races(call, {"the count", options.count.bytes()});
  if (length == 0) return;

  KernelOptions kernel_options{.name = snippet_->name, .constants = {{detail::shader_constants::id_threads, threads}}};
  bound.specialise(kernel_options);
  const Kernel& kernel = snippet_->kernels.get(snippet_->modules[0], kernel_options);
  const auto step = cmd.step(snippet_->name);
  kernel(cmd,
         detail::grid_for(cmd.device(),
                          detail::divide_up(length, threads * (bound.are_narrow() ? constants::elementwise_quad : 1))),
         reads(options.count), length, bound.words(), bound.reached());
}

}  // namespace scoria
