#include "png.hpp"

#include <stdexcept>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

namespace splatting {

void write_png(const std::string& path, const std::vector<Pixel>& pixels) {
  if (stbi_write_png(path.c_str(), width, height, 4, pixels.data(), 0) == 0) {
    throw std::runtime_error("Cannot write \"" + path + "\". Name a file in a folder that can be written.");
  }
}

}  // namespace splatting
