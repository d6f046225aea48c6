#version 460
// Has a byte-order mark and CRLF on purpose.
#include "the width.glsl"
layout(local_size_x = WIDTH, local_size_y = HEIGHT, local_size_z = FLAG) in;
void main() {}
