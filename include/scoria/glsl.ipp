#pragma once

// Another name for this:
#include <scoria/glsl/implementation.hpp>
