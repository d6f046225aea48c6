// A workgroup's points, in registers and in shared memory.

const uint THREADS = LENGTH / POINTS;
const uint SLICES = CHIRPS == 1 ? 1 : AXIS / LENGTH;
layout(local_size_x = THREADS * LINES) in;

#if SPLITS_COMPLEX
shared float tile[LINES * PITCH];
#define COMPONENT(value, c) value[c]
#else
shared vec2 tile[LINES * PITCH];
#define COMPONENT(value, c) value
#endif

vec2 x[POINTS];
uint line, thread;

// Neighbouring threads take neighbouring lines or neighbouring points, whichever are adjacent in memory.
void assign_threads(bool across_lines) {
  const uint id = gl_LocalInvocationID.x;
  line = across_lines ? id % LINES : id / THREADS;
  thread = across_lines ? id / LINES : id % THREADS;
}
