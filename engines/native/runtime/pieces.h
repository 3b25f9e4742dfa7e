/* Moving pieces, as engines/reference/table.py does. The layout is that of `ir.Zone`. */

/* A bag has a `capacity` of NONE. */
typedef struct {
    num kinds, capacity, family;
    bool has_marks;
    const num *copies;
} Zone;

/* One instance of a zone, from its first cell. Without a `zone`, it is nowhere. */
typedef struct {
    const Zone *zone;
    cell *at;
    Seats viewers;
} Place;
#define NOWHERE ((Place){0, 0, 0})

INLINE cell *counts_of(Place place) { return place.at + 1; }
INLINE cell *slots_of(Place row) { return counts_of(row) + row.zone->kinds; }
INLINE cell *marks_of(Place row) { return slots_of(row) + row.zone->capacity; }

INLINE const cell *noted(Play *p, const cell *slot) {
    if (FORESEES) p->last_piece = slot;
    return slot;
}

INLINE num piece(Play *p, const cell *row, num slots, num position) {
    if (RARELY((uint64_t)position - 1 >= (uint64_t)*row)) return fail(p, 0);
    return *noted(p, row + slots + position - 1);
}

INLINE void adjust(Place place, num kind, num change) {
    *place.at += change;
    counts_of(place)[kind] += change;
}

INLINE void put(Play *p, Place target, num kind, num amount, Seats marks) {
    const Zone *zone = target.zone;
    num size = *target.at;
    if (RARELY(amount > 2 * zone->copies[kind] - counts_of(target)[kind] ||
               (zone->capacity != NONE && amount > zone->capacity - size))) {
        p->fault = true;
        return;
    }
    if (zone->capacity != NONE)
        for (num slot = size; slot < size + amount; slot++) {
            slots_of(target)[slot] = kind;
            if (zone->has_marks) marks_of(target)[slot] = marks;
        }
    adjust(target, kind, amount);
}

INLINE void move(Play *p, const cell *c, num amount, num kind, Place source, Place target) {
    if (RARELY(amount < 0 || (source.zone && counts_of(source)[kind] < amount))) {
        if (OBSERVES && source.zone && !p->fault) {
            p->lacking_kind = kind;
            p->lacking_where = source.at - c;
        }
        p->fault = true;
        return;
    }
    if (source.zone) adjust(source, kind, -amount);
    if (target.zone) put(p, target, kind, amount, source.viewers | target.viewers);
}

/* Which of up to 64 counts are above 0. */
INLINE Bits kinds_held(const cell *counts, num kinds) {
    Bits held = 0;
    num kind = 0;
    for (; IN_FOURS && kind + 4 <= kinds; kind += 4)
        held |= ((four_of(counts + kind, 4) + ~SIGNS) & SIGNS) * 0x200040008001 >> 60 << kind;
    for (; kind < kinds; kind++) held |= (Bits)(counts[kind] > 0) << kind;
    return held;
}

APART void move_kind_by_kind(Play *p, const cell *c, const cell *amounts, Place bag, Place target) {
    for (num first = 0; first < bag.zone->kinds; first += 64)
        EACH_BIT(left, kinds_held(amounts + first, least(64, bag.zone->kinds - first))) {
            num kind = first + lowest_bit(left);
            move(p, c, amounts[kind], kind, bag, target);
        }
}

/* From one bag to another. It does nothing, and gives false, if that would be a fault. */
INLINE bool move_in_fours(const cell *amounts, Place source, Place target) {
    num kinds = source.zone->kinds;
    Four fits = SIGNS, moved = 0;
    UNROLL(4)
    for (num kind = 0; kind < kinds; kind += 4) {
        num some = least(4, kinds - kind);
        Four ceilings = 0, amount = four_of(amounts + kind, some);
        UNROLL(4)
        for (num each = 0; each < some; each++)
            ceilings |= (Four)least(2 * target.zone->copies[kind + each], INT16_MAX) << 16 * each;
        fits &= (four_of(counts_of(source) + kind, some) | SIGNS) - amount;
        fits &= ((ceilings - four_of(counts_of(target) + kind, some)) | SIGNS) - amount;
        moved += amount;
    }
    if (RARELY(fits != SIGNS)) return false;
    UNROLL(4)
    for (num kind = 0; kind < kinds; kind += 4) {
        num some = least(4, kinds - kind);
        Four amount = four_of(amounts + kind, some);
        add_four(counts_of(source) + kind, some, -amount);
        add_four(counts_of(target) + kind, some, amount);
    }
    *source.at -= (cell)(moved * ONES >> 48);
    *target.at += (cell)(moved * ONES >> 48);
    return true;
}

/* So many of each kind, out of a bag. Among few kinds, to move none costs less than to ask. */
INLINE void move_each(Play *p, const cell *c, const cell *amounts, Place bag, Place target) {
    if (bag.zone->kinds > 8 && amounts == counts_of(bag) && !*bag.at) return;
    bool is_short = IN_FOURS && !QUICK && bag.zone->kinds <= 16 && target.zone->capacity == NONE;
    if (!is_short || !move_in_fours(amounts, bag, target))
        move_kind_by_kind(p, c, amounts, bag, target);
}

INLINE num draw_one(Play *p, const cell *c, const cell *counts, num size, Place to, Seats seats) {
    Odds odds = {to.zone->family, 0, to.zone->kinds, size, 0, 0, counts};
    return chance(p, odds, DRAW, seats, to.at - c);
}

INLINE void draw(Play *p, const cell *c, num amount, Place bag, Place target) {
    Seats viewers = bag.viewers | target.viewers;
    if (RARELY(amount < 0 || *bag.at < amount)) p->fault = true;
    else
        while (amount--) {
            num kind = draw_one(p, c, counts_of(bag), *bag.at, target, viewers);
            adjust(bag, kind, -1);
            put(p, target, kind, 1, viewers);
        }
}

/* False for a run that is empty or faults. */
INLINE bool has_run(Play *p, Place row, num start, num length) {
    if (RARELY(length < 0 || (length && (start < 1 || start - 1 > *row.at - length))))
        return fail(p, false);
    return length;
}

/* Closes the gap where `length` pieces lay from slot `first`, whose counts are already taken. */
INLINE void close_gap(Place row, size_t first, size_t length) {
    cell *slots = slots_of(row), *marks = marks_of(row);
    size_t size = (size_t)*row.at;
    for (size_t slot = first; slot < size + length; slot++) {
        bool is_filled = slot < size;
        slots[slot] = is_filled ? slots[slot + length] : NONE;
        if (row.zone->has_marks) marks[slot] = is_filled ? marks[slot + length] : 0;
    }
}

/* Within one row, the pieces go to the top one by one, since there may be no room for a copy. */
APART void move_to_top(Play *p, Place row, size_t first, num length) {
    while (length--) {
        num kind = slots_of(row)[first];
        Seats seen = row.zone->has_marks ? (Seats)marks_of(row)[first] : 0;
        adjust(row, kind, -1);
        close_gap(row, first, 1);
        put(p, row, kind, 1, seen | row.viewers);
    }
}

INLINE void move_run(Play *p, Place row, num start, num length, Place target) {
    if (!has_run(p, row, start, length)) return;
    size_t first = (size_t)start - 1;
    if (target.zone == row.zone && RARELY(target.at == row.at)) {
        move_to_top(p, row, first, length);
        return;
    }
    for (size_t each = 0; each < (size_t)length; each++) {
        num kind = slots_of(row)[first + each];
        Seats seen = row.zone->has_marks ? (Seats)marks_of(row)[first + each] : 0;
        adjust(row, kind, -1);
        if (target.zone) put(p, target, kind, 1, seen | row.viewers | target.viewers);
    }
    close_gap(row, first, (size_t)length);
}

INLINE void shuffle(Play *p, const cell *c, Place row) {
    cell *counts = counts_of(row), *slots = slots_of(row);
    num size = *row.at;
    for (num slot = 0; slot < size; slot++) {
        num kind = draw_one(p, c, counts, size - slot, row, row.viewers);
        counts[kind]--;
        slots[slot] = kind;
        if (row.zone->has_marks) marks_of(row)[slot] = row.viewers;
    }
    for (num slot = 0; slot < size; slot++) counts[slots[slot]]++;
}

INLINE void show(Play *p, Place row, num start, num length, Seats audience, bool face_up) {
    if (!has_run(p, row, start, length)) {
        start = 1;
        length = 0;
    }
    const cell *first = noted(p, slots_of(row) + start - 1);
    if (is_heard(p)) tell_cells(p, REVEAL, audience, VALUES, first, length);
    if (row.zone->has_marks)
        for (num slot = start - 1; slot < start - 1 + length; slot++)
            marks_of(row)[slot] |= audience | (Seats)face_up << PLAYERS;
}

INLINE void tell_zone(Play *p, num channel, Seats audience, Place place) {
    if (!is_heard(p)) return;
    if (place.zone->capacity == NONE)
        tell_cells(p, channel, audience, COUNTS, counts_of(place), place.zone->kinds);
    else tell_cells(p, channel, audience, VALUES, slots_of(place), *place.at);
}

/* A variable or, with a `zone`, a zone: its instances, and who sees them. Where that differs among
   them, `each_viewers` has it for each. */
typedef struct {
    num base, instances, width;
    Seats viewers;
    const Seats *each_viewers;
    const Zone *zone;
    Odds values;
} Storage;

/* A move's arguments. In a handful of `kinds` kinds, each is the count of one `kind`. */
typedef struct {
    num low, high, kind, kinds;
    bool is_secret;
} Slot;

typedef struct {
    num arity;
    const Slot *slots;
} Action;

INLINE void add_counts(num *totals, const cell *counts, num kinds, num instances, num width) {
    for (num each = 0; each < instances; each++)
        for (num kind = 0; kind < kinds; kind++) totals[kind] += counts[each * width + kind];
}
