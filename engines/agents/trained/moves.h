/* The features of a move: its arguments, what they point at, and what it does.

   To see what it does, the seat plays it on its own view, as far as the first thing that it could
   not know. That is chance, or something shown. */

enum { AT_WAIT, AT_CHANCE, AT_PUBLIC_NEWS, AT_PRIVATE_NEWS, AT_LOSS, AT_TIE, AT_WIN, STOPS };
#define FORESEEN_STEPS 16
/* A turn at the table is often two decisions, such as a card and then its target. */
#define RECENT_TURNS 2

/* The fault ends the step, of which nothing more is read. */
APART void stop_trial(Trainee *t, num stop) {
    t->stop = stop;
    add_changes(t, &t->view, &t->trial, true);
    t->play.fault = true;
}

APART num stop_at_chance(Play *p, const Odds *odds, num channel UNUSED, Seats audience UNUSED,
                         num where UNUSED) {
    stop_trial(p->listener, AT_CHANCE);
    return outcome(&p->chance, odds);
}

APART void stop_at_news(Play *p, num channel, Seats audience, int shape UNUSED, const num *values,
                        num count) {
    Trainee *t = p->listener;
    if (channel == NARRATION) return;
    num slot = count == 1 ? slot_in_hand(t) : NONE;
    if (slot != NONE && t->view.state.cells[CLUED[slot].at] != NONE) {
        if (has_seen(t, &t->view.state, slot)) {
            if (*values) add_touch(t, slot);
            return;
        }
        add_belief(t, slot);
    }
    stop_trial(t, audience == EVERYONE ? AT_PUBLIC_NEWS : AT_PRIVATE_NEWS);
}

static const Hooks FORESEEING_HOOKS = {stop_at_chance, stop_at_news};

APART void foresee(Trainee *t, const Move *move) {
    Play *p = &t->play;
    cell *c = t->trial.state.cells;
    t->trial.state = t->view.state;
    t->stop = t->last_touch = NONE;
    t->clue_row = t->verbs[move->action].row + 1 + STOPS;
    p->hooks = &FORESEEING_HOOKS;
    p->fault = false;
    p->last_piece = 0;
    run_move(p, c, move);
    for (num left = FORESEEN_STEPS; left && !p->fault && c[0] != OVER && is_automatic(c); left--)
        run_automatic(p, c);
    if (t->stop != NONE) return;
    if (p->fault || c[0] != OVER) {
        stop_trial(t, AT_WAIT);
        return;
    }
    rank(p, c);
    Seats won = winners(p);
    stop_trial(t, !(won >> t->seat & 1) ? AT_LOSS : part_of_win(p, won) < 1 ? AT_TIE : AT_WIN);
}

INLINE void add_value(Trainee *t, num sort, num row, num low, num value) {
    add_input(
        t, row + (sort == A_NUMBER ? (num)ramps_below(value) - low : name_row(t, sort, value, low)),
        1);
}

INLINE void add_probe(Trainee *t, const Probe *probe, const Move *move, num value) {
    num at =
        probe->at + value * probe->stride + move->arguments[probe->second] * probe->second_stride;
    num row = probe->row, width = probe->width, found = 0;
    const cell *c = t->view.state.cells;
    switch (probe->sort) {
    case AN_ATTRIBUTE:
        if (ATTRIBUTE[at].thousandths)
            add_input(t, row + ATTRIBUTE[at].row, (float)ATTRIBUTE[at].thousandths * 0.001f);
        return;
    case GATED_ATTRIBUTE: {
        const Attribute *attribute = ATTRIBUTE + probe->low + move->arguments[probe->second];
        if (attribute->thousandths)
            add_input(t, row + attribute->row + 2 * (c[at] != 0),
                      (float)attribute->thousandths * 0.001f);
        return;
    }
    case TAKEN_COPIES:
        for (num kind = 0; kind < width; kind++) found += move->arguments[at + kind];
        add_input(t, row + least(move->arguments[at + value], COPIES), 1);
        add_input(t, row + COPIES + 1 + least(found - move->arguments[at + value], COPIES), 1);
        return;
    case EQUAL_CELLS:
        for (num each = 0; each < width; each++) found |= c[at + each] == value;
        if (found) add_input(t, row, 1);
        return;
    case KIND_COUNTS:
        for (num kind = 0; found < c[at - 1] && kind < width; found += c[at + kind++])
            if (c[at + kind]) add_input(t, row + kind, (float)least(c[at + kind], COPIES));
        return;
    case SEEN_KINDS:
        for (num slot = at; slot < at + width && c[slot] != NONE; slot++)
            if (c[slot + width] >> t->seat & 1) add_input(t, row + c[slot], 1);
        return;
    default:
        if (c[at] || probe->sort != A_NUMBER) add_value(t, probe->sort, row, probe->low, c[at]);
    }
}

#define EACH_OPERAND(operand, t, move)                                                             \
    for (const Operand *operand = OPERAND + t->verbs[move->action].first_operand,                  \
                       *end = operand + t->verbs[move->action].operands;                           \
         operand < end; operand++)

/* What follows from one argument alone, or from one kind in a handful. */
APART void add_argument(Trainee *t, const Operand *operand, const Move *move, num value,
                        float amount) {
    num start = t->inputs.count;
    add_value(t, operand->sort, operand->row, operand->low, value);
    if (within(value, 0, 63) && t->told >> value & 1)
        add_input(t, operand->told_row + (t->turn - t->told_turn > RECENT_TURNS), 1);
    for (num probe = operand->first_probe; probe < operand->first_joint_probe; probe++)
        add_probe(t, PROBE + probe, move, value);
    while (amount != 1 && start < t->inputs.count) input_at(t, start++)->amount *= amount;
}

/* Many moves share an argument, so its rows are summed once in a turn. */
INLINE const Layer *argument_sums(Trainee *t, const Operand *operand, const Move *move, num value) {
    num number = operand - OPERAND;
    __auto_type kept = t->arguments + ((uint64_t)value + 37 * (uint64_t)number) % KEPT_ARGUMENTS;
    if (kept->turn != t->turn || kept->operand != number || kept->value != value) {
        num start = t->inputs.count;
        add_argument(t, operand, move, value, 1);
        *kept = (KeptArgument){.turn = t->turn, .operand = number, .value = value};
        add_rows(&kept->sums, t->weights, input_at(t, start), input_at(t, t->inputs.count));
        t->work += 2 * INPUT_WORK * (t->inputs.count - start);
        t->inputs.count = start;
    }
    return &kept->sums;
}

/* The inputs that `add_move` sums, but does not keep. */
APART void add_arguments(Trainee *t, const Move *move) {
    EACH_OPERAND(operand, t, move) {
        const argument *value = move->arguments + operand->slot;
        if (operand->sort != A_HANDFUL) add_argument(t, operand, move, *value, 1);
        for (num kind = 0; operand->sort == A_HANDFUL && kind < operand->kinds; kind++)
            if (value[kind]) add_argument(t, operand, move, kind, ramps_below(value[kind]));
    }
}

INLINE void add_handful(Trainee *t, const Operand *operand, const Move *move, Layer *sums) {
    const argument *counts = move->arguments + operand->slot;
    num size = 0;
    for (num kind = 0; kind < operand->kinds; size += counts[kind++])
        if (counts[kind])
            add_layer(sums, argument_sums(t, operand, move, kind), ramps_below(counts[kind]));
    add_value(t, A_NUMBER, operand->row + least(operand->kinds, MOST_NAMES), 0, size);
}

/* Adds a move's features to `sums`. */
INLINE void add_move(Trainee *t, const Move *move, Layer *sums) {
    num start = t->inputs.count, row = t->verbs[move->action].row;
    EACH_OPERAND(operand, t, move) {
        num value = move->arguments[operand->slot];
        if (operand->sort == A_HANDFUL) add_handful(t, operand, move, sums);
        else add_layer(sums, argument_sums(t, operand, move, value), 1);
        for (num probe = operand->first_joint_probe; probe < operand->end_of_probes; probe++)
            add_probe(t, PROBE + probe, move, value);
    }
    foresee(t, move);
    add_input(t, row, 1);
    if (t->last_touch != NONE) add_input(t, t->clue_row + LAST_TOUCHED + t->last_touch, 1);
    if (t->stop != AT_WAIT) add_input(t, row + 1 + t->stop, 1);
    add_rows(sums, t->weights, input_at(t, start), input_at(t, t->inputs.count));
}
