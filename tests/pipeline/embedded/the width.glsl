#define WIDTH 5
