#version 460

layout(local_size_x = 1) in;
layout(binding = 0) buffer Value { double value; };

void main() { value -= 1.0lf; }
