/* As best.py. Its memory is the key of the play so far.

   Its parameters are the number of rows and of live flags, the three columns, and those flags. */

APART uint64_t best_move_key(const Move *move) {
    uint64_t key = absorb(0, (uint64_t)move->action);
    for (num slot = 0; slot < ACTION[move->action].arity; slot++)
        key = absorb(key, (uint64_t)move->arguments[slot]);
    return key;
}

APART void best_begin(void *self, Run *run UNUSED, num seat UNUSED) { *(uint64_t *)self = 0; }

APART void best_observe(void *self, const Run *run, num actor UNUSED, const Move *move) {
    uint64_t *history = self;
    *history = absorb(*history, run->outcomes ^ (move ? best_move_key(move) >> 1 : 0));
}

/* Among the rows from `first` on that have this key. */
APART num best_weight(const num *table, num first, uint64_t key, const Move *move) {
    num rows = table[0];
    const uint64_t *keys = (const uint64_t *)table + 2, own = best_move_key(move);
    for (num row = first; row < rows && keys[row] == key; row++)
        if (keys[rows + row] == own) return (num)keys[2 * rows + row];
    return 0;
}

APART num best_choose(void *self, Run *run, num seat, const Move *moves, num count) {
    const num *table = run->job->seats[seat].parameters;
    const cell *c = run->state.cells;
    uint64_t key = table[1] ? 0 : *(uint64_t *)self;
    for (num at = 0; table[1] && at < CELLS; at++)
        if (table[2 + 3 * table[0] + c[0] * CELLS + at])
            key += absorb(absorb(0, (uint64_t)at), (uint64_t)c[at]);
    num first = 0, total = 0, chosen = 0;
    for (num stop = table[0]; first < stop;) {
        num middle = (first + stop) / 2;
        if ((uint64_t)table[2 + middle] < key) first = middle + 1;
        else stop = middle;
    }
    for (num each = 0; each < count; each++) total += best_weight(table, first, key, moves + each);
    num ticket = below(&run->streams[seat], total ? total : count);
    if (!total) return ticket;
    while ((ticket -= best_weight(table, first, key, moves + chosen)) >= 0) chosen++;
    return chosen;
}

static const Agent best_agent = {
    .size = sizeof(uint64_t), .begin = best_begin, .observe = best_observe, .choose = best_choose};
