// An Elementwise that is compiled at build time.
uint tripled(uint x) { return FACTOR * x; }

void apply(uint x, inout uint y) { y += tripled(x) + i; }
