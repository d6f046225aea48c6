// Any words give a Reflection or an Error.

#include <cstring>
#include <vector>

#include <scoria/pipeline/reflection.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::vector<std::uint32_t> words(size / 4);
  if (!words.empty()) std::memcpy(words.data(), data, 4 * words.size());
  // Bytes beyond the last word specialise constant 0.
  std::vector<scoria::SpecializationConstant> constants;
  if (size % 4 != 0) constants.emplace_back(0, std::uint32_t{data[size - 1]} << 12 * (size % 4 - 1));
  try {
    static_cast<void>(scoria::reflect(words, {}, constants));
  } catch (const scoria::Error&) {
  }
  return 0;
}
