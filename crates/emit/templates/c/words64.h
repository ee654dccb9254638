#ifdef __GNUC__
#define {{NAME}}_HELPER static __inline__ __attribute__((always_inline, unused))
#else
#define {{NAME}}_HELPER static inline
#endif

/* Returns a, but the compiler cannot know that, so it cannot branch on a mask. */
{{NAME}}_HELPER uint64_t {{name}}_hide64(uint64_t a) {
#ifdef __GNUC__
  __asm__("" : "+r"(a));
  return a;
#else
  volatile uint64_t hidden = a;
  return hidden;
#endif
}

/* With c in {0, 1}, adc gives low + 2^64 * carry = a + b + c,
 * and sbb gives low - 2^64 * borrow = a - b - c. */
#if defined(__GNUC__) && defined(__x86_64__) && !defined({{NAME}}_NO_INT128)
{{NAME}}_HELPER void {{name}}_adc64(uint64_t *low, uint64_t *carry, uint64_t a, uint64_t b, uint64_t c) {
  unsigned long long sum;
  *carry = __builtin_ia32_addcarryx_u64((unsigned char)c, a, b, &sum);
  *low = sum;
}
{{NAME}}_HELPER void {{name}}_sbb64(uint64_t *low, uint64_t *borrow, uint64_t a, uint64_t b, uint64_t c) {
  unsigned long long difference;
#ifdef __clang__
  *borrow = __builtin_ia32_subborrow_u64((unsigned char)c, a, b, &difference);
#else
  *borrow = __builtin_ia32_sbb_u64((unsigned char)c, a, b, &difference);
#endif
  *low = difference;
}
#elif defined(__clang__) && defined(__SIZEOF_INT128__) && !defined({{NAME}}_NO_INT128)
{{NAME}}_HELPER void {{name}}_adc64(uint64_t *low, uint64_t *carry, uint64_t a, uint64_t b, uint64_t c) {
  unsigned long long out;
  *low = __builtin_addcll(a, b, c, &out);
  *carry = out;
}
{{NAME}}_HELPER void {{name}}_sbb64(uint64_t *low, uint64_t *borrow, uint64_t a, uint64_t b, uint64_t c) {
  unsigned long long out;
  *low = __builtin_subcll(a, b, c, &out);
  *borrow = out;
}
#else
/* No comparison: a compiler for a 32-bit processor may branch to make one. */
{{NAME}}_HELPER void {{name}}_adc64(uint64_t *low, uint64_t *carry, uint64_t a, uint64_t b, uint64_t c) {
  *low = a + b + c;
  *carry = ((a & b) | ((a | b) & ~*low)) >> 63;
}
{{NAME}}_HELPER void {{name}}_sbb64(uint64_t *low, uint64_t *borrow, uint64_t a, uint64_t b, uint64_t c) {
  *low = a - b - c;
  *borrow = ((~a & b) | ((~a | b) & *low)) >> 63;
}
#endif

/* Arithmetic modulo 2^128. wide_shr keeps the low word of a shift by 0 to 64. */
#if defined(__SIZEOF_INT128__) && !defined({{NAME}}_NO_INT128)
__extension__ typedef unsigned __int128 {{name}}_uint128;
__extension__ typedef __int128 {{name}}_int128;
{{NAME}}_HELPER {{name}}_uint128 {{name}}_wide_join64(uint64_t low, uint64_t high) { return ({{name}}_uint128)high << 64 | low; }
{{NAME}}_HELPER {{name}}_uint128 {{name}}_wide_add64({{name}}_uint128 a, {{name}}_uint128 b) { return a + b; }
{{NAME}}_HELPER uint64_t {{name}}_wide_shr64({{name}}_uint128 a, int k) { return (uint64_t)(a >> k); }
{{NAME}}_HELPER {{name}}_uint128 {{name}}_wide_mul64(uint64_t a, uint64_t b) { return ({{name}}_uint128)a * b; }
{{NAME}}_HELPER {{name}}_uint128 {{name}}_wide_imul64(uint64_t a, uint64_t b) { return ({{name}}_uint128)(({{name}}_int128)(int64_t)a * (int64_t)b); }
#else
typedef struct { uint64_t low, high; } {{name}}_uint128;
{{NAME}}_HELPER {{name}}_uint128 {{name}}_wide_join64(uint64_t low, uint64_t high) {
  {{name}}_uint128 joined;
  joined.low = low;
  joined.high = high;
  return joined;
}
{{NAME}}_HELPER {{name}}_uint128 {{name}}_wide_add64({{name}}_uint128 a, {{name}}_uint128 b) {
  uint64_t low, carry;
  {{name}}_adc64(&low, &carry, a.low, b.low, 0);
  return {{name}}_wide_join64(low, a.high + b.high + carry);
}
{{NAME}}_HELPER uint64_t {{name}}_wide_shr64({{name}}_uint128 a, int k) {
  return k == 0 ? a.low : k == 64 ? a.high : a.low >> (k & 63) | a.high << (-k & 63);
}
static inline {{name}}_uint128 {{name}}_wide_mul64(uint64_t a, uint64_t b) {
  uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
  uint64_t low = a0 * b0;
  uint64_t middle = a1 * b0 + (low >> 32);
  uint64_t other = a0 * b1 + (uint32_t)middle;
  return {{name}}_wide_join64(other << 32 | (uint32_t)low, a1 * b1 + (middle >> 32) + (other >> 32));
}
{{NAME}}_HELPER {{name}}_uint128 {{name}}_wide_imul64(uint64_t a, uint64_t b) {
  {{name}}_uint128 product = {{name}}_wide_mul64(a, b);
  product.high -= ({{name}}_hide64(0 - (a >> 63)) & b) + ({{name}}_hide64(0 - (b >> 63)) & a);
  return product;
}
#endif
