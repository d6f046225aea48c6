#include "png.hpp"

#include <stdexcept>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

void write_png(const std::string& path, const void* pixels, std::uint32_t side) {
  const int length = static_cast<int>(side);
  if (stbi_write_png(path.c_str(), length, length, 4, pixels, 4 * length) == 0) {
    throw std::runtime_error("Cannot write \"" + path + "\". Name a file in a folder that can be written.");
  }
}
