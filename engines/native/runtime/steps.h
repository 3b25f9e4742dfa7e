/* Whole steps, and the moves that a strategy allows. */

enum { FINISHED, UNFINISHED, FAULT, STUCK, TOO_MANY_MOVES };

/* There is always room for the moves of a table. */
INLINE bool prepare(Play *p, Job *job) {
    p->job = job;
    return enlarge(job, &p->moves, 8 * sizeof(Bits), sizeof(Move));
}

/* Puts the legal moves in `p->moves`, and gives their number. */
INLINE num list_moves(Play *p, cell *c) { return survey_moves(p, c, false, 0, 0); }

/* The move that a number from `stream` would pick from that list. `p->moves` is spoiled. */
INLINE bool pick_move(Play *p, cell *c, Stream *stream, Move *picked) {
    return survey_moves(p, c, true, stream, picked) && !p->fault;
}

/* What follows the statements of every step. */
INLINE void conclude(Play *p, cell *c) {
    if (c[0] == OVER && !p->fault) {
        rank(p, c);
        for (num seat = 0; seat < PLAYERS; seat++)
            tell(p, RANKING, EVERYONE, VALUES, p->keys[seat], STANDING);
    }
    if (!p->fault) judge(p, c);
}

/* Equal for allies alone. A seat on no side has its own number. */
INLINE num side_number(num seat, num side) { return side == NONE ? seat : PLAYERS + side; }

/* These follow `rank`, and do as standings.py does. */
INLINE num side_at_end(const Play *p, num seat) {
    return HAS_SIDES ? p->keys[seat][KEYS - 1 + HAS_SIDES] : NONE;
}

INLINE bool all_lose(const Play *p) {
    return HAS_LOSS && p->keys[0][STANDING - 1];
}

INLINE Seats allies(const Play *p, num seat) {
    Seats found = (Seats)1 << seat;
    for (num other = 0; side_at_end(p, seat) != NONE && other < PLAYERS; other++)
        found |= (Seats)(side_at_end(p, other) == side_at_end(p, seat)) << other;
    return found;
}

/* Of some seats. Higher is better. */
INLINE num best_score(const Play *p, Seats seats) {
    num best = INT64_MIN;
    for (num seat = 0; seat < PLAYERS; seat++)
        if (seats >> seat & 1) best = most(best, SIGN[0] * p->keys[seat][0]);
    return best;
}

INLINE Seats best_ranked(const Play *p) {
    num named = HAS_WINNER ? p->keys[0][STANDING - 1 - HAS_LOSS] : NONE;
    if (named != NONE) return (Seats)1 << named;
    Seats best = 1;
    num leader = 0;
    UNROLL(4)
    for (num seat = 1; seat < PLAYERS; seat++) {
        int order = 0;
        UNROLL(4)
        for (num key = KEYS - 1; key >= 0; key--) {
            num own = p->keys[seat][key], rival = p->keys[leader][key];
            int here = (int)SIGN[key] * ((own > rival) - (own < rival));
            order = here + (here ? 0 : order);
        }
        best = (best & -(Seats)(order <= 0)) | (Seats)(order >= 0) << seat;
        leader = order > 0 ? seat : leader;
    }
    return best;
}

INLINE Seats winners(const Play *p) {
    Seats best = best_ranked(p), won = best;
    for (num seat = 0; HAS_SIDES && seat < PLAYERS; seat++)
        if (best >> seat & 1) won |= allies(p, seat);
    return all_lose(p) ? 0 : won;
}

/* The part of the win that goes to each of the sides of these winners. */
INLINE double part_of_win(const Play *p, Seats won) {
    num sides = 0;
    for (num seat = 0; !WINS_TOGETHER && seat < PLAYERS; seat++)
        if (won >> seat & 1) {
            sides++;
            won &= ~allies(p, seat);
        }
    return 1.0 / (double)(sides ? sides : 1);
}

/* Keeps the listed moves that the strategy allows, unless there are none. Gives their number. */
APART num apply_strategy(Play *p, cell *c, num strategy, num count) {
    Move *moves = p->moves.at;
    num kept = 0, best = 1;
    p->strategy_faulted = false;
    for (num each = 0; each < count; each++) {
        num own = priority(p, c, strategy, &moves[each]);
        p->strategy_faulted |= p->fault;
        if (!holds(p, own >= best)) continue;
        if (own > best) kept = 0;
        best = own;
        moves[kept++] = moves[each];
    }
    p->strayed = !kept || (best == UNLISTED && kept > 1);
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
