/* Masks of several words, and comparing many cells at once, for codegen/scans/. */

INLINE bool has_bit(const uint64_t *mask, num bit) {
    return mask[(uint64_t)bit / 64] >> (uint64_t)bit % 64 & 1;
}

INLINE num bits_in(const uint64_t *mask, num words) {
    num count = 0;
    UNROLL(16)
    for (num word = 0; word < words; word++) count += count_bits(mask[word]);
    return count;
}

/* Of an empty mask, these give a place past its end, and before its start. */
INLINE num lowest_in(const uint64_t *mask, num words) {
    num found = 64 * words;
    UNROLL(16)
    for (num word = words - 1; word >= 0; word--)
        found = mask[word] ? 64 * word + lowest_bit(mask[word]) : found;
    return found;
}

INLINE num highest_in(const uint64_t *mask, num words) {
    num found = -1;
    UNROLL(16)
    for (num word = 0; word < words; word++)
        found = mask[word] ? 64 * word + 63 - __builtin_clzll(mask[word]) : found;
    return found;
}

/* Takes the lowest bit out of a mask, from `word` on. Gives NONE once there is none. */
INLINE num take_bit(uint64_t *mask, num words, num *word) {
    if (words == 1) *word = 0;
    while (!mask[*word])
        if (++*word == words) return NONE;
    num bit = lowest_bit(mask[*word]);
    mask[*word] &= mask[*word] - 1;
    return 64 * *word + bit;
}

typedef int16_t Eight __attribute__((vector_size(16), aligned(2), may_alias));

/* A bit for each of sixteen answers, which are 0 or -1. */
INLINE uint64_t answers(Eight low, Eight high) {
#ifdef __SSE2__
    typedef char Bytes __attribute__((vector_size(16)));
    return (uint32_t)__builtin_ia32_pmovmskb128((Bytes)__builtin_ia32_packsswb128(low, high));
#else
    typedef uint64_t Halves __attribute__((vector_size(16)));
    Eight weights = {1, 2, 4, 8, 16, 32, 64, 128};
    Halves bits = (Halves)((low & weights) | (high & weights) * 256);
    return (bits[0] | bits[1]) * 0x0001000100010001ull >> 48;
#endif
}

/* A bit for each of up to 64 cells. The last eight may overlap, so that none beyond is read. */
#define COMPARING(name, op)                                                                       \
    INLINE uint64_t name(const cell *at, num count, num value) {                                  \
        uint64_t bits = 0;                                                                        \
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
