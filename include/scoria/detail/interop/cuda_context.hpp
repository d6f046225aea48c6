#pragma once

#include <dlfcn.h>

namespace scoria::detail {

/// Gives this thread back, when it dies, the CUDA context that the thread had. A thread that had none keeps what has
/// become current since.
///
/// The runtime cannot do that: `cudaGetDevice` says 0 for a thread without a context, and `cudaSetDevice(0)` would make
/// one there. So this asks the driver, which the runtime has loaded and which programs need not link.
class KeptCudaContext {
 public:
  KeptCudaContext() noexcept {
    if (const auto get = find<Context*>("cuCtxGetCurrent")) get(&context_);
  }
  KeptCudaContext(const KeptCudaContext&) = delete;
  KeptCudaContext& operator=(const KeptCudaContext&) = delete;
  ~KeptCudaContext() {
    if (context_ != nullptr) find<Context>("cuCtxSetCurrent")(context_);
  }

 private:
  using Context = void*;
  template <class Argument>
  using Function = int (*)(Argument);

  template <class Argument>
  static Function<Argument> find(const char* name) noexcept {
    static void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
    return reinterpret_cast<Function<Argument>>(driver != nullptr ? dlsym(driver, name) : nullptr);
  }

  Context context_ = nullptr;
};

}  // namespace scoria::detail
