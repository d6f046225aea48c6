// From an index into the dense array that a pass is written for, to the layout in memory.
//
// LOCATE_INPUT and LOCATE_OUTPUT are lists of the steps below, for each axis from the innermost on. They take an index
// in two parts, `base` and `offset`, whose sum carries into no axis: elements with one base then share its divisions.
// They declare where the element is `at`, whether it `exists`, and its `weight`. `p` is the position on the current
// axis.

#define BEGIN uvec2 index = uvec2(base, offset); uint p, at = 0; Complex weight = Complex(1);
#define BEGIN_WHOLE BEGIN const bool exists = true;
#define BEGIN_PADDED BEGIN bool exists = true;

// Also which `array` of the batch it is in, and its row-major position `i` there.
#define BEGIN_COUNTED BEGIN_PADDED uint array, i = 0;

#define INNER_AXIS(size) p = index.x % size + index.y % size; index /= size;
#define OUTERMOST_AXIS p = index.x + index.y;
#define WEIGH(position, factor) if (p == position) weight *= factor;
#define ROLL(shift, size) p = (p + shift) % size;
#define WINDOW(first, count) p -= first; exists = exists && p < count;
#define BATCH array = p; exists = exists && p < arguments.batch;
#define NUMBER(elements) i += p * elements;
#define STRIDE(elements) at += p * elements;

#define ROOT_TWO Complex(root_two)
#define ROOT_HALF Complex(root_two / 2)
#define REAL_PART Complex(1, 0)
