// A line's slice of the axis, and the index of that axis's first point.
struct Origin { bool exists; uint slice; uint index; };

Origin find_origin() {
  const uint wanted = group_id.x * LINES + line;
  const bool exists = LINE_COUNT % LINES == 0 || wanted < LINE_COUNT;
  const uint n = exists ? wanted : LINE_COUNT - 1;  // A spare thread loads, unheeded, what the last line's do.
  return Origin(exists, n / INNER % SLICES, n / (INNER * SLICES) * (AXIS * INNER) + n % INNER);
}

void load() {
  const Origin origin = find_origin();
  const uint first = origin.index + (origin.slice + thread * SLICES) * INNER;
  EACH_POINT(x[k] = load_element(first, k * (THREADS * SLICES * INNER));)
  if (SPAN == 1) return;
  const float step = float(origin.slice % SPAN) * (-6.283185307179586 / (float(SPAN) * LENGTH));
  EACH_POINT(
    const float angle = step * (float(thread) + k * THREADS);
    x[k] = multiply(x[k], vec2(cos(angle), sin(angle)));
  )
}

void store() {
  const Origin origin = find_origin();
  if (!origin.exists) return;
  const uint first = origin.index + ((origin.slice / SPAN * LENGTH + thread) * SPAN + origin.slice % SPAN) * INNER;
  EACH_POINT(store_element(first, k * (THREADS * SPAN * INNER), x[k]);)
}
