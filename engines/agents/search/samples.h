/* Guessing at a whole opening, for a caller that wants the guess itself, as a tape. */

/* Each hidden choice is drawn anew about so many times, unless that takes REPAIR_EFFORT steps. */
#define MIXING 20

APART num tape_guessed_outcome(Play *p, const Odds *odds, num channel, Seats audience, num where) {
    num value = guess_outcome(p, odds, channel, audience, where);
    tape_outcome(p->job, odds, value);
    return value;
}

static const Hooks TAPING_HOOKS = {tape_guessed_outcome, compare_telling};

/* The script may end with a move that waits for chance. A guess need only make it legal. */
APART void note_begun_move(Searcher *s, const num *item) {
    Move move = {.action = (argument)item[2]};
    for (num at = 0; at < ACTION[move.action].arity; at++)
        move.arguments[at] = (argument)item[3 + at];
    Record *record = add_record(s, item[1], &move);
    if (!record) return;
    record->is_begun = true;
    fit_last_record(s);
}

/* After a step that no guess was found to fit, it gives up, and there is no tape. */
APART void observe_opening(void *self, const Run *run, num actor, const Move *move) {
    Searcher *s = self;
    Job *job = s->job;
    if (run->steps > job->opening_steps || job->failed_guesses) return;
    s->is_exact = true;
    Record *record = note_seen(s, run, actor, move);
    if (!record) return;
    if (run->play.fault) {
        /* The state that a fault leaves is not compared. */
        record->faults = true;
        record->seen = record->mask = (State){{0}};
    } else {
        State real = run->state;
        record->is_stuck = is_stuck(&s->play, real.cells);
        record->turn = hash_turn(s, real.cells);
    }
    fit_last_record(s);
    if (run->steps < job->opening_steps || job->failed_guesses) return;
    if (run->script != run->script_end) note_begun_move(s, run->script);
    if (job->failed_guesses || *job->halted) return;
    s->effort = 0;
    for (num left = MIXING * s->choices.count; left && s->effort < REPAIR_EFFORT; left--)
        resample(s);
    s->hooks = &TAPING_HOOKS;
    s->is_taping = true;
    begin_draft(s);
    replay(s, 0);
}

static const Agent guesser_agent = {
    sizeof(Searcher), create_searcher, reset_searcher, observe_opening, 0, destroy_searcher, 0};
