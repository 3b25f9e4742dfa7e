/* Keeping a guess: mending it when a step contradicts it, and stirring it. */

/* Mending one step may replay this many steps; after that, the state is forced to fit. */
#define MENDING_EFFORT 200000
/* One change often needs others: a secret card needs a draw, which needs the card to be left. */
#define CHAIN_LENGTH 6
/* Choices are open to revision for this many steps, fewer if the state is large. */
#define MOST_RECORDS most(4, least(2048, (32 << 20) / (num)sizeof(Record)))

INLINE double fraction(Stream *stream) { return (double)(mix(*stream += GOLDEN) >> 11) * 0x1p-53; }

/* How likely it seems that changing this choice would meet the hint. */
APART double promise(const Choice *choice, Hint hint) {
    double weight = choice->stance == INSISTED ? 0.1 : 1;
    weight *= choice->audience & hint.suspects ? 6 : 1;
    weight *= choice->where != NONE && choice->where == hint.where ? 6 : 1;
    if (choice->slot && choice->slot->kinds) {
        num kind = choice->slot->kind;
        if (hint.wanted != NO_VALUE)
            return kind == hint.wanted && choice->value < choice->high ? 12 * weight : 0;
        return hint.unwanted == NO_VALUE                ? 2 * weight / (double)choice->slot->kinds
               : kind == hint.unwanted && choice->value ? weight
                                                        : 0;
    }
    if (hint.wanted == NO_VALUE)
        return hint.unwanted == NO_VALUE || hint.unwanted == choice->value ? weight : 0;
    if (choice->value == hint.wanted || !within(hint.wanted, choice->low, choice->high)) return 0;
    return weight * (choice->value == hint.unwanted ? 6 : 1) * (choice->slot ? 3 : 1);
}

/* Adds the wanted kind to a handful, in the place of the unwanted one or of any other. */
APART void trade_in_handful(Mind *m, Choice *wanted, num unwanted) {
    Choice *handful = wanted - wanted->slot->kind, *given_up = 0;
    for (num kind = 0, held = 0; kind < wanted->slot->kinds; kind++) {
        if (!handful[kind].value || handful + kind == wanted) continue;
        if (kind == unwanted || !below(&m->stream, ++held)) given_up = handful + kind;
        if (kind == unwanted) break;
    }
    for (num kind = 0; kind < wanted->slot->kinds; kind++) handful[kind].stance = KEPT;
    if (given_up) given_up->value--;
    wanted->value++;
}

/* Changes one of the draft's choices up to the step that failed. Gives its step, or NONE. */
APART num revise(Mind *m) {
    Hint hint = m->hint;
    if (!m->hints) hint = (Hint){NO_VALUE, NO_VALUE, NONE, 0};
    /* A hint can mislead: the value that was shown may be a count, or a sum. */
    if (m->cost != IMPOSSIBLE && !below(&m->stream, 4)) hint.wanted = hint.unwanted = NO_VALUE;
    bool favours_recent = below(&m->stream, 2);
    Choice *choices = m->draft.at, *chosen = 0;
    double total = 0;
    for (num at = 0; at < m->draft.count && choices[at].record <= m->now; at++) {
        double weight = promise(choices + at, hint);
        if (!weight) continue;
        if (favours_recent) weight /= (double)(1 + m->now - choices[at].record);
        total += weight;
        if (fraction(&m->stream) * total <= weight) chosen = choices + at;
    }
    if (!chosen) return NONE;
    if (hint.wanted != NO_VALUE && chosen->slot && chosen->slot->kinds)
        trade_in_handful(m, chosen, hint.unwanted);
    else if (hint.wanted != NO_VALUE) chosen->value = hint.wanted;
    chosen->stance = hint.wanted == NO_VALUE ? FRESH : INSISTED;
    return chosen->record;
}

/* Looks for choices under which the last step fits too. A change that does no harm is kept. */
APART void mend(Mind *m) {
    num last = m->records.count - 1;
    for (m->effort = 0; guessed(m, last)->cost && m->choices.count && m->effort < MENDING_EFFORT;) {
        if (*m->job->halted) return;
        begin_draft(m);
        replay(m, last);
        for (num link = 0, from; link < CHAIN_LENGTH && (from = revise(m)) != NONE; link++) {
            if (!replay(m, from)) continue;
            adopt_draft(m);
            break;
        }
    }
}

/* Draws some choices anew. By Metropolis's rule, guesses then come up about as often as the odds
   of the outcomes in them deserve. */
APART void stir(Mind *m) {
    begin_draft(m);
    num from = m->records.count - 1;
    while (m->draft.count) {
        Choice *choice = (Choice *)m->draft.at + below(&m->stream, m->draft.count);
        choice->stance = FRESH;
        from = least(from, choice->record);
        if (below(&m->stream, 3)) break;
    }
    if (!replay(m, from)) return;
    double ratio = m->kept_ratio;
    for (num index = from; index < m->records.count; index++)
        if (guessed(m, index)->likelihood > 0)
            ratio *= drafted(m, index)->likelihood / guessed(m, index)->likelihood;
    if (fraction(&m->stream) < ratio) adopt_draft(m);
}

/* Takes the guess at the older half of the steps as settled. */
APART void settle(Mind *m) {
    num dropped = m->records.count / 2, told = record_at(m, dropped)->told_start, kept = 0;
    m->base = guessed(m, dropped - 1)->after;
    m->records.count -= dropped;
    for (num index = 0; index < m->records.count; index++) {
        *record_at(m, index) = *record_at(m, index + dropped);
        record_at(m, index)->told_start -= told;
        record_at(m, index)->told_end -= told;
    }
    m->told.count -= told;
    for (num at = 0; at < m->told.count; at++)
        ((num *)m->told.at)[at] = ((num *)m->told.at)[at + told];
    Choice *choices = m->choices.at;
    for (num at = 0; at < m->choices.count; at++)
        if ((choices[at].record -= (int32_t)dropped) >= 0) choices[kept++] = choices[at];
    m->choices.count = kept;
}

/* Notes a real step as the seat saw it, and brings the guess up to date. */
APART void observe(void *self, const Run *run, num actor, const Move *move) {
    Mind *m = self;
    const State *real = &run->state;
    const Vector *told = &run->told;
    if (real->cells[0] == OVER || *m->job->halted) return;
    if (m->records.count >= MOST_RECORDS) settle(m);
    Record *record = EXTEND(m->job, &m->records, 1, Record);
    if (!record) return;
    __builtin_memset(record, 0, sizeof(Record));
    sight(real, 1u << m->seat, &m->fixed_sight[m->seat], &record->mask);
    for (num at = 0; at < CELLS; at++)
        record->seen.cells[at] = real->cells[at] & record->mask.cells[at];
    record->is_first = m->records.count == 1;
    record->actor = actor;
    if (move) record->move.action = move->action;
    for (num at = 0; move && at < ACTION[move->action].arity; at++) {
        const Slot *slot = &ACTION[move->action].slots[at];
        record->move.arguments[at] =
            slot->is_secret && actor != m->seat ? slot->low : move->arguments[at];
    }
    record->told_start = m->told.count;
    const num *entries = told->at;
    for (num at = 0; at < told->count; at += 3 + entries[at + 2])
        for (num each = 0; entries[at + 1] >> m->seat & 1 && each < 3 + entries[at + 2]; each++)
            append(m->job, &m->told, entries[at + each]);
    record->told_end = m->told.count;
    if (*m->job->halted) return;
    record->versions[0].cost = IMPOSSIBLE;
    begin_draft(m);
    replay(m, m->records.count - 1);
    adopt_draft(m);
    mend(m);
    m->job->failed_guesses += guessed(m, m->records.count - 1)->cost > 0;
}

APART void forget(void *self, Run *run, num seat) {
    Mind *m = self;
    m->stream = run->streams[seat];
    m->play.chance = mix(m->stream);
    m->records.count = m->told.count = m->choices.count = 0;
    m->usual_margin = 0;
    m->ties = 0;
    for (num at = 0; !m->job->starts_midway && at < CELLS; at++)
        m->base.cells[at] = m->job->start[at];
}

APART void create_mind(void *self, Run *run, num seat) {
    Mind *m = self;
    m->job = run->job;
    m->seat = seat;
    m->play.listener = m;
    prepare(&m->play, m->job);
    for (num each = 0; each < PLAYERS; each++) fixed_sight(1u << each, &m->fixed_sight[each]);
}

APART void destroy_mind(void *self) {
    Mind *m = self;
    Job *job = m->job;
    Vector owned[] = {m->records, m->told,  m->choices, m->draft,
                      m->made,    m->nodes, m->edges,   m->play.moves};
    for (size_t each = 0; each < sizeof owned / sizeof *owned; each++) job->release(owned[each].at);
}
