#pragma once

#include <cstdint>
#include <string>

/// Writes a square of 8-bit RGBA pixels.
void write_png(const std::string& path, const void* pixels, std::uint32_t side);
