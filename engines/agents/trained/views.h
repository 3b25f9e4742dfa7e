/* What a trained seat knows, and the features of a change in it.

   Of the true state, only `look` reads anything, and only what the seat sees. The rest of its view
   is filled in by a fixed rule, so that the rules can run on it. */

/* Work is counted in about nanoseconds: for an input, for a move that is weighed, and for a step.
 */
#define INPUT_WORK 5
#define OPTION_WORK (50 + CELLS / 8)
#define STEP_WORK (60 + CELLS / 4)

/* The sums for one value of an operand, which are good for one turn. */
typedef struct {
    Layer sums;
    num turn, operand, value;
} KeptArgument;
#define KEPT_ARGUMENTS 128

/* A state, and after it each score from the seat's own on, and its lead. */
typedef struct {
    State state;
    num scores[PLAYERS + 1];
} View;

/* What clues have said of one piece. It `is_fresh` if the last to say yes of it was the first. */
typedef struct {
    Bits ruled_out;
    uint8_t touches;
    bool is_fresh, is_newest;
} Knowledge;

/* A value that a step told, and the slot that it was about, or NONE. */
typedef struct {
    num slot, value;
} Hearing;
#define MOST_HEARINGS 16

typedef struct {
    Job *job;
    num seat, work;
    const Site *sites;
    const Verb *verbs;
    const Layer *weights;
    struct Lesson *lesson;
    State fixed_sight, filling;
    View view, trial, first_view;
    /* The hidden layer's sums for the view. The inputs from `summed` on are not in them yet. */
    Layer sums;
    Vector inputs, options, decisions;
    num summed;
    KeptArgument arguments[KEPT_ARGUMENTS];
    num turn;
    /* How often it, and then how often the others, made each sort of move. */
    uint8_t tallies[2][TALLIES + 1];
    /* The values or kinds that it was last shown in private, a bit for each, and in which turn. */
    Bits told;
    num told_turn;
    /* Moves are tried in one play, and scores worked out in the other. */
    Play play, scoring;
    num stop;
    /* For clues.h. `before` is what it saw after the last step. */
    State before;
    Knowledge known[CLUED_SLOTS + 1];
    Hearing heard[MOST_HEARINGS];
    Bits gainful;
    num hearings, most_hearings, clue_row, last_touch, unseen[CLUED_KINDS + 1];
} Trainee;

INLINE void add_input(Trainee *t, num row, float amount) {
    Input *input = EXTEND(t->job, &t->inputs, 1, Input);
    if (input) *input = (Input){(int32_t)row, amount};
}

INLINE Input *input_at(const Trainee *t, num index) { return (Input *)t->inputs.at + index; }

/* Takes the first kinds that there is room for, and then second copies of them. */
APART void fill_zone(Place place, const cell *mask) {
    const Zone *zone = place.zone;
    cell *counts = counts_of(place), *slots = slots_of(place);
    num missing = *place.at, slot = 0;
    for (num each = 0; zone->has_marks && each < *place.at; each++)
        if (mask[1 + zone->kinds + each]) {
            counts[slots[each]]++;
            missing--;
        }
    for (num times = 1; times <= 2; times++)
        for (num kind = 0; missing && kind < zone->kinds; kind++) {
            num added = most(0, least(missing, times * zone->copies[kind] - counts[kind]));
            counts[kind] += (cell)added;
            for (missing -= added; zone->has_marks && added; slot++)
                if (!mask[1 + zone->kinds + slot]) {
                    slots[slot] = (cell)kind;
                    added--;
                }
        }
}

APART void add_scores(Trainee *t, View *view) {
    num rival = PLAYERS > 1 && !COOPERATIVE ? INT64_MIN : 0;
    for (num other = 0; other < (COOPERATIVE ? 1 : PLAYERS); other++) {
        view->scores[other] = score(&t->scoring, view->state.cells, (t->seat + other) % PLAYERS);
        if (other) rival = most(rival, SIGN[0] * view->scores[other]);
    }
    view->scores[PLAYERS] = PLAYERS > 1 && !COOPERATIVE ? SIGN[0] * view->scores[0] - rival : 0;
}

APART void look(Trainee *t, const State *real, State *view) {
    State mask;
    sight(real, (Seats)1 << t->seat, &t->fixed_sight, &mask);
    *view = *real;
    t->scoring.fault = false;
    add_sights(&t->scoring, view->cells, t->seat, mask.cells);
    Word *words = (Word *)view;
    const Word *seen = (const Word *)&mask, *filling = (const Word *)&t->filling;
    for (num each = 0; each < WORDS; each++)
        words[each] = (words[each] & seen[each]) | (filling[each] & ~seen[each]);
    EACH_STORAGE(storage)
        for (num index = 0; storage->zone && !storage->viewers && index < storage->instances;
             index++) {
            Place place = instance(storage, view->cells, index);
            const cell *own = mask.cells + (place.at - view->cells);
            if (*place.at && !own[1]) fill_zone(place, own);
        }
}

/* Hidden variables are as at the start, and hidden zones are empty. */
APART void prepare_views(Trainee *t) {
    fixed_sight((Seats)1 << t->seat, &t->fixed_sight);
    EACH_STORAGE(storage)
        for (num index = 0; index < storage->instances; index++) {
            Place place = instance(storage, t->filling.cells, index);
            if (!place.zone) *place.at = (cell)value_at(&storage->values, 0);
            for (num slot = 0; place.zone && slot < place.zone->capacity; slot++)
                slots_of(place)[slot] = NONE;
        }
    State start = {{0}};
    for (num at = 0; at < CELLS; at++) start.cells[at] = INITIAL[at];
    look(t, &start, &t->first_view.state);
    add_scores(t, &t->first_view);
}

/* Which of a site's or a probe's rows a name has. */
INLINE num name_row(const Trainee *t, num sort, num value, num low) {
    if (sort != A_SEAT) return (value - low) & (MOST_NAMES - 1);
    return within(value, 0, PLAYERS - 1) ? 1 + (value + PLAYERS - t->seat) % PLAYERS : 0;
}

INLINE void add_rise(Trainee *t, const Site *site, num old, num new, bool is_effect) {
    float from = ramps_below(least(old, new)), to = ramps_below(most(old, new));
    float sign = new > old ? 1 : -1;
    num first = (num)from - ((float)(num)from > from);
    for (num ramp = first; (float)ramp < to; ramp++) {
        float start = ramp == first ? from : (float)ramp;
        float stop = to < (float)(ramp + 1) ? to : (float)(ramp + 1);
        add_input(t, site->row + ramp - site->low, sign * (stop - start));
    }
    if (is_effect && site->common != NONE)
        add_input(t, site->common + (new > old), __builtin_sqrtf(sign * ramps_below(new - old)));
}

INLINE void add_piece(Trainee *t, const Site *site, const cell *slot, float amount) {
    if (*slot == NONE) return;
    bool is_seen = !site->apart || slot[site->apart] >> t->seat & 1;
    num name = is_seen ? least(*slot, site->low) : site->low;
    if (site->row != NONE) add_input(t, site->row + name, amount);
    if (site->common != NONE) add_input(t, site->common + name, amount);
}

INLINE void add_change(Trainee *t, const Site *site, const cell *old, const cell *new,
                       bool is_effect) {
    if (site->sort == SLOT_MARKS) {
        num apart = site->apart;
        if (old[-apart] != new[-apart] || !((*old ^ *new) >> t->seat & 1)) return;
        site -= apart;
        old -= apart;
        new -= apart;
    }
    if (site->sort == A_NUMBER) add_rise(t, site, *old, *new, is_effect);
    else if (site->sort == A_SLOT) {
        add_piece(t, site, old, -1);
        add_piece(t, site, new, 1);
    } else if (site->sort != UNREAD) {
        num name = name_row(t, site->sort, *new, site->low);
        add_input(t, site->row + name_row(t, site->sort, *old, site->low), -1);
        add_input(t, site->row + name, 1);
        if (is_effect) add_input(t, site->common + name, 1);
    }
}

/* Among so many cells, every second bit says that one differs. */
#define RUN_CELLS 16
INLINE uint32_t differences(const cell *one, const cell *other) {
#ifdef __AVX2__
    typedef int16_t Shorts __attribute__((vector_size(32), aligned(2)));
    typedef char Bytes __attribute__((vector_size(32)));
    if (sizeof(cell) == 2)
        return (uint32_t)~__builtin_ia32_pmovmskb256((Bytes)(*(Shorts *)one == *(Shorts *)other)) &
               0x55555555;
#endif
    Word differs = 0;
    uint32_t found = 0;
    for (size_t each = 0; each < RUN_CELLS * sizeof(cell) / sizeof(Word); each++)
        differs |= ((const Word *)one)[each] ^ ((const Word *)other)[each];
    for (int at = 0; differs && at < RUN_CELLS; at++)
        found |= (uint32_t)(one[at] != other[at]) << 2 * at;
    return found;
}

/* The inputs that turn one view's into the other's. What a move does `is_effect`, and has more. */
APART void add_changes(Trainee *t, const View *old, View *new, bool is_effect) {
    bool is_scored = false;
    const cell *before = old->state.cells, *after = new->state.cells;
    for (num first = 0; first < CELLS; first += 64 * RUN_CELLS) {
        uint32_t changed[64];
        Bits runs = 0;
        _Pragma("GCC unroll 8") for (num run = 0;
                                     run < least(64, (CELLS - first - 1) / RUN_CELLS + 1); run++) {
            changed[run] =
                differences(before + first + run * RUN_CELLS, after + first + run * RUN_CELLS);
            runs |= (Bits)(changed[run] != 0) << run;
        }
        EACH_BIT(run, runs)
            EACH_BIT(left, changed[lowest_bit(run)]) {
                num at = first + lowest_bit(run) * RUN_CELLS + lowest_bit(left) / 2;
                is_scored |= IS_SCORED[at];
                add_change(t, t->sites + at, before + at, after + at, is_effect);
            }
    }
    if (is_scored) add_scores(t, new);
    else __builtin_memcpy(new->scores, old->scores, sizeof old->scores);
    for (num each = 0; is_scored && each <= PLAYERS; each++)
        if (old->scores[each] != new->scores[each])
            add_rise(t, t->sites + CELLS + each, old->scores[each], new->scores[each], is_effect);
}

APART void tally_up(Trainee *t, bool is_other, num at) {
    if (t->tallies[is_other][at] < TIMES)
        add_input(t, TALLY_ROW + (2 * at + is_other) * TIMES + t->tallies[is_other][at]++, 1);
}

/* Counts the moves that it saw, and the pieces that they named. So it knows what it has bought. */
APART void remember_move(Trainee *t, num actor, const Move *move) {
    const Verb *verb = t->verbs + move->action;
    bool is_other = actor != t->seat;
    if (is_other && verb->is_unseen) return;
    if (verb->at != NONE) tally_up(t, is_other, verb->at);
    for (num each = 0; each < verb->operands; each++) {
        const Operand *operand = OPERAND + verb->first_operand + each;
        const argument *value = move->arguments + operand->slot;
        if (operand->at == NONE || (is_other && operand->is_secret)) continue;
        if (operand->sort != A_HANDFUL) tally_up(t, is_other, operand->at + *value);
        for (num kind = 0; operand->sort == A_HANDFUL && kind < operand->kinds; kind++)
            for (num copy = 0; copy < least(value[kind], TIMES); copy++)
                tally_up(t, is_other, operand->at + kind);
    }
}

APART void remember_tellings(Trainee *t, const Vector *told) {
    for (num at = 0; at < told->count; at += 3 + ((const num *)told->at)[at + 2]) {
        const num *entry = (const num *)told->at + at;
        if (entry[0] != REVEAL || entry[1] == EVERYONE || !(entry[1] >> t->seat & 1)) continue;
        /* One number is a value, and more are taken for a count of each kind. */
        t->told = entry[2] == 1 && within(entry[3], 0, 63) ? (Bits)1 << entry[3] : 0;
        for (num kind = 0; entry[2] > 1 && kind < least(entry[2], 64); kind++)
            t->told |= (Bits)(entry[3 + kind] > 0) << kind;
        t->told_turn = t->turn;
    }
}
