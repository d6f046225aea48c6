// x -> scale * x + shift, and then another such map. It is exact, and does not commute.
struct Affine {
  uint scale, shift;
};

Affine combine(Affine a, Affine b) { return Affine(b.scale * a.scale, b.scale * a.shift + b.shift); }
