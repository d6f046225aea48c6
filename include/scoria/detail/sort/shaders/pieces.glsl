// A segment that is longer than a tile is cut into the fewest pieces that fit one, as even as can be. So each piece has
// at least half a tile of keys.
//
// The span has a post at every multiple of a stride, which is at most half a tile. A post tells the begin and the size
// of the segment that holds it if that is cut, and otherwise has the size 0.
#ifndef SCORIA_SORT_PIECES_GLSL
#define SCORIA_SORT_PIECES_GLSL

struct Pieces {
  uint begin;
  uint count;
  uint size;    // of most
  uint longer;  // how many at the front have one key more
};

Pieces cut_segment(uint begin, uint size, uint tile) {
  const uint count = max(divide_up(size, tile), 1u);
  return Pieces(begin, count, size / count, size % count);
}

// From `count` on, the segment's end.
uint start_of(Pieces pieces, uint piece) {
  return pieces.begin + min(piece, pieces.count) * pieces.size + min(piece, pieces.longer);
}

// The index must be in the segment.
uint piece_at(Pieces pieces, uint index) {
  const uint offset = index - pieces.begin;
  const bool is_in_longer = index < start_of(pieces, pieces.longer);
  return (is_in_longer ? offset : offset - pieces.longer) / (pieces.size + uint(is_in_longer));
}

#endif
