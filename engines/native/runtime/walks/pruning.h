/* The moves that a walk leaves out, as properties/graphs/walkers/pruning.py does. */

APART num refuse_chance(Play *p, const Odds *odds, num channel UNUSED, Seats audience UNUSED,
                        num where UNUSED) {
    return fail(p, outcome(&p->chance, odds));
}

APART void hear_nothing(Play *p UNUSED, num channel UNUSED, Seats audience UNUSED, int shape UNUSED,
                        const num *values UNUSED, num count UNUSED) {}

static const Hooks TRYING_HOOKS = {refuse_chance, hear_nothing};

/* Keeps some of the listed moves, and gives their number. */
APART num prune(Walk *walk, Cursor *cursor, num count) {
    Play *p = &cursor->play;
    num seat = cursor->actor, kept = 0;
    if (walk->strategies[seat] != NONE)
        count = apply_strategy(p, cursor->source.cells, walk->strategies[seat], count);
    const Hooks *hooks = p->hooks;
    Move *moves = p->moves.at;
    cell *c = cursor->state.cells;
    p->hooks = &TRYING_HOOKS;
    for (num each = 0; walk->winning >> seat & 1 && each < count; each++) {
        cursor->state = cursor->source;
        p->fault = false;
        run_move(p, c, &moves[each]);
        conclude(p, c);
        Seats won = c[0] == OVER && !p->fault ? winners(p) : 0;
        if (won >> seat & 1 && part_of_win(p, won) == 1) moves[kept++] = moves[each];
    }
    p->hooks = hooks;
    return kept ? kept : count;
}
