// A pass of an inverse real transform of even length. The first undoes real_bins.glsl as it loads, and the complex
// inverse is the forward transform between two conjugations.

#include "scoria/detail/fft/shaders/stockham.glsl"

#if IS_FIRST
// `root` is that of `low` in the real line.
Complex join_bins(Complex low, Complex high, Complex root) {
  return conjugate(low) + high + times_minus_i(multiply(conjugate(low) - high, root));
}

void load_points(Place at, out Complex v[FIRST_RADIX]) {
  // The first points of the butterfly, and of its mirror image: in the opposite rows, or from the end of the row.
  const uint same = at.row * INPUT_PITCH;
  const uint first = opposite(at.row) * INPUT_PITCH;
  const uint others = (at.row + LOAD_DOWN - at.row % HEIGHT * 2) * INPUT_PITCH;
#define SAME(k) load_element(same + k, q * LOAD_STEP)
#define OPPOSITE(k) load_element((HEIGHT > 1 && q == 0 ? first : others) + k - (FIRST_RADIX - 1) * LOAD_ALONG, \
                                 HEIGHT > 1 && q == 0 ? 0 : (FIRST_RADIX - 1 - q) * LOAD_STEP)
  const Complex root = unit_root(at.k, 2 * AXIS);
  EACH_LOADED(
    Complex low = SAME(at.k);
    Complex high = OPPOSITE(AXIS - at.k);
    // As NumPy does, this ignores the imaginary parts that a real signal cannot have.
    if (HEIGHT == 1 && q == 0 && at.k == 0) low.y = high.y = 0;
    v[q] = join_bins(low, high, HEIGHT > 1 ? root : rotate(root, FIRST_HALF_ROOTS[q]));
  )
  // In a plane, those are the parts of its first and last columns that lack Hermitian symmetry.
  if (HEIGHT > 1 && at.k == 0) {
    EACH_LOADED(v[q] = (v[q] + join_bins(conjugate(OPPOSITE(0)), conjugate(SAME(AXIS)), Complex(1, 0))) * 0.5;)
  }
}
#else
#define load_points load_complex_points
#endif

void store_points(Place at, Complex v[LAST_RADIX]) { store_complex_points(at, v, Complex(1, IS_LAST == 1 ? -1 : 1)); }
