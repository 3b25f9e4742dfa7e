/* Counting handfuls, and finding one by its rank. Their order is that of nested loops. */

/* Those with at most `limits` of each kind, and from `fewest` to `largest` pieces in all. */
typedef struct {
    const argument *limits;
    num kinds, fewest, largest;
} Handfuls;

#define TABLED_SIZES 64

/* Of any size. Past the limit on moves, it is only some number past that limit. */
INLINE num all_handfuls(const argument *limits, num kinds) {
    num count = 1;
    UNROLL(8)
    for (num kind = 0; kind < kinds; kind++) {
        num choices = sizeof(argument) > 4 ? least(limits[kind], MOVES_PER_ACTION) : limits[kind];
        count = least(count * (choices + 1), MOVES_PER_ACTION + 1);
    }
    return count;
}

/* Whether sizes rule out no handful, unless it is the empty one. */
INLINE bool is_loose(Handfuls these) {
    num pieces = 0;
    UNROLL(8)
    for (num kind = 0; kind < these.kinds; kind++) pieces += these.limits[kind];
    return these.fewest <= 1 && these.largest >= pieces;
}

/* What can follow so many pieces of the first kind. */
INLINE Handfuls after_taking(Handfuls these, num taken) {
    return (Handfuls){these.limits + 1, these.kinds - 1, these.fewest - taken, these.largest - taken};
}

APART num count_by_sizes(Handfuls these) {
    num count = 0, pieces = 0, ways[TABLED_SIZES];
    for (num kind = 0; kind < these.kinds; kind++) pieces += these.limits[kind];
    num largest = least(these.largest, pieces);
    if (largest >= TABLED_SIZES) {
        for (num taken = 0; taken <= least(*these.limits, largest); taken++)
            count += count_by_sizes(after_taking(these, taken));
        return count;
    }
    /* `ways` is kept summed, as the number of handfuls of up to each size. */
    for (num size = 0; size <= largest; size++) ways[size] = 1;
    for (num kind = 0; kind < these.kinds; kind++) {
        num limit = these.limits[kind];
        if (!limit) continue;
        for (num size = largest; size > limit; size--) ways[size] -= ways[size - limit - 1];
        for (num size = 1; size <= largest; size++) ways[size] += ways[size - 1];
    }
    if (largest < most(0, these.fewest)) return 0;
    return ways[largest] - (these.fewest > 0 ? ways[these.fewest - 1] : 0);
}

INLINE num count_handfuls(Handfuls these) {
    if (!is_loose(these)) return count_by_sizes(these);
    return all_handfuls(these.limits, these.kinds) - (these.fewest == 1);
}

APART void handful_at(Handfuls these, num rank, argument *counts) {
    if (is_loose(these)) {
        uint32_t left = (uint32_t)rank + (these.fewest == 1);
        for (num kind = these.kinds; kind--;) {
            uint32_t choices = (uint32_t)these.limits[kind] + 1;
            counts[kind] = (argument)(left % choices);
            left /= choices;
        }
        return;
    }
    for (num taken; these.kinds; these = after_taking(these, *counts++ = (argument)taken))
        for (taken = 0; taken < *these.limits; taken++) {
            num passed = count_handfuls(after_taking(these, taken));
            if (rank < passed) break;
            rank -= passed;
        }
}

/* Goes on to the next that is not too large, if there is one. It may be too small. */
INLINE bool next_handful(Handfuls these, argument *counts, num *size) {
    for (num kind = these.kinds; kind--;) {
        if (counts[kind] < these.limits[kind] && *size < these.largest) {
            counts[kind]++;
            ++*size;
            return true;
        }
        *size -= counts[kind];
        counts[kind] = 0;
    }
    return false;
}
