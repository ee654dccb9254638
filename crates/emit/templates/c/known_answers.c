/* Known answers for {{name}}, which limbsmith computed with big integers. */
#include <stdio.h>
#include <string.h>

#include "../{{name}}.h"

/* The little-endian numbers of a row. All but A, B and SYMBOL are reduced. */
enum { A, B, REDUCED, SUM, DIFFERENCE, NEGATION, PRODUCT, SQUARE, INVERSE, ROOT, WIDE, SYMBOL, LOW_WORD, COLUMNS = {{columns}} };

static const char *const answers[] = {
{{answers}}};

static uint8_t column[COLUMNS][{{NAME}}_BYTES];
static unsigned row, failures;

static void check(int holds, const char *what) {
  if (!holds) {
    printf("wrong %s in row %u\n", what, row);
    failures++;
  }
}

static void expect(const {{name}}_fe *x, int expected, const char *what) {
  uint8_t bytes[{{NAME}}_BYTES];
  {{name}}_to_bytes(bytes, x);
  check(memcmp(bytes, column[expected], sizeof bytes) == 0, what);
}

static int same(int first, int second) { return memcmp(column[first], column[second], {{NAME}}_BYTES) == 0; }

static void check_row(void) {
  {{name}}_fe a, b, r;
  check({{name}}_from_bytes(&a, column[A]) == same(A, REDUCED), "from_bytes");
  {{name}}_from_bytes(&b, column[B]);
  r = a;
  expect(&r, REDUCED, "from_bytes");
  //? from_bytes_be to_bytes_be
  {
    uint8_t bytes[{{NAME}}_BYTES];
    for (int i = 0; i < {{NAME}}_BYTES; i++) bytes[i] = column[A][{{NAME}}_BYTES - 1 - i];
    check({{name}}_from_bytes_be(&r, bytes) == same(A, REDUCED), "from_bytes_be");
    {{name}}_to_bytes_be(bytes, &r);
    for (int i = 0; i < {{NAME}}_BYTES; i++) check(bytes[i] == column[REDUCED][{{NAME}}_BYTES - 1 - i], "to_bytes_be");
  }
  //? from_wide
  {
    uint8_t bytes[2 * {{NAME}}_BYTES];
    memcpy(bytes, column, sizeof bytes);
    {{name}}_from_wide(&r, bytes);
    expect(&r, WIDE, "from_wide");
  }
  //? from_u64
  {
    uint64_t x = 0;
    for (int i = {{NAME}}_BYTES - 1; i >= 0; i--) x = x << 8 | column[A][i];
    {{name}}_from_u64(&r, x);
    expect(&r, LOW_WORD, "from_u64");
  }
  //? add
  r = a, {{name}}_add(&r, &r, &b), expect(&r, SUM, "add");
  //? sub
  r = b, {{name}}_sub(&r, &a, &r), expect(&r, DIFFERENCE, "sub");
  //? neg
  r = a, {{name}}_neg(&r, &r), expect(&r, NEGATION, "neg");
  //? mul
  r = a, {{name}}_mul(&r, &r, &b), expect(&r, PRODUCT, "mul");
  //? square
  r = a, {{name}}_square(&r, &r), expect(&r, SQUARE, "square");
  //? zero add
  {{name}}_zero(&r), {{name}}_add(&r, &r, &a), expect(&r, REDUCED, "zero");
  //? one mul
  {{name}}_one(&r), {{name}}_mul(&r, &r, &a), expect(&r, REDUCED, "one");
  //? select
  {{name}}_select(&r, &a, &b, 0), expect(&r, REDUCED, "select");
  {{name}}_select(&r, &b, &a, UINT64_C(1) << 63), expect(&r, REDUCED, "select");
  //? cswap
  r = b, {{name}}_cswap(&a, &r, 2), expect(&r, REDUCED, "cswap");
  {{name}}_cswap(&a, &r, 1), {{name}}_cswap(&a, &r, 0), expect(&a, REDUCED, "cswap");
  //? equal
  {{name}}_from_bytes(&r, column[ROOT]);
  check({{name}}_equal(&a, &r) == same(REDUCED, ROOT), "equal");
  //? is_zero
  check({{name}}_is_zero(&a) == (column[SYMBOL][0] == 1), "is_zero");
  //? is_odd
  check({{name}}_is_odd(&a) == (column[REDUCED][0] & 1), "is_odd");
  //? inv
  r = a, {{name}}_inv(&r, &r), expect(&r, INVERSE, "inv");
  //? sqrt
  check({{name}}_sqrt(&r, &a) == (column[SYMBOL][0] != 0), "sqrt");
  {{name}}_from_bytes(&r, column[SQUARE]), {{name}}_sqrt(&r, &r), expect(&r, ROOT, "sqrt");
  //? legendre
  check({{name}}_legendre(&a) == column[SYMBOL][0] - 1, "legendre");
  //?
{{checks}}}

static int digit(char c) { return c <= '9' ? c - '0' : c - 'a' + 10; }

int main(void) {
  for (row = 0; row < sizeof answers / sizeof *answers; row++) {
    const char *text = answers[row];
    for (int c = 0; c < COLUMNS; c++, text++) {
      for (int i = 0; i < {{NAME}}_BYTES; i++, text += 2) column[c][i] = (uint8_t)(16 * digit(text[0]) + digit(text[1]));
    }
    check_row();
  }
  printf("%u rows, %u failures\n", row, failures);
  return failures != 0;
}
