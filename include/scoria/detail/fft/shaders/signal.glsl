// Rows of SIGNAL_LENGTH that are transformed as complex ones of that length, also if they go FROM_REAL or TO_REAL. An
// inverse real transform is the real part of the conjugate's transform. A point is at k + `along` in `row` + `down`.

const uint BINS = SIGNAL_LENGTH / 2 + 1;

Complex load_signal(uint row, uint down, uint k, uint along) {
  if (FROM_REAL) return Complex(load_element(row * 2 * BINS + k, down * 2 * BINS + along).x, 0);
  if (!TO_REAL) return load_element(row * SIGNAL_LENGTH + k, down * SIGNAL_LENGTH + along);
  k += along;
  row += down;
  const Complex bin = load_element(k < BINS ? row * BINS + k : opposite(row) * BINS + SIGNAL_LENGTH - k, 0);
  // As NumPy does, this ignores the imaginary parts that a real signal cannot have.
  if (HEIGHT == 1 && (k == 0 || 2 * k == SIGNAL_LENGTH)) return Complex(bin.x, 0);
  return k < BINS ? conjugate(bin) : bin;
}

void store_signal(uint row, uint k, uint along, Complex value) {
  if (FROM_REAL && (along >= BINS || k + along >= BINS)) return;
  store_element(row * (FROM_REAL ? BINS : TO_REAL ? 2 * BINS : SIGNAL_LENGTH) + k, along, TO_REAL ? value.xx : value);
}
