/* Prints the nanoseconds of each cell, ours then the peer's. The macros name the functions. */
#include <stdint.h>
#include <stdio.h>
#include <time.h>

typedef void product(void *, const void *, const void *);
typedef void square(void *, const void *);
product OUR_MUL, THEIR_MUL;
square OUR_SQUARE, THEIR_SQUARE;

enum { BATCHES = 400, CALLS = 512 };

static double batch(int cell, product *mul, square *sqr) {
  static uint64_t x[4][16], y[16] = {3, 5, 7};
  int spread = cell & 1 ? 3 : 0;
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  if (cell < 2) {
    for (int i = 0; i < CALLS; i++) mul(x[i & spread], x[i & spread], y);
  } else {
    for (int i = 0; i < CALLS; i++) sqr(x[i & spread], x[i & spread]);
  }
  clock_gettime(CLOCK_MONOTONIC, &end);
  return ((end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec)) / CALLS;
}

int main(void) {
  for (int cell = 0; cell < 4; cell++) {
    double ours = 1e9, theirs = 1e9;
    for (int round = 0; round < BATCHES; round++) {
      double a = batch(cell, OUR_MUL, OUR_SQUARE), b = batch(cell, THEIR_MUL, THEIR_SQUARE);
      ours = a < ours ? a : ours;
      theirs = b < theirs ? b : theirs;
    }
    printf("%f %f ", ours, theirs);
  }
  puts("");
}
