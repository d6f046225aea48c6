// Makes and checks billions of elements on the device, with none of the dispatchers' code. For "[huge]" tests, which
// run without validation: its newer releases report an allocation above the promise.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <scoria/command/queue.hpp>
#include <scoria/glsl.hpp>
#include <scoria/kernel/kernel.hpp>

namespace scoria::test {

inline constexpr std::size_t gib = std::size_t{1} << 30U;

[[nodiscard]] inline bool can_hold(const Device& device, std::size_t one_buffer, std::size_t all) {
  return device.info().largest_buffer >= one_buffer && device.info().local_memory() >= all;
}

/// The body of `uint term(uint i)`, in GLSL. It sees the count `n`, the words `A(i)` and `B(i)` and their addresses `a`
/// and `b`, and `mixed`, a hash that maps no two words to one.
class Formula {
 public:
  Formula(const Device& device, const std::string& body)
      : kernel_(device, compile_glsl(R"(#version 460
          #extension GL_GOOGLE_include_directive : require
          #include "scoria/shaders/address.glsl"
          layout(local_size_x = 256) in;
          layout(push_constant) uniform Arguments { Address a; Address b; Address total; uint n; };
          #define A(i) Words(advance(a, i, 4u)).at[0]
          #define B(i) Words(advance(b, i, 4u)).at[0]
          uint mixed(uint x) {
            x = (x ^ x >> 15) * 0x9E3779B1u;
            x = (x ^ x >> 13) * 0x85EBCA77u;
            return x ^ x >> 16;
          }
          uint term(uint i) {)" + body +
                                     R"(}
          void main() {
            uvec2 sum = uvec2(0);
            for (uint row = 0; row < 4096; ++row) {
              const uint i = (gl_WorkGroupID.x * 4096 + row) * 256 + gl_LocalInvocationID.x;
              if (i < n) sum = add64(sum, uvec2(term(i), 0));
            }
            const uint high = add64(uvec2(atomicAdd(Words(total).at[0], sum.x), 0), sum).y;
            atomicAdd(Words(total).at[1], high);
          })")) {}

  /// Of the terms from 0 to `count` - 1.
  std::uint64_t sum(const Queue& queue, std::size_t count, const ByteRange& a, const ByteRange& b = {}) const {
    const Buffer<std::uint64_t> total = queue.upload(std::vector<std::uint64_t>{0});
    queue.submit([&](Commands& cmd) {
      kernel_(cmd, Groups{((count - 1) >> 20U) + 1}, BufferAccess{a, Access::read_write},
              BufferAccess{b, Access::read_write}, updates(total), count);
    });
    return queue.download(total).front();
  }

 private:
  Kernel kernel_;
};

}  // namespace scoria::test
