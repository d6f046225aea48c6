#pragma once

#include <scoria/fft/options.hpp>
#include <scoria/mpi/exchange_options.hpp>

namespace scoria {

/// Every rank must give the same shape, scaling and exchange.
struct DistributedFftOptions {
  /// Of the whole signal: 2 or 3 axes.
  Shape shape = {};
  Scaling scaling = Scaling::backward;
  Planning planning = Planning::estimate;
  ExchangeOptions exchange = {};
};

}  // namespace scoria
