#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include <scoria/kernel/kernel.hpp>

#include "support/generated/add_one.hpp"
#include "support/generated/blend.hpp"
#include "support/generated/bound_copy.hpp"

namespace scoria::test {

using Words = std::vector<std::uint32_t>;

/// first, first + 1, ...
inline Words counting(std::size_t count, std::uint32_t first = 0) {
  Words words(count);
  std::iota(words.begin(), words.end(), first);
  return words;
}

/// Adds 1 to each element, through a binding.
class AddOne {
 public:
  explicit AddOne(const Device& device) : kernel_(device, spirv::add_one, {.name = "add one"}) {}
  void operator()(Commands& cmd, const Span<std::uint32_t>& values) const {
    kernel_(cmd, Threads{values.size()}, values);
  }

 private:
  Kernel kernel_;
};

/// target = 3 target + source, through addresses.
class Blend {
 public:
  explicit Blend(const Device& device) : kernel_(device, spirv::blend, {.name = "blend"}) {}
  void operator()(Commands& cmd, const Span<const std::uint32_t>& source, const Span<std::uint32_t>& target) const {
    kernel_(cmd, Threads{target.size()}, reads(source), updates(target), static_cast<std::uint32_t>(target.size()));
  }

 private:
  Kernel kernel_;
};

}  // namespace scoria::test
