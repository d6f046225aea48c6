#pragma once

// Another name for this:
#include <scoria/fft/implementation.hpp>
