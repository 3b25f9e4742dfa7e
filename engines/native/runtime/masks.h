/* Masks of several words, and comparing many cells at once, for codegen/scans/. */

INLINE bool has_bit(const Bits *mask, num bit) {
    return mask[(uint64_t)bit / 64] >> (uint64_t)bit % 64 & 1;
}

INLINE num bits_in(const Bits *mask, num words) {
    num count = 0;
    UNROLL(16)
    for (num word = 0; word < words; word++) count += count_bits(mask[word]);
    return count;
}

/* Of an empty mask, these give a place past its end, and before its start. */
INLINE num lowest_in(const Bits *mask, num words) {
    num found = 64 * words;
    UNROLL(16)
    for (num word = words - 1; word >= 0; word--)
        found = mask[word] ? 64 * word + lowest_bit(mask[word]) : found;
    return found;
}

INLINE num highest_in(const Bits *mask, num words) {
    num found = -1;
    UNROLL(16)
    for (num word = 0; word < words; word++)
        found = mask[word] ? 64 * word + 63 - __builtin_clzll(mask[word]) : found;
    return found;
}

/* Takes the lowest bit out of a mask, from `word` on. Gives NONE once there is none. */
INLINE num take_bit(Bits *mask, num words, num *word) {
    if (words == 1) *word = 0;
    while (!mask[*word])
        if (++*word == words) return NONE;
    num bit = lowest_bit(mask[*word]);
    mask[*word] &= mask[*word] - 1;
    return 64 * *word + bit;
}

typedef int16_t Eight __attribute__((vector_size(16), aligned(2), may_alias));
typedef uint16_t Sums __attribute__((vector_size(16), aligned(2), may_alias));

/* A bit for each of sixteen answers, which are 0 or -1. */
INLINE Bits answers(Eight low, Eight high) {
#ifdef __SSE2__
    typedef char Bytes __attribute__((vector_size(16)));
    return (uint32_t)__builtin_ia32_pmovmskb128((Bytes)__builtin_ia32_packsswb128(low, high));
#else
    typedef uint64_t Halves __attribute__((vector_size(16)));
    Sums weights = {1, 2, 4, 8, 16, 32, 64, 128};
    Halves bits = (Halves)(((Sums)low & weights) | ((Sums)high & weights) << 8);
    return (bits[0] | bits[1]) * 0x0001000100010001ull >> 48;
#endif
}

/* A bit for each of up to 64 cells. The last eight may overlap, so that none beyond is read. */
#define COMPARING(name, op)                                                                       \
    INLINE Bits name(const cell *at, num count, num value) {                                      \
        Bits bits = 0;                                                                            \
        num done = 0;                                                                             \
        if (sizeof(cell) == 2 && count >= 8) {                                                    \
            Eight each = (Eight){0} + (int16_t)value, none = {0};                                 \
            UNROLL(4)                                                                             \
            for (; done + 16 <= count; done += 16)                                                \
                bits |= answers(EIGHT(done) op each, EIGHT(done + 8) op each) << done;            \
            if (done + 8 <= count) {                                                              \
                bits |= answers(EIGHT(done) op each, none) << done;                               \
                done += 8;                                                                        \
            }                                                                                     \
            if (done + 1 < count)                                                                 \
                return bits | answers(EIGHT(count - 8) op each, none) << (count - 8);             \
        }                                                                                         \
        UNROLL(8)                                                                                 \
        for (; done < count; done++) bits |= (uint64_t)(at[done] op value) << done;               \
        return bits;                                                                              \
    }
#define EIGHT(from) (*(const Eight *)(at + (from)))
COMPARING(cells_equal, ==)
COMPARING(cells_above, >)
COMPARING(cells_below, <)

/* Of at least eight cells, if the total fits 16 bits. The last eight weights are the last cells'. */
INLINE num weighted_sum(const cell *at, num count, const int16_t *weights) {
    Sums sums = {0};
    uint16_t total = 0;
    UNROLL(8)
    for (num done = 0; done < count; done += 8) {
        num from = least(done, count - 8);
        if (sizeof(cell) == 2) sums += (Sums)EIGHT(from) * *(const Sums *)(weights + done);
        else
            for (num n = 0; n < 8; n++) total += (uint64_t)at[from + n] * weights[done + n];
    }
    UNROLL(8)
    for (num n = 0; n < 8; n++) total += sums[n];
    return (int16_t)total;
}

/* In the block that begins at cell `from`, -1 for the cell `where`. */
INLINE Eight only(num where, num from) {
    return (Eight){0, 1, 2, 3, 4, 5, 6, 7} + (int16_t)from == (int16_t)where;
}

/* These write all the blocks from `start` to `stop`: see codegen/scans/blocks.py. */
INLINE void store_in_blocks(cell *c, num start, num stop, num where, num value) {
    if (sizeof(cell) != 2 || QUICK) {
        c[where] = value;
        return;
    }
    UNROLL(16)
    for (num from = start; from < stop; from += 8) {
        Eight *block = (Eight *)(c + from), here = only(where - start, from - start);
        *block = (*block & ~here) | (here & (int16_t)value);
    }
}

INLINE void move_in_blocks(Play *p, cell *c, num start, num stop, num amount, num kind, Place source,
                           Place target) {
    num room = 2 * target.zone->copies[kind] - counts_of(target)[kind];
    if (sizeof(cell) != 2 || QUICK ||
        RARELY(amount < 0 || amount > counts_of(source)[kind] || amount > room)) {
        move(p, c, amount, kind, source, target);
        return;
    }
    num giver = source.at - c, taker = target.at - c;
    UNROLL(8)
    for (num from = start; from < stop; from += 8) {
        Eight given = only(giver, from) | only(giver + 1 + kind, from);
        Eight taken = only(taker, from) | only(taker + 1 + kind, from);
        *(Eight *)(c + from) += (given - taken) * (int16_t)amount;
    }
}
