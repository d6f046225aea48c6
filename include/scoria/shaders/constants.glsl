// What the host and the other files of this folder agree on. C++ includes this file too.
#ifndef SCORIA_CONSTANTS_GLSL
#define SCORIA_CONSTANTS_GLSL

// The specialisation constants of group.glsl and look_back.glsl. A kernel numbers its own from 8.
const uint id_threads = 0u;
const uint id_window = 3u;
const uint id_patience = 4u;
const uint id_tickets = 5u;
const uint id_lasting_board = 6u;

// A board starts with its counter of tickets.
const uint board_header_bytes = 16u;
// A lasting board has two sides of this size after that.
const uint board_side_bytes = 8192u;

#endif
