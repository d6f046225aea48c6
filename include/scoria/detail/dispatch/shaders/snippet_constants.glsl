// What the host and the kernels of snippets agree on. C++ includes this file too.
#ifndef SCORIA_SNIPPET_CONSTANTS_GLSL
#define SCORIA_SNIPPET_CONSTANTS_GLSL

// Specialisation constants with a bit for each parameter.
const uint id_pushed = 30u;     // its value is in the push constants
const uint id_broadcast = 31u;  // its span is one element for all

// Words of the push constants that hold the arguments.
const uint elementwise_argument_words = 28u;
const uint map_argument_words = 10u;

// Elements that a thread of an Elementwise takes if no span has more than a word for each. Otherwise it takes one.
const uint elementwise_quad = 4u;

#endif
