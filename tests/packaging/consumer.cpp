// The program that every way of packaging must build: it sorts and, with WITH_FFT, transforms.

#include "sorts.hpp"
#ifdef WITH_FFT
#include "transforms.hpp"
#endif

int main() {
  const scoria::Device device;
#ifdef WITH_FFT
  if (!transforms(device)) return 2;
#endif
  return sorts(device) ? 0 : 1;
}
