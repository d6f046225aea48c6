#pragma once

#include <cstddef>

namespace scoria {

/// How data travels between ranks. Every rank must give the same.
struct ExchangeOptions {
  /// The most bytes of one message: a multiple of 16, up to 1 GiB. A rank holds six or twelve such pieces of host
  /// memory.
  std::size_t piece_bytes = std::size_t{4} << 20U;
};

}  // namespace scoria
