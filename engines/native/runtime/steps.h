/* Whole steps, and the moves that a strategy allows. */

enum { FINISHED, UNFINISHED, FAULT, STUCK, TOO_MANY_MOVES };

INLINE bool prepare(Play *p, Job *job) {
    p->job = job;
    return enlarge(job, &p->moves, MOVES_ROOM + 1, sizeof(Move));
}

/* What follows the statements of every step. */
INLINE void conclude(Play *p, cell *c) {
    if (c[0] == OVER && !p->fault) {
        rank(p, c);
        for (num seat = 0; seat < PLAYERS; seat++)
            tell(p, RANKING, EVERYONE, VALUES, p->keys[seat], KEYS);
    }
    if (!p->fault) judge(p, c);
}

/* After `rank`. */
INLINE Seats winners(const Play *p) {
    Seats best = 1;
    num leader = 0;
    for (num seat = 1; seat < PLAYERS; seat++) {
        int order = 0;
        for (num key = KEYS - 1; key >= 0; key--) {
            num own = p->keys[seat][key], rival = p->keys[leader][key];
            int here = (own > rival) - (own < rival);
            order = here + (here ? 0 : order);
        }
        best = (best & -(Seats)(order <= 0)) | (Seats)(order >= 0) << seat;
        leader = order > 0 ? seat : leader;
    }
    return best;
}

INLINE num seats_in(Seats seats) {
    num count = 0;
    for (num seat = 0; seat < PLAYERS; seat++) count += seats >> seat & 1;
    return count;
}

/* Keeps the listed moves that the strategy allows, unless there are none. Gives their number. */
APART num apply_strategy(Play *p, cell *c, num strategy, num count) {
    Move *moves = p->moves.at;
    num kept = 0;
    p->strategy_faulted = false;
    for (num each = 0; each < count; each++) {
        bool is_allowed = allows(p, c, strategy, &moves[each]);
        p->strategy_faulted |= p->fault;
        if (holds(p, is_allowed)) moves[kept++] = moves[each];
    }
    p->strayed = !kept;
    return kept ? kept : count;
}

APART uint64_t absorb_move(uint64_t key, const Move *move, bool with_secrets) {
    const Action *action = &ACTION[move->action];
    key = absorb(key, move->action);
    for (num slot = 0; slot < action->arity; slot++)
        if (with_secrets || !action->slots[slot].is_secret)
            key = (key ^ (uint64_t)move->arguments[slot]) * GOLDEN + (key >> 40);
    return key;
}
