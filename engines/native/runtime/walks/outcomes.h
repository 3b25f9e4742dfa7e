/* Taking a step again and again, under each sequence of chance outcomes. */

/* A handful takes its kinds in rising order, so enough must be left from each of them on. */
INLINE num first_possible(const Cursor *cursor, const Odds *odds, num index) {
    while (index < odds->count && !weight_at(odds, index)) index++;
    num left = 0;
    for (num each = index; left < cursor->undrawn && each < odds->count; each++)
        left += weight_at(odds, each);
    return index < odds->count && left >= cursor->undrawn ? index : NONE;
}

/* As properties/graphs/walkers/handfuls.py does. */
INLINE void count_orders(Cursor *cursor, num kind, num *weight, num *total) {
    *weight *= ++cursor->drawn * (kind == cursor->last_kind ? 1 : cursor->run + 1);
    *total *= cursor->run + 1;
    cursor->run = kind == cursor->last_kind ? cursor->run + 1 : 1;
    cursor->last_kind = kind;
    cursor->undrawn--;
}

/* In a record, a chance event is NONE, its value, its weight and the total. */
APART num take_outcome(Play *p, const Odds *odds, num channel UNUSED, Seats audience UNUSED,
                       num where UNUSED) {
    Cursor *cursor = p->listener;
    Walk *walk = cursor->walk;
    if (cursor->events == cursor->digits.count) {
        if (RARELY(cursor->events >= walk->most_events)) walk->status = TOO_MANY_EVENTS;
        Digit *added = walk->status ? 0 : EXTEND(walk->job, &cursor->digits, 1, Digit);
        if (!added) return fail(p, outcome(&p->chance, odds));
        added->index = first_possible(cursor, odds, cursor->undrawn ? cursor->last_kind : 0);
    }
    Digit *digit = (Digit *)cursor->digits.at + cursor->events++;
    digit->next = first_possible(cursor, odds, digit->index + 1);
    num value = value_at(odds, digit->index), *entry = EXTEND(walk->job, &cursor->record, 4, num);
    if (entry) {
        entry[0] = NONE;
        entry[1] = value;
        entry[2] = weight_at(odds, digit->index);
        entry[3] = odds->total;
        if (cursor->undrawn) count_orders(cursor, value, &entry[2], &entry[3]);
    }
    return value;
}

/* In a record, a telling is the number of items that follow, its audience and its values. */
APART void hear(Play *p, num channel, Seats audience, int shape UNUSED, const num *values,
                num count) {
    Cursor *cursor = p->listener;
    if (channel == NONE) {
        cursor->undrawn = most(0, values[0]);
        cursor->drawn = cursor->last_kind = cursor->run = 0;
    }
    num *entry = TRACES ? EXTEND(p->job, &cursor->record, 2 + count, num) : 0;
    if (!entry) return;
    entry[0] = 1 + count;
    entry[1] = audience;
    for (num each = 0; each < count; each++) entry[2 + each] = values[each];
}

static const Hooks WALKING_HOOKS = {take_outcome, hear};

/* Counts through the sequences of outcomes like an odometer, and then through the moves. */
INLINE void turn_digits(Cursor *cursor) {
    Digit *digits = cursor->digits.at;
    num count = cursor->digits.count;
    while (count && digits[count - 1].next == NONE) count--;
    if (count) digits[count - 1].index = digits[count - 1].next;
    else cursor->option++;
    cursor->digits.count = count;
}
