/* As weighted.py. Its memory is a weight for each action. */

APART void draw_weights(void *self, Run *run, num seat UNUSED) {
    num *weights = self;
    Stream shared = absorb(run->key, 1 + PLAYERS);
    for (num action = 0; action < ACTIONS; action++)
        weights[action] = (num)1 << 2 * below(&shared, WEIGHT_LEVELS);
}

APART num pick_by_weight(void *self, Run *run, num seat, const Move *moves, num count) {
    const num *weights = self;
    Stream *stream = &run->streams[seat];
    num total = 0, first = 0, stop = 0;
    for (num each = 0; each < count; each++)
        if (!each || moves[each].action != moves[each - 1].action)
            total += weights[moves[each].action];
    for (num ticket = below(stream, total); ticket >= 0; ticket -= weights[moves[first].action])
        for (first = stop; stop < count && moves[stop].action == moves[first].action;) stop++;
    return first + below(stream, stop - first);
}

static const Agent weighted_agent = {
    .size = ACTIONS * sizeof(num), .begin = draw_weights, .choose = pick_by_weight};
