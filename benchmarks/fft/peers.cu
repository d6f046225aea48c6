#include <cufft.h>

#include <string>
#include <vector>

#include "fft/peers.hpp"
#include "harness/cuda.hpp"

namespace bench::peers {
namespace {

void check(cufftResult result) { require(result == CUFFT_SUCCESS, "cuFFT failed with " + std::to_string(result)); }

class Plan {
 public:
  explicit Plan(const FftProblem& problem) : problem_(problem) {
    std::vector<int> shape(problem.shape.begin(), problem.shape.end());
    const cufftType type = problem.is_inverse ? (problem.is_double ? CUFFT_Z2D : CUFFT_C2R)
                           : problem.is_real  ? (problem.is_double ? CUFFT_D2Z : CUFFT_R2C)
                                              : (problem.is_double ? CUFFT_Z2Z : CUFFT_C2C);
    check(cufftPlanMany(&handle_, static_cast<int>(shape.size()), shape.data(), nullptr, 1, 0, nullptr, 1, 0, type,
                        static_cast<int>(problem.batch)));
  }
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan() { cufftDestroy(handle_); }

  void run(const cuda::Memory& data, cuda::Stream stream, int direction = CUFFT_FORWARD) const {
    check(cufftSetStream(handle_, stream));
    auto* single = data.data<cufftComplex>();
    auto* wide = data.data<cufftDoubleComplex>();
    if (problem_.is_inverse) {
      check(problem_.is_double ? cufftExecZ2D(handle_, wide, &wide->x) : cufftExecC2R(handle_, single, &single->x));
    } else if (problem_.is_real) {
      check(problem_.is_double ? cufftExecD2Z(handle_, &wide->x, wide) : cufftExecR2C(handle_, &single->x, single));
    } else {
      check(problem_.is_double ? cufftExecZ2Z(handle_, wide, wide, direction)
                               : cufftExecC2C(handle_, single, single, direction));
    }
  }

  [[nodiscard]] std::size_t scratch_bytes() const {
    std::size_t bytes = 0;
    check(cufftGetSize(handle_, &bytes));
    return bytes;
  }

 private:
  FftProblem problem_;
  cufftHandle handle_ = 0;
};

/// Two complex numbers a thread; blockIdx.y counts the batch.
__global__ void multiply(float4* data, const float4* factors, unsigned pairs, float scale) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= pairs) return;
  float4& value = data[std::size_t{blockIdx.y} * pairs + i];
  const float4 a = value;
  const float4 b = factors[i];
  value = {(a.x * b.x - a.y * b.y) * scale, (a.x * b.y + a.y * b.x) * scale, (a.z * b.z - a.w * b.w) * scale,
           (a.z * b.w + a.w * b.z) * scale};
}

/// Into rows of `pitch`, as a real transform in place takes them.
__global__ void cut_frames(const float* samples, const float* window, float* rows, int count, int frames, int length,
                           int hop, int pitch) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at >= frames * length) return;
  const int frame = at / length;
  const int i = at - frame * length;
  const int t = abs(frame * hop + i - length / 2);
  rows[frame * pitch + i] = window[i] * samples[min(t, 2 * (count - 1) - t)];
}

__global__ void square(const float2* bins, float* powers, unsigned count) {
  const unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at >= count) return;
  const float2 bin = bins[at];
  powers[at] = bin.x * bin.x + bin.y * bin.y;
}

template <class Run>
double time_in_place(const FftProblem& problem, const void* input, void* output, const Run& run) {
  const cuda::Memory original(input, problem.bytes());
  std::vector<cuda::Memory> copies;
  for (std::size_t i = 0; i < problem.runs(); ++i) copies.emplace_back(problem.bytes());
  const auto restore = [&](cuda::Stream stream) {
    for (const cuda::Memory& copy : copies) cuda::copy_async(copy.data(), original.data(), copy.bytes(), stream);
  };
  const double time = cuda::time_on_device(
      {restore, [&](cuda::Stream stream, std::size_t i) { run(copies[i], stream); }, copies.size()});
  cuda::copy(output, copies[0].data(), problem.bytes());
  return time;
}

}  // namespace

Measurement cufft_transform(const FftProblem& problem, const void* input, void* output) {
  const Plan plan(problem);
  const auto run = [&](const cuda::Memory& data, cuda::Stream stream) { plan.run(data, stream); };
  return {time_in_place(problem, input, output, run), plan.scratch_bytes()};
}

Measurement cufft_convolve(const FftProblem& problem, const void* input, const void* kernel, void* output) {
  const FftProblem one{problem.shape};
  const cuda::Memory factors(kernel, one.bytes());
  Plan(one).run(factors, nullptr);
  cuda::check(cudaDeviceSynchronize());

  const Plan plan(problem);
  const auto pairs = static_cast<unsigned>(problem.bins() / 2);
  const dim3 blocks((pairs + 255) / 256, static_cast<unsigned>(problem.batch));
  const auto run = [&](const cuda::Memory& data, cuda::Stream stream) {
    plan.run(data, stream);
    multiply<<<blocks, 256, 0, stream>>>(data.data<float4>(), factors.data<float4>(), pairs, 0.5F / pairs);
    plan.run(data, stream, CUFFT_INVERSE);
  };
  return {time_in_place(problem, input, output, run), plan.scratch_bytes()};
}

Measurement cufft_power(const StftProblem& problem, const float* samples, const float* window, float* powers) {
  const FftProblem frames{{problem.length}, problem.frames(), true};
  const auto bins = static_cast<unsigned>(problem.frames() * problem.bins());
  const Plan plan(frames);
  const cuda::Memory input(samples, problem.samples * sizeof(float));
  const cuda::Memory weights(window, problem.length * sizeof(float));
  const cuda::Memory rows(frames.bytes());
  const cuda::Memory output(bins * sizeof(float));
  const auto whole = [](std::size_t value) { return static_cast<int>(value); };
  const auto run = [&](cuda::Stream stream, std::size_t) {
    cut_frames<<<whole(problem.frames() * problem.length + 255) / 256, 256, 0, stream>>>(
        input.data<float>(), weights.data<float>(), rows.data<float>(), whole(problem.samples), whole(problem.frames()),
        whole(problem.length), whole(problem.hop), whole(2 * problem.bins()));
    plan.run(rows, stream);
    square<<<(bins + 255) / 256, 256, 0, stream>>>(rows.data<float2>(), output.data<float>(), bins);
  };
  const double time = cuda::time_on_device({{}, run});
  cuda::copy(powers, output.data(), output.bytes());
  return {time, plan.scratch_bytes() + rows.bytes()};
}

}  // namespace bench::peers
