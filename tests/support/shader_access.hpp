#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace scoria::test {

struct ShaderBinding {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  bool reads = false;
  bool writes = false;
};

/// What valid SPIR-V may do to each descriptor, read without the library's reflection. A binding is written unless it
/// is NonWritable or the code only loads from it, and read unless it is NonReadable or the code only stores to it.
std::vector<ShaderBinding> shader_bindings(std::span<const std::uint32_t> words);

}  // namespace scoria::test
