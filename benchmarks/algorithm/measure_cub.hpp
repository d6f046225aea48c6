#pragma once

#include <cstddef>

#include "harness/cuda.hpp"
#include "harness/repeat.hpp"
#include "harness/result.hpp"

namespace bench::peers {

/// Times `call(scratch, bytes, stream)`.
template <class Call>
Measurement measure(std::size_t count, const Call& call) {
  std::size_t bytes = 0;
  cuda::check(call(nullptr, bytes, nullptr));
  const cuda::Memory scratch(bytes);
  cuda::Work work;
  work.run = [&](cuda::Stream stream, std::size_t) { cuda::check(call(scratch.data(), bytes, stream)); };
  work.batch = batch_for(count);
  return {cuda::time_on_device(work), bytes};
}

}  // namespace bench::peers
