/* Walking the graph of states, as properties/graphs/walkers/reference.py does. */

APART void mark(Walk *walk, num edge, num check) {
    append(walk->job, &walk->marks, walk->expanded);
    append(walk->job, &walk->marks, edge);
    append(walk->job, &walk->marks, check);
}

INLINE void take_step(Walk *walk, Cursor *cursor) {
    Play *p = &cursor->play;
    cell *c = cursor->state.cells;
    const Move *move = cursor->actor < 0 ? 0 : (Move *)p->moves.at + cursor->option;
    cursor->state = cursor->source;
    p->fault = false;
    begin_record(walk, cursor, move);
    if (move) run_move(p, c, move);
    else run_automatic(p, c);
    conclude(p, c);
    if (RARELY(walk->status || *walk->job->halted)) return;
    num edge = walk->edges++;
    walk->steps++;
    walk->labels[edge] = (int32_t)label_of(walk, cursor);
    if (RARELY(p->fault)) {
        walk->targets[edge] = NONE;
        if (AUDIT) p->breached[FAULTS_CHECK] = true;
        else mark(walk, edge, walk->faults_check);
    } else {
        uint64_t *packed = (uint64_t *)cursor->successors.at + cursor->waiting * walk->words;
        forget(walk, c);
        pack_changes(walk, cursor, packed);
        uint64_t hash = cursor->hashes[cursor->waiting] = hash_words(packed, walk->words);
        cursor->waiting_edges[cursor->waiting++] = edge;
        __builtin_prefetch(walk->table + home_of(walk, hash));
    }
    for (num check = 0; check < CHECKS; check++)
        if (RARELY(p->breached[check])) {
            p->breached[check] = false;
            mark(walk, edge, check);
        }
    turn_digits(cursor);
}

/* Lists the options of the next state. A halt is a step, but no edge. */
INLINE void open_state(Walk *walk, Cursor *cursor) {
    Play *p = &cursor->play;
    cell *c = cursor->source.cells;
    cursor->is_open = true;
    cursor->option = cursor->options = 0;
    walk->actors[walk->expanded] = NO_ACTOR;
    if (packed_cell(walk, walk->expanded, 0) == OVER) return;
    unpack(walk, walk->expanded, &cursor->source);
    if (is_automatic(c)) {
        walk->actors[walk->expanded] = (int8_t)(cursor->actor = AUTOMATIC_ACTOR);
        cursor->options = 1;
        return;
    }
    p->fault = false;
    cursor->actor = actor_of(p, c);
    walk->actors[walk->expanded] = (int8_t)(p->fault ? AUTOMATIC_ACTOR : cursor->actor);
    num count = list_moves(p, c);
    if (RARELY(p->too_many_moves)) walk->status = TOO_MANY_TO_LIST;
    else if (RARELY(p->fault || !count)) {
        mark(walk, NONE, p->fault ? walk->faults_check : walk->stuck_check);
        walk->steps++;
    } else cursor->options = walk->strategies ? prune(walk, cursor, count) : count;
}

EXPORT void begin_walk(Walk *walk), end_walk(Walk *walk), walk_on(Walk *walk);
EXPORT void fill_table(Walk *walk, const uint64_t *entries, num count);
EXPORT void answer(Walk *walk, num question, const num *arguments, const int32_t *numbers,
                   num count, num *values, bool *faults);

/* The first of the packed states is the root. */
void begin_walk(Walk *walk) {
    Vector memory = {0};
    if (!enlarge(walk->job, &memory, 1, sizeof(Cursor))) return;
    Cursor *cursor = walk->cursor = __builtin_memset(memory.at, 0, sizeof(Cursor));
    cursor->walk = walk;
    cursor->play.listener = cursor;
    prepare(&cursor->play, walk->job);
    enlarge(walk->job, &cursor->successors, WAITING * walk->words, sizeof(uint64_t));
    meet(walk, walk->packed, hash_words(walk->packed, walk->words), NONE);
}

void end_walk(Walk *walk) {
    Cursor *cursor = walk->cursor;
    if (!cursor) return;
    void *owned[] = {cursor->play.moves.at, cursor->digits.at,      cursor->record.at,
                     cursor->successors.at, cursor->label_table.at, walk->records.at,
                     walk->label_ends.at,   walk->marks.at,         cursor};
    for (size_t each = 0; each < sizeof(owned) / sizeof(*owned); each++)
        walk->job->release(owned[each]);
}

/* The arrays must have room for a state and an edge for each step up to `most_steps`. */
void walk_on(Walk *walk) {
    Cursor *cursor = walk->cursor;
    cursor->play.hooks = &WALKING_HOOKS;
    while (!walk->status && !*walk->job->halted && walk->steps < walk->most_steps) {
        if (cursor->waiting == WAITING || walk->states + cursor->waiting > walk->most_states) {
            meet_waiting(walk, cursor);
            if (walk->states > walk->most_states) break;
        }
        if (cursor->option < cursor->options) {
            take_step(walk, cursor);
            continue;
        }
        if (cursor->is_open) walk->starts[++walk->expanded] = (int32_t)walk->edges;
        cursor->is_open = false;
        if (walk->expanded == walk->states) meet_waiting(walk, cursor);
        if (walk->expanded == walk->states) walk->status = WALKED;
        else open_state(walk, cursor);
    }
    meet_waiting(walk, cursor);
    for (num site = 0; site < SITES; site++) walk->sites[site] = cursor->play.sites[site];
}

/* Puts the entries of the last table into a new and empty one. */
void fill_table(Walk *walk, const uint64_t *entries, num count) {
    for (num each = 0; each < count; each++) {
        if (!entries[each]) continue;
        uint64_t at = home_of(walk, entries[each]);
        while (walk->table[at]) at = after(walk, at);
        walk->table[at] = entries[each];
    }
}

void answer(Walk *walk, num question, const num *arguments, const int32_t *numbers, num count,
            num *values, bool *faults) {
    Cursor *cursor = walk->cursor;
    for (num each = 0; each < count; each++) {
        unpack(walk, numbers[each], &cursor->state);
        cursor->play.fault = false;
        num value = ask(&cursor->play, cursor->state.cells, question, arguments);
        values[each] = (faults[each] = cursor->play.fault) ? 0 : value;
    }
}
