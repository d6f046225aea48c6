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
    // A host's command buffer on another queue would not wait for it.
    queue.wait();
  }
  return tables;
}

/// The FftRunner.
inline void compute_tables(const Device& device, FftCode& code, bool is_double) {
  const Queue queue(device);
  const std::vector<Buffer<std::byte>> tables = upload_tables(queue, code);
  queue.submit([&](Commands& cmd) {
    for (FftPass pass : code.passes) {
      adapt_vkfft(pass);
      const FftKernel kernel(device, pass, {.is_double = is_double}, "FFT table");
      kernel(cmd, tables[kernel.input()].bytes(), tables[kernel.output()].bytes(), {}, tables, {});
    }
  });
  for (const FftPass& pass : code.passes) {
    queue.download(tables[pass.buffers[1]], std::as_writable_bytes(std::span(code.buffers[pass.buffers[1]])));
  }
}

}  // namespace scoria::detail
