bool keep(uint8_t x, uint divisor) { return (x + i) % divisor == 0u; }
