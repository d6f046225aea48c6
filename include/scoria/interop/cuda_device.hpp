#pragma once

#if defined(_WIN32)
#error "Scoria shares memory with CUDA through file descriptors, which Windows does not have."
#endif

#include <array>
#include <cstring>
#include <memory>
#include <string_view>
#include <type_traits>

#include <cuda_runtime_api.h>

#include <scoria/detail/core/names.hpp>
#include <scoria/detail/device/state.hpp>
#include <scoria/detail/interop/cuda_context.hpp>
#include <scoria/device/device.hpp>

namespace scoria {
namespace detail {

inline constexpr std::array cuda_extensions{VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                                            VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME};

inline void check_cuda(cudaError_t result, std::string_view what) {
  if (result == cudaSuccess) return;
  const bool absent = result == cudaErrorNoDevice || result == cudaErrorInsufficientDriver;
  const ErrorKind kind = absent                                ? ErrorKind::no_device
                         : result == cudaErrorMemoryAllocation ? ErrorKind::out_of_memory
                                                               : ErrorKind::unsupported;
  // Reported here, so it must not turn up again in the caller's next cudaGetLastError.
  static_cast<void>(cudaGetLastError());
  fail(kind, what, " failed: ", cudaGetErrorString(result), " (", cudaGetErrorName(result), ").",
       absent ? " CUDA needs an NVIDIA GPU and a driver as new as its toolkit." : "");
}

[[nodiscard]] inline int cuda_device_count() {
  int count = 0;
  check_cuda(cudaGetDeviceCount(&count), "Counting CUDA's devices");
  return count;
}

[[nodiscard]] inline bool is_same_gpu(int cuda_device, const DeviceInfo& info) {
  cudaDeviceProp properties{};
  check_cuda(cudaGetDeviceProperties(&properties, cuda_device), "cudaGetDeviceProperties");
  static_assert(sizeof(properties.uuid.bytes) == VK_UUID_SIZE);
  return std::memcmp(properties.uuid.bytes, info.uuid.data(), VK_UUID_SIZE) == 0;
}

}  // namespace detail

/// CUDA's number for the same GPU, for `cudaSetDevice`.
[[nodiscard]] inline int cuda_device_of(const PhysicalDevice& device) {
  for (int index = 0, count = detail::cuda_device_count(); index < count; ++index) {
    if (detail::is_same_gpu(index, device.info())) return index;
  }
  detail::fail(ErrorKind::no_device, "CUDA does not see \"", device.info().name,
               "\". Make the Device with scoria::device_for_cuda, and check CUDA_VISIBLE_DEVICES.");
}

/// `options` with the extensions that sharing with CUDA needs. A host passes this to `requirements`.
[[nodiscard]] inline DeviceOptions with_cuda(DeviceOptions options = {}) {
  for (const char* name : detail::cuda_extensions) detail::add_once(options.required_extensions, name);
  return options;
}

/// A Device on the GPU that CUDA numbers `cuda_device`, ready to share with it.
[[nodiscard]] inline Device device_for_cuda(const Instance& instance, int cuda_device = 0,
                                            const DeviceOptions& options = {}) {
  if (const int count = detail::cuda_device_count(); cuda_device < 0 || cuda_device >= count) {
    detail::fail(ErrorKind::invalid_argument, "There is no CUDA device ", cuda_device, ": CUDA sees ", count, ".");
  }
  for (const PhysicalDevice& physical : instance.physical_devices()) {
    if (detail::is_same_gpu(cuda_device, physical.info())) return Device(physical, with_cuda(options));
  }
  detail::fail(ErrorKind::no_device, "No Vulkan device has the UUID of CUDA device ", cuda_device,
               ". Install NVIDIA's Vulkan driver; in a container, add graphics to NVIDIA_DRIVER_CAPABILITIES.");
}

namespace detail {

/// Makes the GPU of `device` CUDA's current one while it lives: imports land on the current device.
class CudaScope {
 public:
  CudaScope(const Device& device, std::string_view user) : index_(index_of(device, user)) {
    check_cuda(cudaSetDevice(index_), "cudaSetDevice");
  }

  [[nodiscard]] int index() const noexcept { return index_; }

 private:
  static int index_of(const Device& device, std::string_view user) {
    for (const char* name : cuda_extensions) {
      if (!device.has_extension(name)) {
        fail(ErrorKind::unsupported, user, " needs ", name, ", which is not enabled on \"", device.info().name,
             "\". Make the Device with scoria::device_for_cuda, or with the options scoria::with_cuda().");
      }
    }
    return cuda_device_of(device.physical_device());
  }

  int index_;
  KeptCudaContext previous_;
};

/// Releases on the object's own GPU. On a thread without a context, the runtime would start one on GPU 0.
template <auto Destroy>
struct CudaDeleter {
  int index = 0;

  void operator()(auto* object) const noexcept {
    const KeptCudaContext previous;
    if (cudaSetDevice(index) == cudaSuccess) Destroy(object);
  }
};

/// A CUDA handle, which is a pointer, that is released by `Destroy`.
template <class Pointer, auto Destroy>
using CudaHandle = std::unique_ptr<std::remove_pointer_t<Pointer>, CudaDeleter<Destroy>>;

}  // namespace detail
}  // namespace scoria
