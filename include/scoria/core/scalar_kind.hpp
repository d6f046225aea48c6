#pragma once

namespace scoria {

/// What sort of number a shader's constant or an image's channel holds.
enum class ScalarKind { boolean, signed_integer, unsigned_integer, floating };

}  // namespace scoria
