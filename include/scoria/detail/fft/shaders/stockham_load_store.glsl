// A pass of a longer axis takes it from transforms of SPAN to transforms of SPAN * LENGTH.

void load() {
  const Origin origin = find_origin();
  const uint first = origin.index + (origin.slice + thread * SLICES) * INNER;
  EACH_FIRST(x[k] = load_point(first, READ_OFFSET(k, FIRST_RADIX) * (SLICES * INNER));)
  if (SPAN == 1) return;
  EACH_FIRST(x[k] = multiply(x[k], pass_root(thread, READ_OFFSET(k, FIRST_RADIX), origin.slice % SPAN));)
}

void store() {
  const Origin origin = find_origin();
  if (!origin.exists) return;
  const uint first = origin.index + ((origin.slice / SPAN * LENGTH + thread) * SPAN + origin.slice % SPAN) * INNER;
  EACH_LAST(if (HOLDS(thread, k, LAST_RADIX)) store_point(first, OFFSET(k, LAST_RADIX) * (SPAN * INNER), x[k]);)
}
