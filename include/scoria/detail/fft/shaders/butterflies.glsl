// A butterfly is a whole transform of a few points in a thread's registers. Here are the smallest.

// Multiplies by a constant root. With the larger part factored out, that factor joins the next addition.
Complex rotate(Complex v, Complex root) {
  if (root.y == 0) return v * root.x;
  if (root.x == 0) return Complex(-v.y, v.x) * root.y;
  if (abs(root.x) >= abs(root.y)) return (v + Complex(-v.y, v.x) * (root.y / root.x)) * root.x;
  return (v * (root.x / root.y) + Complex(-v.y, v.x)) * root.y;
}

void butterfly2(inout Complex v[2]) { v = Complex[](v[0] + v[1], v[0] - v[1]); }

void butterfly4(inout Complex v[4]) {
  const Complex a = v[0] + v[2], b = v[0] - v[2], c = v[1] + v[3], d = times_minus_i(v[1] - v[3]);
  v = Complex[](a + c, b + d, a - c, b - d);
}
