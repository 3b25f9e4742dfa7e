/* Packed states, and the table in which they are looked up. */

#define CELLS_A_WORD ((num)(sizeof(Word) / sizeof(cell)))

/* Where a cell lies in a packed state, as its height above `low`. */
typedef struct {
    num word, shift, mask, low;
} Field;

INLINE num packed_cell(const Walk *walk, num number, num at) {
    const Field *field = (const Field *)walk->fields + at;
    uint64_t word = walk->packed[number * walk->words + field->word];
    return field->low + (num)(word >> field->shift & (uint64_t)field->mask);
}

INLINE void unpack(const Walk *walk, num number, State *state) {
    for (num at = 0; at < CELLS; at++) state->cells[at] = (cell)packed_cell(walk, number, at);
}

/* Each reset is a cell and its first value. They go by phase. */
INLINE void forget(const Walk *walk, cell *c) {
    for (num each = walk->reset_starts[c[0]]; each < walk->reset_starts[c[0] + 1]; each++)
        c[walk->resets[2 * each]] = (cell)walk->resets[2 * each + 1];
}

/* From the packed source, since a step changes few cells. */
INLINE void pack_changes(Walk *walk, const Cursor *cursor, uint64_t *restrict packed) {
    const uint64_t *source = walk->packed + walk->expanded * walk->words;
    for (num each = 0; each < walk->words; each++) packed[each] = source[each];
    for (num word = 0; word < WORDS; word++) {
        if (((const Word *)&cursor->source)[word] == ((const Word *)&cursor->state)[word]) continue;
        for (num at = word * CELLS_A_WORD; at < least(CELLS, (word + 1) * CELLS_A_WORD); at++) {
            const Field *field = (const Field *)walk->fields + at;
            uint64_t was = (uint64_t)(cursor->source.cells[at] - field->low);
            uint64_t now = (uint64_t)(cursor->state.cells[at] - field->low);
            if (RARELY(now > (uint64_t)field->mask)) walk->status = OUT_OF_RANGE;
            packed[field->word] ^= (was ^ now) << field->shift;
        }
    }
}

/* An entry of the table is the top half of a state's hash, and then its number plus one. */
INLINE uint64_t home_of(const Walk *walk, uint64_t hash) { return hash >> (64 - walk->table_bits); }

INLINE uint64_t after(const Walk *walk, uint64_t at) {
    return (at + 1) & ((1ull << walk->table_bits) - 1);
}

/* The number of the state, which is added if it is new. The hash only spares comparisons. */
INLINE num meet(Walk *walk, const uint64_t *packed, uint64_t hash, num edge) {
    num words = walk->words;
    uint64_t at = home_of(walk, hash);
    for (; walk->table[at]; at = after(walk, at)) {
        if ((walk->table[at] ^ hash) >> 32) continue;
        num number = (num)(uint32_t)walk->table[at] - 1;
        if (are_same(packed, walk->packed + number * words, words)) return number;
    }
    num number = walk->states++;
    walk->table[at] = hash >> 32 << 32 | (uint64_t)(number + 1);
    for (num each = 0; each < words; each++) walk->packed[number * words + each] = packed[each];
    walk->arrivals[number] = (int32_t)edge;
    return number;
}

APART void meet_waiting(Walk *walk, Cursor *cursor) {
    for (num each = 0; each < cursor->waiting; each++) {
        uint64_t hash = cursor->hashes[each], entry = walk->table[home_of(walk, hash)];
        if (entry && !((entry ^ hash) >> 32))
            __builtin_prefetch(walk->packed + ((num)(uint32_t)entry - 1) * walk->words);
    }
    for (num each = 0; each < cursor->waiting; each++) {
        const uint64_t *packed = (uint64_t *)cursor->successors.at + each * walk->words;
        num edge = cursor->waiting_edges[each];
        walk->targets[edge] = (int32_t)meet(walk, packed, cursor->hashes[each], edge);
    }
    cursor->waiting = 0;
}
