// CUDA for the peers, in plain C++. Without a toolkit nothing here is defined: call it under `if constexpr (built)`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string>

struct CUstream_st;

namespace bench::cuda {

inline constexpr bool built = SCORIA_BENCH_CUDA != 0;

using Stream = CUstream_st*;

/// Opens a context, for the rest of the process, on the GPU with this 16-byte UUID. False if CUDA has no such GPU.
bool open(const std::uint8_t* uuid);

/// The runtime's version, such as "13.0".
std::string version();

/// Throws unless `status`, a cudaError_t, is success.
void check(int status);

/// Memory on the GPU.
class Memory {
 public:
  explicit Memory(std::size_t bytes);
  /// A copy of `bytes` at `source` on the host.
  Memory(const void* source, std::size_t bytes);

  template <class T = void>
  [[nodiscard]] T* data() const {
    return static_cast<T*>(data_.get());
  }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  std::shared_ptr<void> data_;
  std::size_t bytes_;
};

/// Copies between any two of host and GPU, and waits.
void copy(void* target, const void* source, std::size_t bytes);
void copy_async(void* target, const void* source, std::size_t bytes, Stream stream);

/// As bench::Work.
struct Work {
  std::function<void(Stream)> prepare{};
  std::function<void(Stream, std::size_t)> run{};
  std::size_t batch = 1;
  /// Off for calls that wait for the GPU, which a graph cannot capture.
  bool as_graph = true;
  /// The time of another peer, of which only the faster counts. Work that is far slower is not repeated.
  double rival_microseconds = std::numeric_limits<double>::infinity();
};

/// The median time of one run by the GPU's clock, in microseconds. The GPU is idle on return.
double time_on_device(const Work& work);

}  // namespace bench::cuda
