// A workgroup's points, in registers and in shared memory.

layout(local_size_x = THREADS * LINES) in;

#if SPLITS_COMPLEX
shared Real tile[LINES * PITCH];
#define COMPONENT(value, c) value[c]
#else
shared Complex tile[LINES * PITCH];
#define COMPONENT(value, c) value
#endif

Complex x[POINTS];
uint line, thread;

// Neighbouring threads take neighbouring lines or neighbouring points, whichever are adjacent in memory.
void assign_threads(bool across_lines) {
  const uint id = gl_LocalInvocationID.x;
  line = across_lines ? id % LINES : id / THREADS;
  thread = across_lines ? id / LINES : id % THREADS;
}

// A line's slice of the axis, and the index of that axis's first point.
struct Origin { bool exists; uint slice; uint index; };

Origin find_origin() {
  const uint wanted = group_id.x * LINES + line;
  const bool exists = LINE_COUNT % LINES == 0 || wanted < LINE_COUNT;
  const uint n = exists ? wanted : LINE_COUNT - 1;  // A spare thread loads, unheeded, what the last line's do.
  return Origin(exists, n / INNER % SLICES, n / (INNER * SLICES) * AXIS_PITCH + n % INNER);
}

// Before a stage of `radix` and after it, x[k] is the point `thread + OFFSET(k, radix)` if the thread HOLDS one there.
// It has BUTTERFLIES_OF(radix) butterflies, of which the last may lie past the end of the line.
#define BUTTERFLIES_OF(radix) ((LENGTH / radix + THREADS - 1) / THREADS)
#define BUTTERFLY(k, radix) (k % BUTTERFLIES_OF(radix) * THREADS)
#define OFFSET(k, radix) (BUTTERFLY(k, radix) + k / BUTTERFLIES_OF(radix) * (LENGTH / radix))
#if MIXED_RADIX
#define HOLDS(t, k, radix) (BUTTERFLY(k, radix) + THREADS <= LENGTH / radix || t + BUTTERFLY(k, radix) < LENGTH / radix)
#else
#define HOLDS(t, k, radix) true
#endif
// Where it holds none, a thread reads a point that it does not heed.
#define READ_OFFSET(k, radix) (HOLDS(thread, k, radix) ? OFFSET(k, radix) : 0u)
