/* Making a state fit a view by dealing hidden pieces again, if no play is known that does. */

/* Puts pieces in a hidden zone's vacancies: from those unaccounted for, while there are any. */
APART void fill(Searcher *s, const cell *c, Place place, num *spare) {
    const Zone *zone = place.zone;
    cell *counts = counts_of(place);
    num vacancies = *place.at, slot = 0, weights[zone->kinds];
    for (num kind = 0; kind < zone->kinds; kind++) vacancies -= counts[kind];
    while (vacancies-- > 0) {
        Odds odds = {zone->family, 0, zone->kinds, 0, 0, weights, 0};
        for (num any = 0; !odds.total; any++)
            for (num kind = 0; kind < zone->kinds; kind++)
                odds.total += weights[kind] =
                    counts[kind] < 2 * zone->copies[kind] ? most(spare[kind], any) : 0;
        num kind = guess_outcome(&s->play, &odds, DRAW, place.viewers, place.at - c);
        counts[kind]++;
        spare[kind]--;
        if (zone->capacity == NONE) continue;
        while (slots_of(place)[slot] != NONE) slot++;
        slots_of(place)[slot] = kind;
    }
}

/* Counts the pieces that are seen, or keeps as many of the unseen ones as can still be there. */
APART void account(Place place, const cell *mask, num *spare, bool are_seen) {
    const Zone *zone = place.zone;
    cell *counts = counts_of(place);
    bool is_open = mask[1];
    num room = *place.at;
    for (num kind = 0; kind < zone->kinds; kind++) {
        if (is_open) spare[kind] -= are_seen ? counts[kind] : 0;
        else if (zone->capacity != NONE) counts[kind] = are_seen ? 0 : counts[kind];
        else if (!are_seen) {
            counts[kind] = most(0, least(counts[kind], least(spare[kind], room)));
            spare[kind] -= counts[kind];
            room -= counts[kind];
        }
    }
    for (num slot = 0; !is_open && slot < zone->capacity; slot++) {
        cell *kind = slots_of(place) + slot;
        if ((mask[kind - place.at] != 0) != are_seen) continue;
        if (!are_seen && (slot >= *place.at || *kind == NONE || spare[*kind] <= 0)) *kind = NONE;
        else {
            counts[*kind]++;
            spare[*kind]--;
        }
    }
}

/* Forces a guess to look as the real state did, moving its hidden pieces as little as it can. */
APART void conform(Searcher *s, const Record *record, State *guess) {
    cell *c = guess->cells;
    for (num at = 0; at < CELLS; at++)
        if (record->mask.cells[at]) c[at] = record->seen.cells[at];
    EACH_STORAGE(first) {
        bool is_new_supply = first->zone;
        for (const Storage *other = STORAGE; is_new_supply && other < first; other++)
            is_new_supply = !other->zone || other->zone->family != first->zone->family;
        if (!is_new_supply) continue;
        num spare[first->zone->kinds];
        for (num kind = 0; kind < first->zone->kinds; kind++)
            spare[kind] = first->zone->copies[kind];
        for (int pass = 0; pass < 3; pass++)
            EACH_STORAGE(storage) {
                if (!storage->zone || storage->zone->family != first->zone->family) continue;
                for (num index = 0; index < storage->instances; index++) {
                    Place place = instance(storage, c, index);
                    if (pass == 2) fill(s, c, place, spare);
                    else account(place, record->mask.cells + (place.at - c), spare, pass == 0);
                }
            }
    }
}

/* For a play that starts midway: all that is hidden is dealt or rolled at random. */
APART void sample_hidden(Searcher *s, const Record *record, State *guess) {
    for (num at = 0; at < CELLS; at++) guess->cells[at] = NONE;
    EACH_STORAGE(storage)
        for (num index = 0; !storage->zone && index < storage->instances; index++) {
            num at = storage->base + index;
            Seats viewers = instance(storage, guess->cells, index).viewers;
            if (!record->mask.cells[at])
                guess->cells[at] = guess_outcome(&s->play, &storage->values, ROLL, viewers, at);
        }
    conform(s, record, guess);
}
