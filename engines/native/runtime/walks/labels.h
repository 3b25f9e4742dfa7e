/* Each distinct record of a step is kept once, and its number is a label. */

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

/* A record begins with the phase, the actor of a trace, the action or NONE, and the arguments. */
INLINE void begin_record(Walk *walk, Cursor *cursor, const Move *move) {
    num arity = move ? ACTION[move->action].arity : 0;
    cursor->record.count = cursor->events = cursor->undrawn = 0;
    num *entry = EXTEND(walk->job, &cursor->record, 3 + arity, num);
    if (!entry) return;
    entry[0] = cursor->source.cells[0];
    entry[1] = TRACES ? cursor->actor : 0;
    entry[2] = move ? move->action : NONE;
    for (num slot = 0; slot < arity; slot++) entry[3 + slot] = move->arguments[slot];
}
