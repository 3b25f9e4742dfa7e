/* A tape is a play's moves and outcomes in order, as engines/native/tapes.py reads and writes it.

   To follow a play under another reading, one library writes the tape and a digest of each step,
   and the other takes its moves and outcomes from that tape and compares its own digests. */

enum { MOVE_ITEM, OUTCOME_ITEM };

/* Where one game's tape and digests stop, and who won it, or NONE if it did not finish. */
typedef struct {
    num tape_end, digests_end, winners;
} TapeEnd;

APART void tape_move(Job *job, num actor, const Move *move) {
    append(job, &job->tape, MOVE_ITEM);
    append(job, &job->tape, actor);
    append(job, &job->tape, move->action);
    for (num slot = 0; slot < ACTION[move->action].arity; slot++)
        append(job, &job->tape, move->arguments[slot]);
}

APART void tape_outcome(Job *job, const Odds *odds, num value) {
    append(job, &job->tape, OUTCOME_ITEM);
    append(job, &job->tape, odds->family);
    append(job, &job->tape, value);
}

/* The index of the script's next move among those listed, or NONE if the play parts from it. */
APART num scripted_move(Run *run, num actor, num count) {
    const num *item = run->script;
    if (item == run->script_end || item[0] != MOVE_ITEM || item[1] != actor) return NONE;
    num arity = ACTION[item[2]].arity;
    for (num each = 0; each < count; each++) {
        const Move *move = (Move *)run->play.moves.at + each;
        if (move->action != item[2]) continue;
        num slot = 0;
        while (slot < arity && move->arguments[slot] == item[3 + slot]) slot++;
        if (slot < arity) continue;
        run->script += 3 + arity;
        return each;
    }
    return NONE;
}

APART num scripted_outcome(Run *run, const Odds *odds) {
    const num *item = run->script;
    if (item == run->script_end || item[0] != OUTCOME_ITEM || item[1] != odds->family ||
        !weight_of(odds, item[2]))
        return fail(&run->play, outcome(&run->play.chance, odds));
    run->script += 3;
    return item[2];
}

/* Odds are the same if the same values can come up, in the same proportions. */
APART uint64_t absorb_odds(uint64_t key, const Odds *odds) {
    key = absorb(key, (uint64_t)odds->family);
    if (!odds->values && !odds->weights && !odds->counts && odds->count > WIDEST_LISTED_ROLL)
        return absorb(absorb(key, (uint64_t)odds->low), (uint64_t)odds->count);
    num divisor = 0;
    for (num each = 0; each < odds->count && divisor != 1; each++)
        for (num other = weight_at(odds, each), rest; other; divisor = other, other = rest)
            rest = divisor % other;
    for (num each = 0; each < odds->count; each++) {
        num weight = weight_at(odds, each);
        if (weight) key += hash_word(divisor > 1 ? weight / divisor : weight, value_at(odds, each));
    }
    return mix(key);
}

APART void log_telling(Play *p, num channel, Seats audience, int shape UNUSED, const num *values,
                       num count) {
    Run *run = p->listener;
    num *entry = audience ? EXTEND(run->job, &run->told, 3 + count, num) : 0;
    if (!entry) return;
    entry[0] = channel;
    entry[1] = audience;
    entry[2] = count;
    for (num each = 0; each < count; each++) entry[3 + each] = values[each];
}

APART num log_chance(Play *p, const Odds *odds, num channel, Seats audience, num where UNUSED) {
    Run *run = p->listener;
    Job *job = run->job;
    if (FOLLOW) run->digest = absorb_odds(run->digest, odds);
    num value = run->is_scripted ? scripted_outcome(run, odds) : outcome(&p->chance, odds);
    run->outcomes = absorb(run->outcomes, (uint64_t)value);
    if (job->writes_tape) tape_outcome(job, odds, value);
    log_telling(p, channel, audience, VALUES, &value, 1);
    return value;
}

static const Hooks LOGGING_HOOKS UNUSED = {log_chance, log_telling};

APART void digest_moves(Run *run, num actor, num count) {
    uint64_t sum = (uint64_t)actor;
    for (num each = 0; each < count; each++)
        sum += hash_word(absorb_move(0, (Move *)run->play.moves.at + each, true), 0);
    run->digest = absorb(run->digest, sum);
}

/* The state that a fault leaves is not compared. */
APART void digest_step(Run *run) {
    Job *job = run->job;
    if (job->differs_at && job->differs_at[run->row] != NONE) return;
    uint64_t digest = run->digest;
    const num *told = run->told.at;
    for (num at = 0; at < run->told.count; at += 3 + told[at + 2])
        for (num each = 0; told[at] < NARRATION && each < 3 + told[at + 2]; each++)
            digest = absorb(digest, (uint64_t)told[at + each]);
    if (!run->play.fault)
        digest = absorb(digest, hash_view(&run->state, EVERYONE, &run->public_sight));
    if (!job->differs_at) {
        append(job, &job->digests, (num)digest);
        return;
    }
    const TapeEnd *end = (TapeEnd *)job->tape_ends.at + run->row;
    num at = (run->row ? end[-1].digests_end : 0) + run->steps;
    if (at < end->digests_end && ((num *)job->digests.at)[at] != (num)digest)
        job->differs_at[run->row] = run->steps;
}

APART void seek_script(Run *run) {
    const TapeEnd *end = (TapeEnd *)run->job->tape_ends.at + run->row;
    const num *tape = run->job->tape.at;
    run->script = tape + (run->row ? end[-1].tape_end : 0);
    run->script_end = tape + end->tape_end;
    run->is_scripted = true;
}

APART void close_tape(Run *run, num ending) {
    Job *job = run->job;
    num won = ending == FINISHED ? (num)winners(&run->play) : NONE;
    if (job->differs_at) {
        const TapeEnd *end = (TapeEnd *)job->tape_ends.at + run->row;
        bool followed = won != NONE && end->winners != NONE && run->script == run->script_end;
        job->followed[run->row] = followed;
        job->winner_changed[run->row] = followed && won != end->winners;
        return;
    }
    TapeEnd *end = EXTEND(job, &job->tape_ends, 1, TapeEnd);
    if (end) *end = (TapeEnd){job->tape.count, job->digests.count, won};
}
