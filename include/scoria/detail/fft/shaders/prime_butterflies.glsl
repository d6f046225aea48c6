// Transforms of a prime length, in place, of the points x[first + q * stride]. The odd ones take the points q and -q
// together: their sum meets only cosines, and their difference only sines.

#define X(q) x[first + q * stride]
#define FOLD(q, n, sum, difference) const Complex sum = X(q) + X((n - q)); const Complex difference = X(q) - X((n - q));
#define UNFOLD(q, n, even, odd) X(q) = even + times_minus_i(odd); X((n - q)) = even - times_minus_i(odd);

void butterfly2(uint first, uint stride) {
  FOLD(0, 1, sum, difference)
  X(0) = sum;
  X(1) = difference;
}

void butterfly3(uint first, uint stride) {
  const Real s1 = Real(0.86602540378443864676lf);
  FOLD(1, 3, a1, b1)
  UNFOLD(1, 3, X(0) - a1 * 0.5, s1 * b1)
  X(0) += a1;
}

void butterfly5(uint first, uint stride) {
  const Real c1 = Real(0.30901699437494742410lf), s1 = Real(0.95105651629515357212lf);
  const Real c2 = Real(-0.80901699437494742410lf), s2 = Real(0.58778525229247312917lf);
  FOLD(1, 5, a1, b1)
  FOLD(2, 5, a2, b2)
  UNFOLD(1, 5, X(0) + c1 * a1 + c2 * a2, s1 * b1 + s2 * b2)
  UNFOLD(2, 5, X(0) + c2 * a1 + c1 * a2, s2 * b1 - s1 * b2)
  X(0) += a1 + a2;
}

void butterfly7(uint first, uint stride) {
  const Real c1 = Real(0.62348980185873353053lf), s1 = Real(0.78183148246802980871lf);
  const Real c2 = Real(-0.22252093395631440429lf), s2 = Real(0.97492791218182360702lf);
  const Real c3 = Real(-0.90096886790241912624lf), s3 = Real(0.43388373911755812048lf);
  FOLD(1, 7, a1, b1)
  FOLD(2, 7, a2, b2)
  FOLD(3, 7, a3, b3)
  UNFOLD(1, 7, X(0) + c1 * a1 + c2 * a2 + c3 * a3, s1 * b1 + s2 * b2 + s3 * b3)
  UNFOLD(2, 7, X(0) + c2 * a1 + c3 * a2 + c1 * a3, s2 * b1 - s3 * b2 - s1 * b3)
  UNFOLD(3, 7, X(0) + c3 * a1 + c1 * a2 + c2 * a3, s3 * b1 - s1 * b2 + s2 * b3)
  X(0) += a1 + a2 + a3;
}
