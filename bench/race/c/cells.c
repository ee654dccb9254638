/* The timed loops. Each contender compiles this same file, after a header that binds MUL, SQUARE
 * and the rest to its own symbols, which the compiler can call but cannot see into. */

#include <stdint.h>

typedef struct { uint64_t limb[24]; } element;

#define E(i) (state[i].limb)
#define CELL(name) void cell_##name(element *state, uint64_t rounds)
#define REPEAT while (rounds--)

/* Four multiplications of three cycles each on every recent core: the race's clock. */
CELL(clock) {
    uint64_t x = E(0)[0];
    REPEAT __asm__ volatile("imul %0, %0; imul %0, %0; imul %0, %0; imul %0, %0" : "+r"(x));
}

/* As wide as the core allows, so that it slows down when another hardware thread shares the core. */
CELL(probe) {
    (void)state;
    REPEAT __asm__ volatile(".rept 96; nop; .endr");
}

#ifdef MUL
CELL(mul_chain) {
    REPEAT { MUL(E(8), E(0), E(4)); MUL(E(0), E(8), E(5)); MUL(E(8), E(0), E(6)); MUL(E(0), E(8), E(7)); }
}

CELL(mul_apart) {
    REPEAT { MUL(E(8), E(0), E(4)); MUL(E(9), E(1), E(5)); MUL(E(10), E(2), E(6)); MUL(E(11), E(3), E(7)); }
}

CELL(square_chain) {
    REPEAT { SQUARE(E(8), E(0)); SQUARE(E(0), E(8)); SQUARE(E(8), E(0)); SQUARE(E(0), E(8)); }
}

CELL(square_apart) {
    REPEAT { SQUARE(E(8), E(0)); SQUARE(E(9), E(1)); SQUARE(E(10), E(2)); SQUARE(E(11), E(3)); }
}
#endif

#ifdef ADD
/* A peer with lazy carries may skip them where a product comes next. */
#ifndef LAZY_ADD
#define LAZY_ADD ADD
#define LAZY_SUB SUB
#endif

/* Jacobian doubling for a = 0 ("dbl-2009-l"): 2 products, 5 squares, 14 sums and differences. */
CELL(doubling) {
    uint64_t *x = E(0), *y = E(1), *z = E(2);
    uint64_t *a = E(8), *b = E(9), *c = E(10), *d = E(11), *e = E(12), *t = E(13);
    REPEAT {
        SQUARE(a, x); SQUARE(b, y); MUL(t, y, z); SQUARE(c, b);
        ADD(z, t, t); LAZY_ADD(t, x, b); SQUARE(d, t);
        ADD(e, a, a); LAZY_ADD(e, e, a); SQUARE(t, e);
        SUB(d, d, a); SUB(d, d, c); ADD(d, d, d);
        ADD(c, c, c); ADD(c, c, c); ADD(c, c, c);
        SUB(x, t, d); SUB(x, x, d); LAZY_SUB(d, d, x);
        MUL(y, e, d); SUB(y, y, c);
    }
}
#endif

#ifdef INV
CELL(inv) { REPEAT { INV(E(8), E(0)); INV(E(0), E(8)); } }
#endif

#ifdef SQRT
CELL(sqrt) { REPEAT SQRT(E(8), E(0)); }
#endif

#ifdef LEGENDRE
CELL(legendre) { REPEAT LEGENDRE(E(0)); }
#endif
