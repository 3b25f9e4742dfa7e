/* Walking the graph of states, as properties/graphs/walkers/reference.py does. */

enum { WALKING, WALKED, TOO_MANY_EVENTS, TOO_MANY_TO_LIST, OUT_OF_RANGE };
enum { AUTOMATIC_ACTOR = -1, NO_ACTOR = -2 };
/* So many successors wait to be looked up, while their places in the table are fetched. */
#define WAITING 32
#define CELLS_A_WORD ((num)(sizeof(Word) / sizeof(cell)))

/* Where a cell lies in a packed state, as its height above `low`. */
typedef struct {
    num word, shift, mask, low;
} Field;

/* The outcome that a chance event takes this time, and the next one that it can, or NONE. */
typedef struct {
    num index, next;
} Digit;

/* Where the walk stands among the steps out of the state that it is expanding. */
typedef struct {
    State source, state;
    Play play;
    Walk *walk;
    bool is_open;
    num actor, option, options, events, waiting;
    uint64_t hashes[WAITING];
    num waiting_edges[WAITING];
    Vector digits, record, successors, label_table;
} Cursor;

INLINE uint64_t hash_words(const uint64_t *words, num count) {
    uint64_t hash = 0;
    for (num each = 0; each < count; each++) hash += hash_word(words[each], each);
    return mix(hash);
}

INLINE bool are_same(const uint64_t *ours, const uint64_t *theirs, num count) {
    uint64_t differences = 0;
    for (num each = 0; each < count; each++) differences |= ours[each] ^ theirs[each];
    return !differences;
}

INLINE num packed_cell(const Walk *walk, num number, num at) {
    const Field *field = (const Field *)walk->fields + at;
    uint64_t word = walk->packed[number * walk->words + field->word];
    return field->low + (num)(word >> field->shift & (uint64_t)field->mask);
}

INLINE void unpack(const Walk *walk, num number, State *state) {
    for (num at = 0; at < CELLS; at++) state->cells[at] = (cell)packed_cell(walk, number, at);
}

/* From the packed source, since a step changes few cells. */
INLINE void pack_changes(Walk *walk, const Cursor *cursor, uint64_t *restrict packed) {
    const uint64_t *source = walk->packed + walk->expanded * walk->words;
    for (num each = 0; each < walk->words; each++) packed[each] = source[each];
    for (num word = 0; word < WORDS; word++) {
        if (((const Word *)&cursor->source)[word] == ((const Word *)&cursor->state)[word]) continue;
        for (num at = word * CELLS_A_WORD; at < least(CELLS, (word + 1) * CELLS_A_WORD); at++) {
            const Field *field = (const Field *)walk->fields + at;
            uint64_t was = (uint64_t)(cursor->source.cells[at] - field->low);
            uint64_t now = (uint64_t)(cursor->state.cells[at] - field->low);
            if (RARELY(now > (uint64_t)field->mask)) walk->status = OUT_OF_RANGE;
            packed[field->word] ^= (was ^ now) << field->shift;
        }
    }
}

/* An entry of the table is the top half of a state's hash, and then its number plus one. */
INLINE uint64_t home_of(const Walk *walk, uint64_t hash) { return hash >> (64 - walk->table_bits); }

INLINE uint64_t after(const Walk *walk, uint64_t at) {
    return (at + 1) & ((1ull << walk->table_bits) - 1);
}

/* The number of the state, which is added if it is new. The hash only spares comparisons. */
INLINE num meet(Walk *walk, const uint64_t *packed, uint64_t hash, num edge) {
    num words = walk->words;
    uint64_t at = home_of(walk, hash);
    for (; walk->table[at]; at = after(walk, at)) {
        if ((walk->table[at] ^ hash) >> 32) continue;
        num number = (num)(uint32_t)walk->table[at] - 1;
        if (are_same(packed, walk->packed + number * words, words)) return number;
    }
    num number = walk->states++;
    walk->table[at] = hash >> 32 << 32 | (uint64_t)(number + 1);
    for (num each = 0; each < words; each++) walk->packed[number * words + each] = packed[each];
    walk->arrivals[number] = (int32_t)edge;
    return number;
}

APART void meet_waiting(Walk *walk, Cursor *cursor) {
    for (num each = 0; each < cursor->waiting; each++) {
        uint64_t hash = cursor->hashes[each], entry = walk->table[home_of(walk, hash)];
        if (entry && !((entry ^ hash) >> 32))
            __builtin_prefetch(walk->packed + ((num)(uint32_t)entry - 1) * walk->words);
    }
    for (num each = 0; each < cursor->waiting; each++) {
        const uint64_t *packed = (uint64_t *)cursor->successors.at + each * walk->words;
        num edge = cursor->waiting_edges[each];
        walk->targets[edge] = (int32_t)meet(walk, packed, cursor->hashes[each], edge);
    }
    cursor->waiting = 0;
}

INLINE uint64_t hash_label(const Walk *walk, num label) {
    const num *ends = walk->label_ends.at;
    num start = label ? ends[label - 1] : 0;
    return hash_words((uint64_t *)walk->records.at + start, ends[label] - start);
}

APART bool enlarge_label_table(Walk *walk, Cursor *cursor) {
    Vector *table = &cursor->label_table;
    if (!enlarge(walk->job, table, most(256, 2 * table->room), sizeof(int32_t))) return false;
    int32_t *entries = __builtin_memset(table->at, NONE, (size_t)table->room * sizeof(int32_t));
    for (num label = 0; label < walk->label_ends.count; label++) {
        uint64_t wrap = (uint64_t)table->room - 1, at = hash_label(walk, label) & wrap;
        while (entries[at] != NONE) at = (at + 1) & wrap;
        entries[at] = (int32_t)label;
    }
    return true;
}

/* The number that all steps with this one's record share. */
INLINE num label_of(Walk *walk, Cursor *cursor) {
    Vector *table = &cursor->label_table;
    if (RARELY(2 * walk->label_ends.count >= table->room) && !enlarge_label_table(walk, cursor))
        return NONE;
    const uint64_t *record = cursor->record.at;
    const num *ends = walk->label_ends.at;
    int32_t *entries = table->at;
    num length = cursor->record.count;
    uint64_t wrap = (uint64_t)table->room - 1, at = hash_words(record, length) & wrap;
    for (; entries[at] != NONE; at = (at + 1) & wrap) {
        num label = entries[at], start = label ? ends[label - 1] : 0;
        const uint64_t *known = (uint64_t *)walk->records.at + start;
        if (ends[label] - start == length && are_same(record, known, length)) return label;
    }
    uint64_t *kept = EXTEND(walk->job, &walk->records, length, uint64_t);
    for (num each = 0; kept && each < length; each++) kept[each] = record[each];
    append(walk->job, &walk->label_ends, walk->records.count);
    return entries[at] = (int32_t)(walk->label_ends.count - 1);
}

INLINE num first_possible(const Odds *odds, num index) {
    while (index < odds->count && !weight_at(odds, index)) index++;
    return index < odds->count ? index : NONE;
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
        added->index = first_possible(odds, 0);
    }
    Digit *digit = (Digit *)cursor->digits.at + cursor->events++;
    digit->next = first_possible(odds, digit->index + 1);
    num value = value_at(odds, digit->index), *entry = EXTEND(walk->job, &cursor->record, 4, num);
    if (entry) {
        entry[0] = NONE;
        entry[1] = value;
        entry[2] = weight_at(odds, digit->index);
        entry[3] = odds->total;
    }
    return value;
}

/* In a record, a telling is the number of items that follow, its audience and its values. */
APART void record_telling(Play *p, num channel UNUSED, Seats audience, int shape UNUSED,
                          const num *values, num count) {
    Cursor *cursor = p->listener;
    num *entry = TRACES ? EXTEND(p->job, &cursor->record, 2 + count, num) : 0;
    if (!entry) return;
    entry[0] = 1 + count;
    entry[1] = audience;
    for (num each = 0; each < count; each++) entry[2 + each] = values[each];
}

static const Hooks WALKING_HOOKS = {take_outcome, record_telling};

APART void mark(Walk *walk, num edge, num check) {
    append(walk->job, &walk->marks, walk->expanded);
    append(walk->job, &walk->marks, edge);
    append(walk->job, &walk->marks, check);
}

/* A record begins with the phase, the actor of a trace, the action or NONE, and the arguments. */
INLINE void begin_record(Walk *walk, Cursor *cursor, const Move *move) {
    num arity = move ? ACTION[move->action].arity : 0;
    cursor->record.count = cursor->events = 0;
    num *entry = EXTEND(walk->job, &cursor->record, 3 + arity, num);
    if (!entry) return;
    entry[0] = cursor->source.cells[0];
    entry[1] = TRACES ? cursor->actor : 0;
    entry[2] = move ? move->action : NONE;
    for (num slot = 0; slot < arity; slot++) entry[3 + slot] = move->arguments[slot];
}

/* Counts through the sequences of outcomes like an odometer, and then through the moves. */
INLINE void turn_digits(Cursor *cursor) {
    Digit *digits = cursor->digits.at;
    num count = cursor->digits.count;
    while (count && digits[count - 1].next == NONE) count--;
    if (count) digits[count - 1].index = digits[count - 1].next;
    else cursor->option++;
    cursor->digits.count = count;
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
    } else cursor->options = count;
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
    (void)AGENTS;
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
