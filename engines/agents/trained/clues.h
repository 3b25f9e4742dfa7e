/* Clues: what a seat makes of being told something about a piece, but not its kind.

   It makes each step again on its own view. That shows which piece each telling is about, which
   kinds would have been told of otherwise, and where the pieces go. */

/* An action's rows, for a clue that it gives and for an unseen piece that it uses. */
enum {
    TOUCHED = 0,
    FIRST_TOUCHED = TOUCHED + 4,
    LAST_TOUCHED = FIRST_TOUCHED + 4,
    ODDS_OF_GAIN = LAST_TOUCHED + 4,
    GAIN_IN_FIFTHS,
    TIMES_TOUCHED = GAIN_IN_FIFTHS + 6,
    FRESH_TOUCH = TIMES_TOUCHED + 3,
    KINDS_LEFT = FRESH_TOUCH + 4,
};

/* The slot that the rules have last read, if clues are given about it. */
INLINE num slot_in_hand(const Trainee *t) {
    const cell *piece = t->play.last_piece;
    uintptr_t at = ((uintptr_t)piece - (uintptr_t)t->trial.state.cells) / sizeof(cell);
    return CLUED_SLOTS && at < CELLS ? CLUED_AT[at] : NONE;
}

INLINE bool has_seen(const Trainee *t, const State *state, num slot) {
    return state->cells[CLUED[slot].marks] >> t->seat & 1;
}

APART num roll_unheard(Play *p, const Odds *odds, num channel UNUSED, Seats audience UNUSED,
                       num where UNUSED) {
    return outcome(&p->chance, odds);
}

APART void list_telling(Play *p, num channel, Seats audience, int shape UNUSED, const num *values,
                        num count) {
    Trainee *t = p->listener;
    if (channel != REVEAL || count != 1 || !(audience >> t->seat & 1)) return;
    if (t->hearings == t->most_hearings) return;
    t->heard[t->hearings++] = (Hearing){slot_in_hand(t), *values};
    p->fault = t->hearings == t->most_hearings;
}

static const Hooks LISTING_HOOKS = {roll_unheard, list_telling};

/* Makes a step on the trial state, but only as far as so many tellings. */
APART void try_step(Trainee *t, const Move *move, num most_hearings) {
    Play *p = &t->play;
    t->hearings = 0;
    t->most_hearings = most_hearings;
    p->hooks = &LISTING_HOOKS;
    p->chance = p->fault = false;
    p->last_piece = 0;
    if (move) run_move(p, t->trial.state.cells, move);
    else run_automatic(p, t->trial.state.cells);
}

/* The trial state becomes `state`, with that kind in the slot, unless there is no room for it. */
APART bool suppose(Trainee *t, const State *state, num slot, num kind) {
    cell *c = t->trial.state.cells, *counts = c + CLUED[slot].counts;
    t->trial.state = *state;
    counts[c[CLUED[slot].at]]--;
    c[CLUED[slot].at] = (cell)kind;
    return counts[kind]++ < 2 * CLUED_COPIES[kind];
}

/* `heard` are the tellings of the step as it was made again, and `told` the real ones. */
APART void weigh_tellings(Trainee *t, const Move *move, const Hearing *heard, num count,
                          const Vector *told) {
    if (!told->count) return;
    const num *entry = told->at, *end = entry + told->count;
    Knowledge *newest = 0;
    for (num each = 0; each < count && entry < end; entry += 3 + entry[2]) {
        if (entry[0] != REVEAL || entry[2] != 1 || !(entry[1] >> t->seat & 1)) continue;
        num slot = heard[each++].slot;
        if (slot == NONE || t->before.cells[CLUED[slot].at] == NONE) continue;
        Knowledge *known = t->known + slot;
        if (entry[3]) {
            known->is_fresh = !known->touches;
            known->touches += known->touches < 2;
            if (known->is_fresh) (newest = known)->is_newest = false;
        }
        if (has_seen(t, &t->before, slot)) continue;
        EACH_BIT(left, first_bits(CLUED_KINDS) & ~known->ruled_out) {
            if (!suppose(t, &t->before, slot, lowest_bit(left))) continue;
            try_step(t, move, each);
            if (t->hearings < each || t->heard[each - 1].value != entry[3])
                known->ruled_out |= left & -left;
        }
    }
    if (newest) newest->is_newest = true;
}

/* A step that it did not see whole is not made again, so what it knew of the pieces may go stale.
 */
APART void follow_clues(Trainee *t, const Run *run, num actor, const Move *move) {
    bool is_whole = run->steps && !(move && actor != t->seat && t->verbs[move->action].is_unseen);
    for (num slot = 0; move && actor != t->seat && slot < ACTION[move->action].arity; slot++)
        is_whole &= !ACTION[move->action].slots[slot].is_secret;
    if (is_whole) {
        cell *c = t->trial.state.cells;
        t->trial.state = t->before;
        for (num slot = 0; slot < CLUED_SLOTS; slot++)
            if (c[CLUED[slot].at] != NONE)
                c[CLUED[slot].marks] |= (cell)((1 + slot) << (PLAYERS + 1));
        try_step(t, move, MOST_HEARINGS);
        num origins[CLUED_SLOTS + 1], count = t->hearings;
        for (num slot = 0; slot < CLUED_SLOTS; slot++)
            origins[slot] = (c[CLUED[slot].marks] >> (PLAYERS + 1)) - 1;
        Hearing heard[MOST_HEARINGS];
        __builtin_memcpy(heard, t->heard, sizeof heard);
        weigh_tellings(t, move, heard, count, &run->told);
        Knowledge known[CLUED_SLOTS + 1];
        __builtin_memcpy(known, t->known, sizeof known);
        for (num slot = 0; slot < CLUED_SLOTS; slot++)
            t->known[slot] = origins[slot] == NONE ? (Knowledge){0} : known[origins[slot]];
        t->work += (2 + 10 * count) * OPTION_WORK;
    }
    look(t, &run->state, &t->before);
}

/* Finds the kinds with which a move that uses an unseen piece would raise the seat's score. */
APART void find_gains(Trainee *t, const Move *moves, num count) {
    const State *view = &t->view.state;
    t->gainful = 0;
    for (const Move *move = moves; move < moves + count; move++) {
        if (move > moves && move->action == move[-1].action) continue;
        t->trial.state = *view;
        try_step(t, move, 1);
        num slot = t->hearings ? t->heard[0].slot : slot_in_hand(t);
        if (slot == NONE || view->cells[CLUED[slot].at] == NONE || has_seen(t, view, slot))
            continue;
        for (num kind = 0; kind < CLUED_KINDS; kind++) {
            if (!suppose(t, view, slot, kind)) continue;
            try_step(t, move, MOST_HEARINGS);
            num gain = score(&t->scoring, t->trial.state.cells, t->seat) - t->view.scores[0];
            t->gainful |= (Bits)(SIGN[0] * gain > 0) << kind;
        }
        t->work += CLUED_KINDS * OPTION_WORK;
    }
}

INLINE num clued_family(void) {
    const Storage *storage = STORAGE;
    while (!within(CLUED[0].at, storage->base,
                   storage->base + storage->instances * storage->width - 1))
        storage++;
    return storage->zone->family;
}

APART void count_unseen(Trainee *t) {
    cell *c = t->view.state.cells;
    for (num kind = 0; kind < CLUED_KINDS; kind++) t->unseen[kind] = CLUED_COPIES[kind];
    EACH_STORAGE(storage)
        for (num index = 0; storage->zone && index < storage->instances; index++) {
            Place place = instance(storage, c, index);
            if (place.zone->family != clued_family()) break;
            bool is_seen = place.viewers >> t->seat & 1;
            for (num kind = 0; is_seen && kind < CLUED_KINDS; kind++)
                t->unseen[kind] -= counts_of(place)[kind];
            for (num slot = 0; !is_seen && place.zone->has_marks && slot < *place.at; slot++)
                t->unseen[slots_of(place)[slot]] -= marks_of(place)[slot] >> t->seat & 1;
        }
}

/* For a move that tells of a piece which the seat sees, and says yes. */
APART void add_touch(Trainee *t, num slot) {
    num sort =
        (num)(t->gainful >> t->view.state.cells[CLUED[slot].at] & 1) + 2 * !t->known[slot].touches;
    add_input(t, t->clue_row + TOUCHED + sort, 1);
    if (t->last_touch == NONE) add_input(t, t->clue_row + FIRST_TOUCHED + sort, 1);
    if (t->last_touch < 2 || sort >= 2) t->last_touch = sort;
}

/* For a move that uses a piece which the seat has not seen. */
APART void add_belief(Trainee *t, num slot) {
    const Knowledge *known = t->known + slot;
    num row = t->clue_row, all = 0, gainful = 0, kinds = 0;
    EACH_BIT(left, first_bits(CLUED_KINDS) & ~known->ruled_out) {
        num copies = most(0, t->unseen[lowest_bit(left)]);
        all += copies;
        gainful += t->gainful & left & -left ? copies : 0;
        kinds += copies > 0;
    }
    all += !all;
    add_input(t, row + ODDS_OF_GAIN, 2 * (float)gainful / (float)all);
    add_input(t, row + GAIN_IN_FIFTHS + (gainful ? 1 + 4 * gainful / all : 0), 1);
    add_input(t, row + TIMES_TOUCHED + known->touches, 1);
    if (known->is_fresh) add_input(t, row + FRESH_TOUCH + known->is_newest + 2 * !gainful, 1);
    add_input(t, row + KINDS_LEFT + least(5, 63 - __builtin_clzll((uint64_t)kinds | 1)), 1);
}
