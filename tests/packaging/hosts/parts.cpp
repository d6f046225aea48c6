#include "parts.hpp"

int main() { return run_first() ? 0 : 1; }
