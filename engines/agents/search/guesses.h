/* Keeping a guess: repairing it when a step contradicts it, and resampling it. */

/* Repairing one step may replay this many steps; after that, the state is forced to fit. */
#define REPAIR_EFFORT 200000
/* One change often needs others: a secret card needs a draw, which needs the card to be left. */
#define CHAIN_LENGTH 6
/* Choices are open to revision for this many steps, fewer if the state is large. */
#define MOST_RECORDS most(4, least(2048, (32 << 20) / (num)sizeof(Record)))

INLINE double fraction(Stream *stream) { return (double)(mix(*stream += GOLDEN) >> 11) * 0x1p-53; }

/* How likely it seems that changing this choice would meet the hint. */
APART double revision_weight(const Choice *choice, Hint hint) {
    double weight = choice->mode == INSISTED ? 0.1 : 1;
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
APART void trade_in_handful(Searcher *s, Choice *wanted, num unwanted) {
    Choice *handful = wanted - wanted->slot->kind, *given_up = 0;
    for (num kind = 0, held = 0; kind < wanted->slot->kinds; kind++) {
        if (!handful[kind].value || handful + kind == wanted) continue;
        if (kind == unwanted || !below(&s->stream, ++held)) given_up = handful + kind;
        if (kind == unwanted) break;
    }
    for (num kind = 0; kind < wanted->slot->kinds; kind++) handful[kind].mode = KEPT;
    if (given_up) given_up->value--;
    wanted->value++;
}

/* Changes one of the draft's choices up to the step that failed. Gives its step, or NONE. */
APART num revise(Searcher *s) {
    Hint hint = s->hint;
    if (!s->hints) hint = (Hint){NO_VALUE, NO_VALUE, NONE, 0};
    /* A hint can mislead: the value that was shown may be a count, or a sum. */
    if (s->cost != IMPOSSIBLE && !below(&s->stream, 4)) hint.wanted = hint.unwanted = NO_VALUE;
    bool favours_recent = below(&s->stream, 2);
    Choice *choices = s->draft.at, *chosen = 0;
    double total = 0;
    for (num at = 0; at < s->draft.count && choices[at].record <= s->now; at++) {
        double weight = revision_weight(choices + at, hint);
        if (!weight) continue;
        if (favours_recent) weight /= (double)(1 + s->now - choices[at].record);
        total += weight;
        if (fraction(&s->stream) * total <= weight) chosen = choices + at;
    }
    if (!chosen) return NONE;
    if (hint.wanted != NO_VALUE && chosen->slot && chosen->slot->kinds)
        trade_in_handful(s, chosen, hint.unwanted);
    else if (hint.wanted != NO_VALUE) chosen->value = hint.wanted;
    chosen->mode = hint.wanted == NO_VALUE ? FRESH : INSISTED;
    return chosen->record;
}

/* Looks for choices under which the last step fits too. A change that does no harm is kept. */
APART void repair(Searcher *s) {
    num last = s->records.count - 1;
    for (s->effort = 0; guessed(s, last)->cost && s->choices.count && s->effort < REPAIR_EFFORT;) {
        if (*s->job->halted) return;
        begin_draft(s);
        replay(s, last);
        for (num link = 0, from; link < CHAIN_LENGTH && (from = revise(s)) != NONE; link++) {
            if (!replay(s, from)) continue;
            adopt_draft(s);
            break;
        }
    }
}

/* Draws some choices anew. By Metropolis's rule, guesses then come up about as often as the odds
   of the outcomes in them deserve. */
APART void resample(Searcher *s) {
    begin_draft(s);
    num from = s->records.count - 1;
    while (s->draft.count) {
        Choice *choice = (Choice *)s->draft.at + below(&s->stream, s->draft.count);
        choice->mode = FRESH;
        from = least(from, choice->record);
        if (below(&s->stream, 3)) break;
    }
    if (!replay(s, from)) return;
    double ratio = s->kept_ratio;
    for (num index = from; index < s->records.count; index++)
        if (guessed(s, index)->likelihood > 0)
            ratio *= drafted(s, index)->likelihood / guessed(s, index)->likelihood;
    if (fraction(&s->stream) < ratio) adopt_draft(s);
}

/* Takes the guess at the older half of the steps as settled. */
APART void drop_old_records(Searcher *s) {
    num dropped = s->records.count / 2, told = record_at(s, dropped)->told_start, kept = 0;
    s->base = guessed(s, dropped - 1)->after;
    s->records.count -= dropped;
    for (num index = 0; index < s->records.count; index++) {
        *record_at(s, index) = *record_at(s, index + dropped);
        record_at(s, index)->told_start -= told;
        record_at(s, index)->told_end -= told;
    }
    s->told.count -= told;
    for (num at = 0; at < s->told.count; at++)
        ((num *)s->told.at)[at] = ((num *)s->told.at)[at + told];
    Choice *choices = s->choices.at;
    for (num at = 0; at < s->choices.count; at++)
        if ((choices[at].record -= (int32_t)dropped) >= 0) choices[kept++] = choices[at];
    s->choices.count = kept;
}

/* One that has only what the seat sees of a move. Null if the job has halted. */
APART Record *add_record(Searcher *s, num actor, const Move *move) {
    Record *record = *s->job->halted ? 0 : EXTEND(s->job, &s->records, 1, Record);
    if (!record) return 0;
    __builtin_memset(record, 0, sizeof(Record));
    record->is_first = s->records.count == 1;
    record->actor = actor;
    if (move) record->move.action = move->action;
    for (num at = 0; move && at < ACTION[move->action].arity; at++) {
        const Slot *slot = &ACTION[move->action].slots[at];
        record->move.arguments[at] =
            slot->is_secret && actor != s->seat ? slot->low : move->arguments[at];
    }
    return record;
}

/* Adds a real step, as the seat saw it. */
APART Record *note_seen(Searcher *s, const Run *run, num actor, const Move *move) {
    Record *record = add_record(s, actor, move);
    if (!record) return 0;
    sight(&run->state, 1u << s->seat, &s->fixed_sight[s->seat], &record->mask);
    s->play.fault = false;
    add_sights(&s->play, (cell *)run->state.cells, s->seat, record->mask.cells);
    for (num at = 0; at < CELLS; at++)
        record->seen.cells[at] = run->state.cells[at] & record->mask.cells[at];
    record->told_start = s->told.count;
    const num *entries = run->told.at;
    for (num at = 0; at < run->told.count; at += 3 + entries[at + 2])
        for (num each = 0; entries[at + 1] >> s->seat & 1 && each < 3 + entries[at + 2]; each++)
            append(s->job, &s->told, entries[at + each]);
    record->told_end = s->told.count;
    return *s->job->halted ? 0 : record;
}

/* Brings the guess up to date. */
APART void fit_last_record(Searcher *s) {
    num last = s->records.count - 1;
    guessed(s, last)->cost = IMPOSSIBLE;
    begin_draft(s);
    replay(s, last);
    adopt_draft(s);
    repair(s);
    s->job->failed_guesses += guessed(s, last)->cost > 0;
}

APART void observe(void *self, const Run *run, num actor, const Move *move) {
    Searcher *s = self;
    if (run->state.cells[0] == OVER || run->play.fault) return;
    if (s->records.count >= MOST_RECORDS) drop_old_records(s);
    if (note_seen(s, run, actor, move)) fit_last_record(s);
}

APART void reset_searcher(void *self, Run *run, num seat) {
    Searcher *s = self;
    s->stream = run->streams[seat];
    s->play.chance = mix(s->stream);
    s->records.count = s->told.count = s->choices.count = 0;
    s->usual_margin = 0;
    s->ties = 0;
    for (num at = 0; !s->job->starts_midway && at < CELLS; at++)
        s->base.cells[at] = s->job->start[at];
}

APART void create_searcher(void *self, Run *run, num seat) {
    Searcher *s = self;
    s->job = run->job;
    s->seat = seat;
    s->play.listener = s;
    s->hooks = &GUESSING_HOOKS;
    prepare(&s->play, s->job);
    for (num each = 0; each < PLAYERS; each++) fixed_sight(1u << each, &s->fixed_sight[each]);
}

APART void destroy_searcher(void *self) {
    Searcher *s = self;
    Job *job = s->job;
    Vector owned[] = {s->records, s->told,  s->choices, s->draft,
                      s->made,    s->nodes, s->edges,   s->play.moves};
    for (size_t each = 0; each < sizeof owned / sizeof *owned; each++) job->release(owned[each].at);
}
