/* Which cells some seats see, as engines/views.py has it. A mask has all bits set in those. */

INLINE Place instance(const Storage *storage, cell *c, num index) {
    Seats viewers = storage->each_viewers ? storage->each_viewers[index] : storage->viewers;
    return (Place){storage->zone, c + storage->base + index * storage->width, viewers};
}

#define EACH_STORAGE(storage)                                                                      \
    for (const Storage *storage = STORAGE; storage < STORAGE + STORAGES; storage++)

/* What they see in every state. */
APART void fixed_sight(Seats seats, State *mask) {
    *mask = (State){{0}};
    EACH_STORAGE(storage)
        for (num index = 0; index < storage->instances; index++) {
            Place place = instance(storage, mask->cells, index);
            const Zone *zone = place.zone;
            num public_from =
                zone && zone->has_marks ? storage->width - zone->capacity : storage->width;
            for (num at = 0; at < storage->width; at++)
                if (place.viewers & seats || (zone && !at) || at >= public_from) place.at[at] = -1;
        }
}

/* Adds the pieces in rows that they have seen. */
APART void sight(const State *state, Seats seats, const State *fixed, State *mask) {
    *mask = *fixed;
    EACH_STORAGE(storage) {
        const Zone *zone = storage->zone;
        if (!zone || !zone->has_marks) continue;
        for (num index = 0; index < storage->instances; index++) {
            num start = storage->base + index * storage->width, slots = start + 1 + zone->kinds;
            for (num slot = slots; slot < slots + state->cells[start]; slot++)
                if (state->cells[slot + zone->capacity] & seats) mask->cells[slot] = -1;
        }
    }
}

APART uint64_t hash_view(const State *state, Seats seats, const State *fixed) {
    State mask;
    if (HAS_MARKS) sight(state, seats, fixed, &mask);
    const Word *words = (const Word *)state, *seen = (const Word *)(HAS_MARKS ? &mask : fixed);
    uint64_t hash = 0;
    for (num each = 0; each < WORDS; each++) hash += hash_word(words[each] & seen[each], each);
    return hash;
}
