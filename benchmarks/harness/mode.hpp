#pragma once

#include <array>
#include <string>

namespace bench {

/// The kind of device that a case runs on.
enum class Mode {
  own,    ///< The one that `scoria::Device` makes.
  host,   ///< A wrapped one with a single graphics queue, as a renderer has.
  plain,  ///< Our own, seen as a GPU of unknown make.
};

inline constexpr std::array all_modes{Mode::own, Mode::host, Mode::plain};

/// What stands before a case's name in that mode.
inline std::string prefix_of(Mode mode) { return mode == Mode::host ? "host." : mode == Mode::plain ? "plain." : ""; }

}  // namespace bench
