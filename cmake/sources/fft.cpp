// The plans, compiled once for everything that links scoria::fft.
#include <scoria/detail/fft/plans.ipp>
