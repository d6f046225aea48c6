// The index of an element comes in two parts: in a dense array, accesses with one `base` share one address.

// ../callbacks.hpp defines these around the user's statements.
void load_callback(inout INPUT_VALUE value, uint array, uint i);
void store_callback(inout OUTPUT_VALUE value, uint array, uint i);

Complex load_element(uint base, uint offset) {
  LOCATE_INPUT
#if INPUT_IS_DENSE
  const Complex value = Complex(INPUT_VALUE(Input(advance(arguments.source, base * INPUT_BYTES)).at[offset]));
#else
  // Without a branch, so that a thread's loads can all be in flight at once.
  INPUT_VALUE given = INPUT_VALUE(0);
#if READS_INPUT
  given = INPUT_VALUE(Input(arguments.source).at[exists ? at : 0]);
#endif
#if CALLS_LOAD
  load_callback(given, arguments.first_array + (exists ? array : 0), exists ? i : 0);
#endif
  Complex value = Complex(given) * weight;
  value.y = weight.y == 0 ? 0 : value.y;  // Also if it is not finite.
#endif
#if CONJUGATES
  return exists ? Complex(value.x, value.y * number(arguments.source_sign)) : Complex(0);
#else
  return exists ? value : Complex(0);
#endif
}

void store_element(uint base, uint offset, Complex value) {
  LOCATE_OUTPUT
  if (!exists) return;
#if MULTIPLIES
  value = multiply(value, load_factor(at));
#endif
#if SCALES
  value *= Complex(number(arguments.target_scale[0]), number(arguments.target_scale[1]));
#endif
#if OUTPUT_IS_DENSE
  Output(advance(arguments.target, base * OUTPUT_BYTES)).at[offset] = OUTPUT_TYPE(OUTPUT_VALUE(value));
#else
  OUTPUT_VALUE result = OUTPUT_VALUE(value * weight);
#if CALLS_STORE
  store_callback(result, arguments.first_array + array, i);
#endif
#if WRITES_OUTPUT
  Output(arguments.target).at[at] = OUTPUT_TYPE(result);
#endif
#endif
}

// A shader may take two neighbours of a real array for one complex number. Where they ADJOIN in memory, and the array
// is aligned for it, they move in one access.
#if INPUT_IS_PAIRED
Complex load_complex(uint base, uint offset) {
#if INPUT_PAIRS_ADJOIN
  base *= 2;
  offset *= 2;
  LOCATE_INPUT
  const uvec2 address = advance(arguments.source, (INPUT_IS_DENSE == 1 ? base : exists ? at : 0) * INPUT_BYTES);
  const uint n = INPUT_IS_DENSE == 1 ? offset : 0;
  Complex value;
  if (arguments.source.x % COMPLEX_BYTES == 0) value = Factors(address).at[n / 2];
  else value = Complex(Input(address).at[n], Input(address).at[n + 1]);
  return exists ? value : Complex(0);
#else
  return Complex(load_element(2 * base, 2 * offset).x, load_element(2 * base, 2 * offset + 1).x);
#endif
}
#define load_input(index) load_complex(0, index)
#else
#define load_complex load_element
#define load_input(index) INPUT_VALUE(load_element(0, index))
#endif

#if OUTPUT_IS_PAIRED
layout(buffer_reference, std430, buffer_reference_align = COMPLEX_BYTES) writeonly buffer Pairs { Complex at[]; };

void store_complex(uint base, uint offset, Complex value) {
#if OUTPUT_PAIRS_ADJOIN
  base *= 2;
  offset *= 2;
  LOCATE_OUTPUT
  if (!exists) return;
  if (SCALES == 1) value *= number(arguments.target_scale[0]);
  const uvec2 address = advance(arguments.target, (OUTPUT_IS_DENSE == 1 ? base : at) * OUTPUT_BYTES);
  const uint n = OUTPUT_IS_DENSE == 1 ? offset : 0;
  if (arguments.target.x % COMPLEX_BYTES == 0) {
    Pairs(address).at[n / 2] = value;
  } else {
    Output(address).at[n] = value.x;
    Output(address).at[n + 1] = value.y;
  }
#else
  store_element(2 * base, 2 * offset, value.xx);
  store_element(2 * base, 2 * offset + 1, value.yy);
#endif
}
#else
#define store_complex store_element
#endif
#define store_output(index, value) store_complex(0, index, Complex(value))
