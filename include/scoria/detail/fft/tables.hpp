#pragma once

// The tables that passes read: twiddle factors, chirps and the like.

#include <cstddef>
#include <span>
#include <vector>

#include <scoria/command/queue.hpp>
#include <scoria/detail/fft/kernel.hpp>
#include <scoria/detail/fft/vkfft/adapt.hpp>

namespace scoria::detail {

[[nodiscard]] inline std::vector<Buffer<std::byte>> upload_tables(const Queue& queue, const FftCode& code) {
  std::vector<Buffer<std::byte>> tables(code.buffers.size());
  for (std::size_t i = FftCode::first_table; i < tables.size(); ++i) {
    if (code.buffers[i].empty()) continue;
    tables[i] = queue.upload(std::as_bytes(std::span(code.buffers[i])), {.name = "FFT table"});
  }
  return tables;
}

[[nodiscard]] inline std::vector<FftKernel> compile_for_tables(const Device& device, const std::vector<FftPass>& passes,
                                                               bool is_double) {
  return compile_kernels(passes.size(), [&](std::size_t i) {
    return FftKernel(device, passes[i], {.is_double = is_double}, "FFT table");
  });
}

inline void run_on_tables(const Queue& queue, const std::vector<FftKernel>& kernels,
                          const std::vector<Buffer<std::byte>>& tables) {
  queue.submit([&](Commands& cmd) {
    for (const FftKernel& kernel : kernels)
      kernel(cmd, tables[kernel.input()].bytes(), tables[kernel.output()].bytes(), {}, tables, {});
  });
}

/// All tables of `code`, ready for use on any queue. `setup` has the kernels of its passes of that name.
[[nodiscard]] inline std::vector<Buffer<std::byte>> make_tables(const Device& device, const FftCode& code,
                                                                const std::vector<FftKernel>& setup) {
  const Queue queue(device);
  std::vector<Buffer<std::byte>> tables = upload_tables(queue, code);
  if (!code.setup.empty()) {
    tables.at(code.setup[0].buffers[1]) =
        Buffer<std::byte>(device, static_cast<std::size_t>(code.setup_bytes), {.name = "FFT table"});
    run_on_tables(queue, setup, tables);
  }
  // A host's command buffer on another queue would not wait for them.
  if (tables.size() > FftCode::first_table) queue.wait();
  return tables;
}

/// The FftRunner.
inline void compute_tables(const Device& device, FftCode& code, const FftLines& lines) {
  const Queue queue(device);
  const std::vector<Buffer<std::byte>> tables = upload_tables(queue, code);
  for (FftPass& pass : code.passes) adapt_vkfft(pass, lines);
  run_on_tables(queue, compile_for_tables(device, code.passes, lines.is_double), tables);
  for (const FftPass& pass : code.passes) {
    queue.download(tables[pass.buffers[1]], std::as_writable_bytes(std::span(code.buffers[pass.buffers[1]])));
  }
}

}  // namespace scoria::detail
