/* The timed loops of whole operations. Each contender defines the macros of those that it has. */

typedef uint64_t slot[24];

#define LOOP(name) void cell_##name(slot *state, uint64_t rounds)
#define AT(i) ((void *)state[i])

#ifdef X25519
LOOP(x25519) { while (rounds--) X25519(AT(8), AT(0), AT(1)); }
#endif

#ifdef ECDH
LOOP(ecdh) {
    static const uint8_t generator[65] = {
        4, 0x79, 0xbe, 0x66, 0x7e, 0xf9, 0xdc, 0xbb, 0xac, 0x55, 0xa0, 0x62, 0x95, 0xce, 0x87, 0x0b, 0x07,
        0x02, 0x9b, 0xfc, 0xdb, 0x2d, 0xce, 0x28, 0xd9, 0x59, 0xf2, 0x81, 0x5b, 0x16, 0xf8, 0x17, 0x98,
        0x48, 0x3a, 0xda, 0x77, 0x26, 0xa3, 0xc4, 0x65, 0x5d, 0xa4, 0xfb, 0xfc, 0x0e, 0x11, 0x08, 0xa8,
        0xfd, 0x17, 0xb4, 0x48, 0xa6, 0x85, 0x54, 0x19, 0x9c, 0x47, 0xd0, 0x8f, 0xfb, 0x10, 0xd4, 0xb8};
    while (rounds--) ECDH(AT(8), AT(0), generator);
}
#endif

/* A point or an element of F_p^2 lies in one slot, and each result is the next call's operand. */
#define CHAIN(name, F, ...) \
    LOOP(name) { while (rounds--) { F(AT(8), AT(0), ##__VA_ARGS__); F(AT(0), AT(8), ##__VA_ARGS__); } }

#ifdef POINT_DOUBLE
CHAIN(point_double, POINT_DOUBLE)
CHAIN(point_add, POINT_ADD, AT(1))
CHAIN(point_add_mixed, POINT_ADD_MIXED, AT(1))
#endif

#ifdef FP2_MUL
CHAIN(fp2_mul, FP2_MUL, AT(1))
CHAIN(fp2_square, FP2_SQUARE)
#endif
