#include <scoria/glsl.hpp>

int main() { return scoria::compile_glsl("#version 460\nvoid main() {}").at(0) == 0x07230203 ? 0 : 1; }
