uvec3 combine(uvec3 a, uvec3 b) { return a + b; }
