/* Replaying a draft of the guess, to see whether each step looks as the real one did. */

/* Picks the secret arguments of one of the legal moves that look like `move`, if there is any. */
APART bool pick_secrets(Mind *m, cell *c, Move *move) {
    const Action *action = &ACTION[move->action];
    num count = list_moves(&m->play, c), matches = 0;
    if (!holds(&m->play, true)) return false;
    for (const Move *other = m->play.moves.at; count--; other++) {
        bool fits = other->action == move->action;
        for (num at = 0; fits && at < action->arity; at++)
            fits = action->slots[at].is_secret || other->arguments[at] == move->arguments[at];
        if (fits && !below(&m->stream, ++matches)) *move = *other;
    }
    return matches;
}

APART void hint_at_argument(Mind *m, const Slot *slot, num value, num actor) {
    if (value || !slot->kinds)
        hint(m, slot->kinds ? slot->kind : value, NO_VALUE, NONE, 1u << actor);
}

APART void replay_move(Mind *m, const Record *record, cell *c) {
    Play *p = &m->play;
    Move move = record->move;
    const Action *action = &ACTION[move.action];
    num actor = record->actor, insisted = NONE;
    bool has_secrets = false, is_whole = true;
    add_cost(m, !holds(p, actor_of(p, c) == actor));
    for (num at = 0; actor != m->seat && at < action->arity; at++) {
        if (!action->slots[at].is_secret) continue;
        const Choice *old = next_choice(m, NONE, &action->slots[at]);
        has_secrets = true;
        is_whole &= old != 0;
        if (old) move.arguments[at] = old->value;
        if (old && old->stance == INSISTED) insisted = at;
    }
    bool legal = is_whole && holds(p, is_legal(p, c, &move));
    if (!is_whole) insisted = NONE;
    if (!legal && has_secrets && insisted == NONE) legal = pick_secrets(m, c, &move);
    for (num at = 0; at < action->arity; at++) {
        const Slot *slot = &action->slots[at];
        num value = move.arguments[at];
        if (has_secrets && slot->is_secret)
            make_choice(m, (Choice){value, slot->low, slot->high, 1, slot, 0, NONE,
                                    at == insisted ? INSISTED : KEPT, 1u << actor});
        if (!legal && (insisted == NONE || insisted == at))
            hint_at_argument(m, slot, value, actor);
    }
    if (!legal && insisted != NONE) {
        m->cost = IMPOSSIBLE;
        return;
    }
    if (!legal) {
        add_cost(m, 1);
        hint(m, NO_VALUE, NO_VALUE, NONE, 1u << actor);
    }
    run_move(p, c, &move);
}

APART void compare_views(Mind *m, const Record *record, const State *guess) {
    const Word *words = (const Word *)guess, *mask = (const Word *)&record->mask;
    uint64_t differences = 0;
    for (num at = 0; at < WORDS; at++)
        differences |= (words[at] & mask[at]) ^ ((const Word *)&record->seen)[at];
    bool needs_hint = !m->hints;
    for (num at = 0; differences && at < CELLS; at++) {
        if (!record->mask.cells[at] || guess->cells[at] == record->seen.cells[at]) continue;
        add_cost(m, 1);
        if (needs_hint) hint(m, record->seen.cells[at], guess->cells[at], NONE, 0);
    }
}

/* Drafts one step. False if it fits worse than the guess does. */
APART bool replay_step(Mind *m, const State *before) {
    const Record *record = record_at(m, m->now);
    Version *version = drafted(m, m->now);
    Play *p = &m->play;
    cell *c = version->after.cells;
    version->after = *before;
    m->next_told = record->told_start;
    m->cost = m->hints = 0;
    m->likelihood = 1;
    m->effort++;
    p->ear = &GUESSING_EAR;
    p->fault = false;
    p->lacking_kind = NO_VALUE;
    if (record->is_first && m->job->starts_midway) imagine(m, record, &version->after);
    else if (record->is_first) run_position(p, c);
    else if (record->actor == NONE) run_automatic(p, c);
    else replay_move(m, record, c);
    if (m->cost == IMPOSSIBLE) return false;
    if (p->lacking_kind != NO_VALUE) hint(m, p->lacking_kind, NO_VALUE, p->lacking_where, 0);
    add_cost(m, p->fault + (m->next_told < record->told_end));
    compare_views(m, record, &version->after);
    if (m->cost && m->cost <= guessed(m, m->now)->cost) conform(m, record, &version->after);
    version->cost = m->cost;
    version->likelihood = m->likelihood;
    return m->cost <= guessed(m, m->now)->cost && m->cost != IMPOSSIBLE;
}

APART void copy_choices(Mind *m, Vector *to, const Vector *from, num first, num stop) {
    Choice *copies = EXTEND(m->job, to, stop - first, Choice);
    for (num at = first; copies && at < stop; at++) *copies++ = ((Choice *)from->at)[at];
}

INLINE void exchange(Vector *one, Vector *other) {
    Vector held = *one;
    *one = *other;
    *other = held;
}

/* The number of the draft's choices before a step. */
APART num choices_before(const Mind *m, num record, num from) {
    while (from < m->draft.count && ((Choice *)m->draft.at)[from].record < record) from++;
    return from;
}

APART void begin_draft(Mind *m) {
    m->draft.count = 0;
    copy_choices(m, &m->draft, &m->choices, 0, m->choices.count);
    m->drafted_from = m->records.count;
    m->kept_ratio = 1;
}

/* Replays the draft from a step on. If that fails, `now` is the step at which it did. */
APART bool replay(Mind *m, num from) {
    const State *before = !from                    ? &m->base
                          : from > m->drafted_from ? &drafted(m, from - 1)->after
                                                   : &guessed(m, from - 1)->after;
    m->drafted_from = least(m->drafted_from, from);
    m->made.count = 0;
    m->next_choice = choices_before(m, from, 0);
    copy_choices(m, &m->made, &m->draft, 0, m->next_choice);
    bool fits;
    for (m->now = from;; before = &drafted(m, m->now++)->after) {
        fits = replay_step(m, before);
        m->next_choice = choices_before(m, m->now + 1, m->next_choice);
        if (!fits || m->now + 1 == m->records.count) break;
    }
    copy_choices(m, &m->made, &m->draft, m->next_choice, m->draft.count);
    exchange(&m->made, &m->draft);
    m->effort += m->draft.count / 32;
    return fits;
}

APART void adopt_draft(Mind *m) {
    for (num index = m->drafted_from; index < m->records.count; index++)
        record_at(m, index)->side ^= 1;
    exchange(&m->choices, &m->draft);
    for (num at = 0; at < m->choices.count; at++) ((Choice *)m->choices.at)[at].stance = KEPT;
}
