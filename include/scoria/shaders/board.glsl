// The memory on which the tiles of one dispatch publish: a counter of tickets, then their statuses. `board` is null if
// no tile needs another.
//
// A plain board is zeroed before each dispatch. A lasting one is zeroed once, which saves small inputs a step: it has
// two sides, and a dispatch uses one while it zeroes the other. The counter's lowest bit tells which; the workgroup
// that draws the last ticket turns that over, and starts the count afresh.
#ifndef SCORIA_BOARD_GLSL
#define SCORIA_BOARD_GLSL

#extension GL_KHR_memory_scope_semantics : require

#include "scoria/shaders/address.glsl"
#include "scoria/shaders/group.glsl"

layout(constant_id = id_tickets) const bool TICKETS = true;
layout(constant_id = id_lasting_board) const bool LASTING_BOARD = false;

uint own_draw = 0u;  // of thread 0
shared uint draw;

// Each of the dispatch's tiles must be taken by one workgroup. Tickets hand them out in the order in which workgroups
// start, so a tile's predecessors are at least running.
uint take_tile(Address board) {
  if (is_null(board)) return group_index();
  if ((TICKETS || LASTING_BOARD) && THREAD == 0u) own_draw = atomicAdd(Words(board).at[0], 2u);
  if (!TICKETS) return group_index();
  if (THREAD == 0u) draw = own_draw;
  barrier();
  return draw / 2u;
}

Address board_side(Address board, uint side) {
  return add64(board, uvec2(board_header_bytes + side * board_side_bytes, 0u));
}

// Returns the address of the statuses, or null. Call it once the tile's loads are under way, so that they do not wait
// for the draw.
Address open_board(Address board, uint tile, uint tiles) {
  if (is_null(board)) return board;
  if (!LASTING_BOARD) return board_side(board, 0u);
  if (!TICKETS) {
    if (THREAD == 0u) draw = own_draw;
    barrier();
  }
  const uint next_side = ~draw & 1u;
  if (THREAD == 0u && draw / 2u == tiles - 1u) atomicExchange(Words(board).at[0], next_side);
  for (uint i = tile * THREADS + THREAD; i < board_side_bytes / 16u; i += tiles * THREADS) {
    Words4(board_side(board, next_side)).at[i] = uvec4(0u);
  }
  return board_side(board, draw & 1u);
}

// What open_board returned in the dispatch before.
Address reopen_board(Address board) {
  return board_side(board, LASTING_BOARD ? ~element_count(board, 1u) & 1u : 0u);
}

#endif
