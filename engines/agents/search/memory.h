/* What a searching seat remembers, and its guess at the rest.

   The guess is a whole play: the moves and outcomes that the seat saw, and a choice for each that
   it did not. Replaying those choices gives a state, and shows whether every step would have looked
   as it really did. Of the true state, only the seat's view is kept. */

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
    int32_t record, where, mode;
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
    /* Only for an exact guess. A move that `is_begun` has not run, and `turn` is what came next. */
    bool faults, is_begun, is_stuck;
    uint32_t turn;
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
    const Hooks *hooks;
    /* An exact guess is never forced to fit. It must also match the turns, and the ending. */
    bool is_exact, is_taping;
    State base, fixed_sight[PLAYERS];
    Vector records, told, choices, draft, made;
    /* The replay in hand. Versions from `drafted_from` on are drafts. */
    num drafted_from, now, next_choice, next_told, cost, hints, effort;
    double likelihood, kept_ratio;
    Hint hint;
    /* The search in hand. */
    Vector nodes, edges;
    uint64_t history_hashes[PLAYERS];
    double usual_margin, worst, best;
    /* How many of this game's playouts were full ties, or NONE once any was not. */
    num ties;
} Searcher;

INLINE Record *record_at(const Searcher *s, num index) { return (Record *)s->records.at + index; }

INLINE Version *guessed(const Searcher *s, num index) {
    return &record_at(s, index)->versions[record_at(s, index)->side];
}

INLINE Version *drafted(const Searcher *s, num index) {
    return &record_at(s, index)->versions[!record_at(s, index)->side];
}

/* Keeps one of a step's hints, each as likely as any other. */
APART void hint(Searcher *s, num wanted, num unwanted, num where, Seats suspects) {
    if (!below(&s->stream, ++s->hints)) s->hint = (Hint){wanted, unwanted, where, suspects};
}

APART void add_cost(Searcher *s, num cost) {
    if (s->cost != IMPOSSIBLE) s->cost += cost;
}

/* The values of the next thing that the seat was told, if that has this channel and length. */
APART const num *next_telling(Searcher *s, num channel, num count) {
    if (s->next_told < record_at(s, s->now)->told_end) {
        const num *entry = (num *)s->told.at + s->next_told;
        s->next_told += 3 + entry[2];
        if (entry[0] == channel && entry[2] == count) return entry + 3;
    }
    add_cost(s, 1);
    return 0;
}

APART void compare_telling(Play *p, num channel, Seats audience, int shape, const num *values,
                           num count) {
    Searcher *s = p->listener;
    const num *real = audience >> s->seat & 1 ? next_telling(s, channel, count) : 0;
    num lacking = NO_VALUE, surplus = NO_VALUE, lacks = 0, surpluses = 0;
    for (num each = 0; real && each < count; each++) {
        if (real[each] == values[each]) continue;
        if (shape == COUNTS) {
            add_cost(s,
                     least(COUNT_COST, most(real[each] - values[each], values[each] - real[each])));
            if (real[each] > values[each] && !below(&s->stream, ++lacks)) lacking = each;
            if (real[each] < values[each] && !below(&s->stream, ++surpluses)) surplus = each;
            continue;
        }
        add_cost(s, 1);
        if (channel != NARRATION) hint(s, real[each], values[each], NONE, 0);
    }
    if (lacks || surpluses) hint(s, lacking, surplus, NONE, 0);
}

/* The draft's next choice for this step, if it is for the same thing. */
APART const Choice *next_choice(Searcher *s, num where, const Slot *slot) {
    if (s->next_choice == s->draft.count) return 0;
    const Choice *choice = (Choice *)s->draft.at + s->next_choice;
    if (choice->record != s->now) return 0;
    s->next_choice++;
    return choice->where == where && choice->slot == slot && choice->mode != FRESH ? choice : 0;
}

APART void make_choice(Searcher *s, Choice choice) {
    Choice *made = EXTEND(s->job, &s->made, 1, Choice);
    choice.record = (int32_t)s->now;
    if (made) *made = choice;
}

APART num guess_outcome(Play *p, const Odds *odds, num channel, Seats audience, num where) {
    Searcher *s = p->listener;
    if (audience >> s->seat & 1) {
        const num *real = next_telling(s, channel, 1);
        num weight = real ? weight_of(odds, *real) : 0;
        if (weight) {
            s->likelihood *= (double)weight / (double)odds->total;
            return *real;
        }
        if (real) {
            add_cost(s, 1);
            hint(s, NO_VALUE, *real, NONE, 0);
            hint(s, *real, NO_VALUE, NONE, 0);
        }
        return outcome(&s->stream, odds);
    }
    const Choice *old = next_choice(s, where, 0);
    num weight = old ? weight_of(odds, old->value) : 0;
    Choice choice = {0, value_at(odds, 0), value_at(odds, odds->count - 1), 0,       0,
                     0, (int32_t)where,    old ? old->mode : KEPT,          audience};
    num value = weight ? old->value : outcome(&s->stream, odds);
    choice.value = value;
    choice.probability = (double)weight_of(odds, value) / (double)odds->total;
    if (weight) s->kept_ratio *= choice.probability / old->probability;
    else if (choice.mode == INSISTED) {
        choice.value = old->value;
        s->cost = IMPOSSIBLE;
        s->hints = 0;
        hint(s, NO_VALUE, old->value, NONE, 0);
        p->fault = true;
    }
    make_choice(s, choice);
    return value;
}

static const Hooks GUESSING_HOOKS = {guess_outcome, compare_telling};
