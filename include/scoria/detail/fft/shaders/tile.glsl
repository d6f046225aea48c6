// A workgroup's tile: LINES lines of LENGTH points. Each HEIGHT lines are a plane, whose columns are transformed too.
//
// A stage of some radix has TILE / radix butterflies, and a thread's butterfly i is number `thread + i * THREADS`.

layout(local_size_x = THREADS) in;

const uint TILE = LINES * LENGTH;

#if SPLITS_COMPLEX
shared Real tile[SHARED_ELEMENTS];
#define COMPONENT(value, c) value[c]
#else
shared Complex tile[SHARED_ELEMENTS];
#define COMPONENT(value, c) value
#endif

uint thread;

// The last of a thread's butterflies may lie past the tile.
#define HOLDS(i, radix) ((i + 1) * THREADS <= TILE / radix || thread + i * THREADS < TILE / radix)

// The quotient and the remainder of a butterfly's number, or of the last one's if it lies past the tile. Where it can,
// this divides only `thread`, which all of the thread's butterflies then share.
uvec2 divide_butterfly(uint i, uint radix, uint divisor) {
  const bool is_held = (i + 1) * THREADS <= TILE / radix;
  const uint constant = is_held && (THREADS % divisor == 0 || divisor % THREADS == 0) ? i * THREADS : 0;
  const uint rest = is_held ? thread + (i * THREADS - constant) : min(thread + i * THREADS, TILE / radix - 1);
  return uvec2(rest / divisor + constant / divisor, rest % divisor + constant % divisor);
}

// Where a butterfly's first point is. An axis of several passes has SLICES lines, which interleave.
struct Place {
  bool exists;
  uint line, point;         // In the tile.
  uint row, slice, column;  // Of that line, in an array of rows x AXIS x INNER.
  uint k;                   // Of that point, along the axis.
};

Place find_line(uint line, uint point) {
  // The second half of a tile that MIRRORS has the slices SLICES - j for the slices j of the first, in reverse.
  const uint own_lines = MIRRORS ? LINES / 2 : LINES;
  const uint slices = MIRRORS ? SLICES / 2 + 1 : SLICES;
  const uint count = LINE_COUNT / (LINES / own_lines);
  const uint wanted = group_id.x * own_lines + (MIRRORS ? min(line, LINES - 1 - line) : line);
  const bool exists = count % own_lines == 0 || wanted < count;
  const uint n = exists ? wanted : count - HEIGHT + line % HEIGHT;  // A spare line loads, unheeded, what the last does.
  Place at = Place(exists, line, point, n / (INNER * slices), n / INNER % slices, n % INNER, 0);
  if (MIRRORS && line >= own_lines) {
    at.exists = exists && at.slice != 0 && 2 * at.slice != SLICES;  // Those two are their own mirrors.
    at.slice = at.slice == 0 ? 0 : SLICES - at.slice;
  }
  return at;
}

// The first stage's point q lies q times so many rows or points further on, and the last stage's so many points.
const uint LOAD_DOWN = HEIGHT > 1 ? HEIGHT / FIRST_RADIX : 0;
const uint LOAD_ALONG = HEIGHT > 1 ? 0 : LENGTH / FIRST_RADIX * SLICES;
const uint STORE_ALONG = LENGTH / LAST_RADIX * DONE;

// Neighbouring threads take neighbouring lines or neighbouring points, whichever are adjacent in memory.
Place load_place(uint i) {
  const uvec2 b = divide_butterfly(i, FIRST_RADIX, LOADS_ACROSS ? LINES : HEIGHT * LENGTH / FIRST_RADIX);
  Place at = LOADS_ACROSS ? find_line(b.y, b.x)
             : HEIGHT > 1 ? find_line(b.x * HEIGHT + b.y / LENGTH, b.y % LENGTH)
                          : find_line(b.x, b.y);
  at.k = at.point * SLICES + at.slice;
  return at;
}

// A pass takes the axis from transforms of DONE to transforms of DONE * LENGTH.
Place store_place(uint i) {
  const uvec2 b = divide_butterfly(i, LAST_RADIX, STORES_ACROSS ? LINES : LENGTH / LAST_RADIX);
  Place at = STORES_ACROSS ? find_line(b.y, b.x) : find_line(b.x, b.y);
  at.k = (at.slice / DONE * LENGTH + at.point) * DONE + at.slice % DONE;
  return at;
}

uint input_index(Place at) { return at.row * INPUT_PITCH + at.k * INNER + at.column; }
uint output_index(Place at) { return at.row * OUTPUT_PITCH + at.k * INNER + at.column; }
const uint LOAD_STEP = LOAD_DOWN * INPUT_PITCH + LOAD_ALONG * INNER;
const uint STORE_STEP = STORE_ALONG * INNER;

// The row of the opposite frequency in a plane.
uint opposite(uint row) { return row % HEIGHT == 0 ? row : row + HEIGHT - row % HEIGHT * 2; }
