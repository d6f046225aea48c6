const uint tile_side = 16;      // As in renderer.cpp.
const float faint = 1.0 / 255;  // Taken off every alpha, so that a splat ends, and without an edge.

// A splat on the screen.
struct Footprint {
  vec3 conic;  // The inverse of the covariance: xx, xy, yy.
  float opacity;
  vec2 centre;
  uvec2 first_tile;
  vec3 colour;
  uint tiles_across;
};

uvec2 tile_grid(uvec2 size) { return (size + tile_side - 1) / tile_side; }

uint tile_index(uvec2 tile, uvec2 size) { return tile.y * tile_grid(size).x + tile.x; }
