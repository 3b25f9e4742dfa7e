/* What a searching seat remembers, and its guess at the rest.

   The guess is a whole play: the moves and outcomes that the seat saw, and a choice for each that
   it did not. Replaying those choices gives a state, and shows whether every step would have looked
   as it really did. Only `observe` is given the true state, and it keeps the seat's view alone. */

#define NO_VALUE INT64_MIN
#define IMPOSSIBLE INT64_MAX
/* The most that one wrong count adds to a cost, so that costs cannot overflow. */
#define COUNT_COST 1000000

enum { KEPT, FRESH, INSISTED };

/* An unseen outcome, or a secret argument (with a `slot`). Where a value that is KEPT has become
   impossible, a replay draws another; where it is INSISTED on, the replay fails. */
typedef struct {
    num value, low, high;
    double probability;
    const Slot *slot;
    int32_t record, where, stance;
    Seats audience;
} Choice;

/* A guess at one step. `cost` counts how it looks unlike the real one. */
typedef struct {
    State after;
    num cost;
    double likelihood;
} Version;

/* One step as it was seen. The `side` of `versions` is the guess, and the other is a draft. */
typedef struct {
    State seen, mask;
    Move move;
    num actor, told_start, told_end, side;
    bool is_first;
    Version versions[2];
} Record;

/* What a failed replay suggests: a value that is missing or in the way, where, and whose. */
typedef struct {
    num wanted, unwanted, where;
    Seats suspects;
} Hint;

typedef struct {
    Job *job;
    num seat;
    Stream stream;
    Play play;
    State base, fixed_sight[PLAYERS];
    Vector records, told, choices, draft, made;
    /* The replay in hand. Versions from `drafted_from` on are drafts. */
    num drafted_from, now, next_choice, next_told, cost, hints, effort;
    double likelihood, kept_ratio;
    Hint hint;
    /* The search in hand. */
    Vector nodes, edges;
    uint64_t trails[PLAYERS];
    double usual_margin, worst, best;
    /* How many of this game's playouts were full ties, or NONE once any was not. */
    num ties;
} Mind;

INLINE Record *record_at(const Mind *m, num index) { return (Record *)m->records.at + index; }

INLINE Version *guessed(const Mind *m, num index) {
    return &record_at(m, index)->versions[record_at(m, index)->side];
}

INLINE Version *drafted(const Mind *m, num index) {
    return &record_at(m, index)->versions[!record_at(m, index)->side];
}

/* Keeps one of a step's hints, each as likely as any other. */
APART void hint(Mind *m, num wanted, num unwanted, num where, Seats suspects) {
    if (!below(&m->stream, ++m->hints)) m->hint = (Hint){wanted, unwanted, where, suspects};
}

APART void add_cost(Mind *m, num cost) {
    if (m->cost != IMPOSSIBLE) m->cost += cost;
}

/* The values of the next thing that the seat was told, if that has this channel and length. */
APART const num *next_telling(Mind *m, num channel, num count) {
    if (m->next_told < record_at(m, m->now)->told_end) {
        const num *entry = (num *)m->told.at + m->next_told;
        m->next_told += 3 + entry[2];
        if (entry[0] == channel && entry[2] == count) return entry + 3;
    }
    add_cost(m, 1);
    return 0;
}

APART void compare_telling(Play *p, num channel, Seats audience, int shape, const num *values,
                           num count) {
    Mind *m = p->listener;
    const num *real = audience >> m->seat & 1 ? next_telling(m, channel, count) : 0;
    num lacking = NO_VALUE, surplus = NO_VALUE, lacks = 0, surpluses = 0;
    for (num each = 0; real && each < count; each++) {
        if (real[each] == values[each]) continue;
        if (shape == COUNTS) {
            add_cost(m,
                     least(COUNT_COST, most(real[each] - values[each], values[each] - real[each])));
            if (real[each] > values[each] && !below(&m->stream, ++lacks)) lacking = each;
            if (real[each] < values[each] && !below(&m->stream, ++surpluses)) surplus = each;
            continue;
        }
        add_cost(m, 1);
        if (channel != NARRATION) hint(m, real[each], values[each], NONE, 0);
    }
    if (lacks || surpluses) hint(m, lacking, surplus, NONE, 0);
}

/* The draft's next choice for this step, if it is for the same thing. */
APART const Choice *next_choice(Mind *m, num where, const Slot *slot) {
    if (m->next_choice == m->draft.count) return 0;
    const Choice *choice = (Choice *)m->draft.at + m->next_choice;
    if (choice->record != m->now) return 0;
    m->next_choice++;
    return choice->where == where && choice->slot == slot && choice->stance != FRESH ? choice : 0;
}

APART void make_choice(Mind *m, Choice choice) {
    Choice *made = EXTEND(m->job, &m->made, 1, Choice);
    choice.record = (int32_t)m->now;
    if (made) *made = choice;
}

APART num guess_outcome(Play *p, const Odds *odds, num channel, Seats audience, num where) {
    Mind *m = p->listener;
    if (audience >> m->seat & 1) {
        const num *real = next_telling(m, channel, 1);
        num weight = real ? weight_of(odds, *real) : 0;
        if (weight) {
            m->likelihood *= (double)weight / (double)odds->total;
            return *real;
        }
        if (real) {
            add_cost(m, 1);
            hint(m, NO_VALUE, *real, NONE, 0);
            hint(m, *real, NO_VALUE, NONE, 0);
        }
        return outcome(&m->stream, odds);
    }
    const Choice *old = next_choice(m, where, 0);
    num weight = old ? weight_of(odds, old->value) : 0;
    Choice choice = {0, value_at(odds, 0), value_at(odds, odds->count - 1), 0,       0,
                     0, (int32_t)where,    old ? old->stance : KEPT,        audience};
    num value = weight ? old->value : outcome(&m->stream, odds);
    choice.value = value;
    choice.probability = (double)weight_of(odds, value) / (double)odds->total;
    if (weight) m->kept_ratio *= choice.probability / old->probability;
    else if (choice.stance == INSISTED) {
        choice.value = old->value;
        m->cost = IMPOSSIBLE;
        m->hints = 0;
        hint(m, NO_VALUE, old->value, NONE, 0);
        p->fault = true;
    }
    make_choice(m, choice);
    return value;
}

static const Ear GUESSING_EAR = {guess_outcome, compare_telling};
