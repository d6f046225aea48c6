#pragma once

// CMakeLists.txt reads these three.
#define SCORIA_VERSION_MAJOR 0
#define SCORIA_VERSION_MINOR 1
#define SCORIA_VERSION_PATCH 0

/// For comparisons: 1.2.3 is 10203.
#define SCORIA_VERSION (SCORIA_VERSION_MAJOR * 10000 + SCORIA_VERSION_MINOR * 100 + SCORIA_VERSION_PATCH)
