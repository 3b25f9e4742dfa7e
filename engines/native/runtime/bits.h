/* Sets of up to 64 things, each a bit of one word. */

typedef uint64_t Bits;
#define EACH_BYTE 0x0101010101010101ull
#define EACH_BIT(left, bits) for (Bits left = bits; left; left &= left - 1)

/* The first `count`, which is at most 64. */
INLINE Bits first_bits(num count) { return ((Bits)(count < 64) << (count & 63)) - 1; }

INLINE num lowest_bit(Bits bits) { return __builtin_ctzll(bits); }

/* In each byte, how many bits are set in it and below it. */
INLINE uint64_t running_counts(Bits bits) {
    bits -= bits >> 1 & 0x55 * EACH_BYTE;
    bits = (bits & 0x33 * EACH_BYTE) + (bits >> 2 & 0x33 * EACH_BYTE);
    return ((bits + (bits >> 4)) & 0x0F * EACH_BYTE) * EACH_BYTE;
}

INLINE num count_bits(Bits bits) {
#if defined(__POPCNT__) || defined(__aarch64__)
    return __builtin_popcountll(bits);
#else
    return (num)(running_counts(bits) >> 56);
#endif
}

INLINE num bytes_at_most(uint64_t bytes, num limit) {
    return (num)(((((uint64_t)limit | 0x80) * EACH_BYTE - bytes) >> 7 & EACH_BYTE) * EACH_BYTE >> 56);
}

/* The place of the set bit that has `rank` others below it. Early Zens are slow to deposit bits. */
INLINE num select_bit(Bits bits, num rank) {
#if defined(__BMI2__) && !defined(__znver1__) && !defined(__znver2__)
    return lowest_bit(__builtin_ia32_pdep_di(1ull << rank, bits));
#else
    uint64_t counts = running_counts(bits);
    num start = 8 * bytes_at_most(counts, rank);
    uint64_t spread = (bits >> start & 0xFF) * EACH_BYTE & 0x8040201008040201ull;
    spread = (spread + 0x7F * EACH_BYTE) >> 7 & EACH_BYTE;
    return start + bytes_at_most(spread * EACH_BYTE, rank - (num)(counts << 8 >> start & 0xFF));
#endif
}

/* A chance event in which the values whose bits are set are alike, and no other comes up. */
INLINE num chance_among(Play *p, Bits possible, Odds odds, Seats audience, num where) {
    odds.total = count_bits(possible);
    if (!is_heard(p)) return odds.low + select_bit(possible, below(&p->chance, odds.total));
    num weights[64];
    for (num each = 0; each < odds.count; each++) weights[each] = possible >> each & 1;
    odds.weights = weights;
    return chance(p, odds, ROLL, audience, where);
}
