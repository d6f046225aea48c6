// Precedes VkFFT's shaders where the driver's sin and cos are not trusted. For angles of up to a few turns.

// Taylor's series, about the nearest quarter turn. `quarters` more of them make the sine a cosine.
float shifted_sine(float angle, int quarters) {
  const float nearest = round(angle * 0.6366197723675814);
  // The first part of pi / 2 has so few bits that its product is exact.
  precise float x = (angle - nearest * 1.5703125) - nearest * 4.8382679489661923e-4;
  const float s = x * x;
  const float sine = x + x * s * (-1 / 6.0 + s * (1 / 120.0 + s * (-1 / 5040.0 + s * (1 / 362880.0))));
  const float cosine = 1 + s * (-0.5 + s * (1 / 24.0 + s * (-1 / 720.0 + s * (1 / 40320.0 - s * (1 / 3628800.0)))));
  const int quadrant = int(nearest) + quarters;
  const float value = (quadrant & 1) == 0 ? sine : cosine;
  return (quadrant & 2) == 0 ? value : -value;
}

#define sin(angle) shifted_sine(angle, 0)
#define cos(angle) shifted_sine(angle, 1)
