/* Replaying a draft of the guess, to see whether each step looks as the real one did. */

/* Picks the secret arguments of one of the legal moves that look like `move`, if there is any. */
APART bool pick_secrets(Searcher *s, cell *c, Move *move) {
    const Action *action = &ACTION[move->action];
    num count = list_moves(&s->play, c), matches = 0;
    if (!holds(&s->play, true)) return false;
    for (const Move *other = s->play.moves.at; count--; other++) {
        bool fits = other->action == move->action;
        for (num at = 0; fits && at < action->arity; at++)
            fits = action->slots[at].is_secret || other->arguments[at] == move->arguments[at];
        if (fits && !below(&s->stream, ++matches)) *move = *other;
    }
    return matches;
}

APART void hint_at_argument(Searcher *s, const Slot *slot, num value, num actor) {
    if (value || !slot->kinds)
        hint(s, slot->kinds ? slot->kind : value, NO_VALUE, NONE, 1u << actor);
}

APART void replay_move(Searcher *s, const Record *record, cell *c) {
    Play *p = &s->play;
    Move move = record->move;
    const Action *action = &ACTION[move.action];
    num actor = record->actor, insisted = NONE;
    bool has_secrets = false, is_whole = true;
    add_cost(s, !holds(p, actor_of(p, c) == actor));
    for (num at = 0; actor != s->seat && at < action->arity; at++) {
        if (!action->slots[at].is_secret) continue;
        const Choice *old = next_choice(s, NONE, &action->slots[at]);
        has_secrets = true;
        is_whole &= old != 0;
        if (old) move.arguments[at] = old->value;
        if (old && old->mode == INSISTED) insisted = at;
    }
    bool legal = is_whole && holds(p, is_legal(p, c, &move));
    if (!is_whole) insisted = NONE;
    if (!legal && has_secrets && insisted == NONE) legal = pick_secrets(s, c, &move);
    for (num at = 0; at < action->arity; at++) {
        const Slot *slot = &action->slots[at];
        num value = move.arguments[at];
        if (has_secrets && slot->is_secret)
            make_choice(s, (Choice){value, slot->low, slot->high, 1, slot, 0, NONE,
                                    at == insisted ? INSISTED : KEPT, 1u << actor});
        if (!legal && (insisted == NONE || insisted == at)) hint_at_argument(s, slot, value, actor);
    }
    if (!legal && insisted != NONE) {
        s->cost = IMPOSSIBLE;
        return;
    }
    if (!legal) {
        add_cost(s, 1);
        hint(s, NO_VALUE, NO_VALUE, NONE, 1u << actor);
    }
    if (s->is_taping) tape_move(s->job, actor, &move);
    if (!record->is_begun) run_move(p, c, &move);
}

APART bool is_stuck(Play *p, cell *c) {
    return c[0] != OVER && !is_automatic(c) && !holds(p, list_moves(p, c));
}

/* Who is to act, and what the seat's moves are if it is. */
APART uint32_t hash_turn(Searcher *s, cell *c) {
    Play *p = &s->play;
    if (c[0] == OVER || is_automatic(c)) return 0;
    num actor = actor_of(p, c), count = actor == s->seat ? list_moves(p, c) : 0;
    if (!holds(p, true)) return 0;
    uint64_t hash = absorb(0, (uint64_t)actor);
    while (count--) hash = absorb_move(hash, (Move *)p->moves.at + count, true);
    return (uint32_t)mix(hash);
}

APART void compare_turns(Searcher *s, const Record *record, cell *c) {
    if (s->play.fault || record->faults || record->is_begun) return;
    add_cost(s, hash_turn(s, c) != record->turn || (record->is_stuck && !is_stuck(&s->play, c)));
}

APART void compare_views(Searcher *s, const Record *record, const State *guess) {
    const Word *words = (const Word *)guess, *mask = (const Word *)&record->mask;
    uint64_t differences = 0;
    for (num at = 0; at < WORDS; at++)
        differences |= (words[at] & mask[at]) ^ ((const Word *)&record->seen)[at];
    bool needs_hint = !s->hints;
    for (num at = 0; differences && at < CELLS; at++) {
        if (!record->mask.cells[at] || guess->cells[at] == record->seen.cells[at]) continue;
        add_cost(s, 1);
        if (needs_hint) hint(s, record->seen.cells[at], guess->cells[at], NONE, 0);
    }
}

/* Drafts one step. False if it fits worse than the guess does. */
APART bool replay_step(Searcher *s, const State *before) {
    const Record *record = record_at(s, s->now);
    Version *version = drafted(s, s->now);
    Play *p = &s->play;
    cell *c = version->after.cells;
    version->after = *before;
    s->next_told = record->told_start;
    s->cost = s->hints = 0;
    s->likelihood = 1;
    s->effort++;
    p->hooks = s->hooks;
    p->fault = false;
    p->lacking_kind = NO_VALUE;
    if (record->is_first && s->job->starts_midway) sample_hidden(s, record, &version->after);
    else if (record->is_first) run_position(p, c);
    else if (record->actor == NONE) run_automatic(p, c);
    else replay_move(s, record, c);
    if (s->is_exact && !record->is_begun) conclude(p, c);
    if (s->cost == IMPOSSIBLE) return false;
    if (p->lacking_kind != NO_VALUE) hint(s, p->lacking_kind, NO_VALUE, p->lacking_where, 0);
    add_cost(s, (p->fault != record->faults) + (s->next_told < record->told_end));
    compare_views(s, record, &version->after);
    if (s->is_exact) compare_turns(s, record, c);
    else if (s->cost && s->cost <= guessed(s, s->now)->cost) conform(s, record, &version->after);
    version->cost = s->cost;
    version->likelihood = s->likelihood;
    return s->cost <= guessed(s, s->now)->cost && s->cost != IMPOSSIBLE;
}

APART void copy_choices(Searcher *s, Vector *to, const Vector *from, num first, num stop) {
    Choice *copies = EXTEND(s->job, to, stop - first, Choice);
    for (num at = first; copies && at < stop; at++) *copies++ = ((Choice *)from->at)[at];
}

INLINE void exchange(Vector *one, Vector *other) {
    Vector held = *one;
    *one = *other;
    *other = held;
}

/* The number of the draft's choices before a step. */
APART num choices_before(const Searcher *s, num record, num from) {
    while (from < s->draft.count && ((Choice *)s->draft.at)[from].record < record) from++;
    return from;
}

APART void begin_draft(Searcher *s) {
    s->draft.count = 0;
    copy_choices(s, &s->draft, &s->choices, 0, s->choices.count);
    s->drafted_from = s->records.count;
    s->kept_ratio = 1;
}

/* Replays the draft from a step on. If that fails, `now` is the step at which it did. */
APART bool replay(Searcher *s, num from) {
    const State *before = !from                    ? &s->base
                          : from > s->drafted_from ? &drafted(s, from - 1)->after
                                                   : &guessed(s, from - 1)->after;
    s->drafted_from = least(s->drafted_from, from);
    s->made.count = 0;
    s->next_choice = choices_before(s, from, 0);
    copy_choices(s, &s->made, &s->draft, 0, s->next_choice);
    bool fits;
    for (s->now = from;; before = &drafted(s, s->now++)->after) {
        fits = replay_step(s, before);
        s->next_choice = choices_before(s, s->now + 1, s->next_choice);
        if (!fits || s->now + 1 == s->records.count) break;
    }
    copy_choices(s, &s->made, &s->draft, s->next_choice, s->draft.count);
    exchange(&s->made, &s->draft);
    s->effort += s->draft.count / 32;
    return fits;
}

APART void adopt_draft(Searcher *s) {
    for (num index = s->drafted_from; index < s->records.count; index++)
        record_at(s, index)->side ^= 1;
    exchange(&s->choices, &s->draft);
    for (num at = 0; at < s->choices.count; at++) ((Choice *)s->choices.at)[at].mode = KEPT;
}
