// The index of an element comes in two parts: in a dense array, accesses with one `base` share one address.

// ../callbacks.hpp defines these around the user's statements.
void load_callback(inout INPUT_VALUE value, uint array, uint i);
void store_callback(inout OUTPUT_VALUE value, uint array, uint i);

Complex load_element(uint base, uint offset) {
  uint index = base + offset;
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
  uint index = base + offset;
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

// A shader may take two neighbours of a real array for one complex number.
#if INPUT_IS_PAIRED
Complex load_complex(uint base, uint offset) {
  return Complex(load_element(2 * base, 2 * offset).x, load_element(2 * base, 2 * offset + 1).x);
}
#define load_input(index) load_complex(0, index)
#else
#define load_complex load_element
#define load_input(index) INPUT_VALUE(load_element(0, index))
#endif

#if OUTPUT_IS_PAIRED
void store_complex(uint base, uint offset, Complex value) {
  store_element(2 * base, 2 * offset, value.xx);
  store_element(2 * base, 2 * offset + 1, value.yy);
}
#else
#define store_complex store_element
#endif
#define store_output(index, value) store_complex(0, index, Complex(value))
