/* Playing a stretch of games, as play/loop.py and simulation/reference_runner.py do. */

/* After every step, a halt included. `move` is null unless it was a move. */
APART void note_step(Run *run, num actor, const Move *move, bool goes_on) {
    if (goes_on && !(OBSERVES && run->is_scripted && !run->job->differs_at)) note_state(run);
    run->digest += (uint64_t)actor;
    if (FOLLOW && (run->job->writes_tape || run->job->differs_at)) digest_step(run);
    bool is_halt = actor != NONE && !move;
    for (num seat = 0; OBSERVES && !is_halt && seat < PLAYERS; seat++)
        if (run->agents[seat] && run->agents[seat]->observe)
            run->agents[seat]->observe(run->memories[seat], run, actor, move);
    run->told.count = 0;
    run->digest = run->outcomes = 0;
    run->steps++;
}

APART bool is_forbidden(Run *run, num strategy, const Move *move) {
    num own = priority(&run->play, run->state.cells, strategy, move);
    return !holds(&run->play, own > 0);
}

APART void note_temptations(Run *run, const Move *moves, num count) {
    for (num strategy = 0; strategy < run->job->habit_count; strategy++) {
        num forbidden = 0;
        for (num each = 0; each < count; each++) forbidden += is_forbidden(run, strategy, moves + each);
        Temptation *next = forbidden ? EXTEND(run->job, &run->temptations, 1, Temptation) : 0;
        if (next) *next = (Temptation){strategy, run->turn, (double)forbidden / (double)count, false};
    }
}

/* As `Habit` has its columns. */
APART void write_habits(Run *run, num moves) {
    const Temptation *first = run->temptations.at;
    for (num each = 0; each < run->temptations.count; each++) {
        Temptation met = first[each];
        num at = (run->row * run->job->habit_count + met.strategy) * 2 + (2 * met.turn >= moves);
        double *counts = run->job->habits + 4 * at;
        counts[met.share < 1]++;
        if (met.share == 1) continue;
        counts[2] += met.is_taken;
        counts[3] += met.share;
    }
}

/* The move that the script or the seat's agent picks, if any. */
APART const Move *choose_move(Run *run, num actor) {
    Job *job = run->job;
    Play *p = &run->play;
    num count = list_moves(p, run->state.cells);
    if (p->fault || !count) return 0;
    const Move *moves = p->moves.at;
    if (FOLLOW && p->hooks) digest_moves(run, actor, count);
    if (LISTENS && run->is_scripted) {
        num scripted = scripted_move(run, actor, count);
        return scripted == NONE ? 0 : moves + scripted;
    }
    const Seat *seat = &job->seats[actor];
    num noted = run->temptations.count;
    if (job->habit_count && actor == job->habit_seat) note_temptations(run, moves, count);
    if (seat->strategy != NONE) {
        count = apply_strategy(p, run->state.cells, seat->strategy, count);
        if (job->strays) {
            job->strays[run->row * PLAYERS + actor] += p->strayed;
            job->strategy_faults[run->row * PLAYERS + actor] += p->strategy_faulted;
        }
    }
    num chosen = run->agents[actor]->choose(run->memories[actor], run, actor, moves, count);
    for (; noted < run->temptations.count; noted++) {
        Temptation *met = (Temptation *)run->temptations.at + noted;
        met->is_taken = is_forbidden(run, met->strategy, moves + chosen);
    }
    run->turn++;
    if (LISTENS && job->writes_tape) tape_move(job, actor, moves + chosen);
    return moves + chosen;
}

/* Plays on from the step just made, to the end, to a limit, or for so many `steps`. */
INLINE num play_on(Run *run, num steps, num *moves_made) {
    Job *job = run->job;
    Play *p = &run->play;
    cell *c = run->state.cells;
    num moves = 0, automatic_run = 0, max_moves = steps < 0 ? job->max_moves : steps;
    num automatic_steps = 0, halt = UNFINISHED;
    for (num left = steps; !RARELY(p->fault) && c[0] != OVER; left--) {
        if (RARELY(*job->halted) || (OBSERVES && !left)) break;
        Move picked;
        const Move *move = 0;
        num actor = NONE;
        if (is_automatic(c)) {
            if (RARELY(automatic_run++ == MAX_AUTOMATIC_RUN)) break;
            run_automatic(p, c);
            automatic_steps++;
        } else {
            if (RARELY(moves == max_moves)) break;
            actor = actor_of(p, c);
            if (NOTES) move = choose_move(run, actor);
            else if (pick_move(p, c, &run->streams[actor], &picked)) move = &picked;
            if (RARELY(!move)) {
                halt = p->too_many_moves ? TOO_MANY_MOVES : STUCK;
                if (NOTES) note_step(run, actor, 0, false);
                break;
            }
            run_move(p, c, move);
            moves++;
            automatic_run = 0;
        }
        conclude(p, c);
        if (NOTES) note_step(run, actor, move, !p->fault);
    }
    *moves_made = moves;
    job->steps += 1 + moves + automatic_steps;
    return p->fault && halt != TOO_MANY_MOVES ? FAULT : c[0] == OVER ? FINISHED : halt;
}

INLINE void clear_records(Run *run) {
    Play *p = &run->play;
    for (num each = 0; each < METRICS; each++) p->tallies[each] = 0;
    for (num each = 0; WATCH && each < SITES; each++) p->sites[each] = false;
    for (num each = 0; WATCH && each < EDGES; each++)
        run->edges[each] = run->edge_faults[each] = false;
    for (num each = 0; AUDIT && each < CHECKS; each++) p->breached[each] = false;
    run->leader = NONE;
    if (NOTES) run->turn = run->temptations.count = 0;
}

INLINE void write_row(Run *run, num ending, num moves) {
    Job *job = run->job;
    Play *p = &run->play;
    num row = run->row;
    if (WATCH && job->moves) {
        watch_marks(p, run->state.cells, run->edges);
        for (num each = 0; each < SITES; each++) job->sites[row * SITES + each] = p->sites[each];
        for (num each = 0; each < EDGES; each++) {
            job->edges[row * EDGES + each] = run->edges[each];
            job->edge_faults[row * EDGES + each] = run->edge_faults[each];
        }
    }
    if (AUDIT && job->moves) {
        p->breached[FAULTS_CHECK] |= ending == FAULT;
        p->breached[STUCK_CHECK] = ending == STUCK;
        for (num each = 0; each < CHECKS; each++)
            job->breached[row * CHECKS + each] = p->breached[each];
    }
    if (NOTES && job->habits) write_habits(run, moves);
    write_results(job, row, p, run->state.cells, ending, moves);
}

APART void open_game(Run *run) {
    Job *job = run->job;
    if (FOLLOW && job->differs_at) seek_script(run);
    for (num seat = 0; seat < PLAYERS; seat++)
        if (run->agents[seat] && run->agents[seat]->begin)
            run->agents[seat]->begin(run->memories[seat], run, seat);
    if (OBSERVES && (job->opening_steps || job->opening_length)) {
        run->script = job->opening;
        run->script_end = job->opening + job->opening_length;
        run->is_scripted = true;
    }
}

INLINE void play_game(Run *run, uint64_t key) {
    Job *job = run->job;
    Play *p = &run->play;
    run->state = run->start;
    run->steps = 0;
    run->key = key;
    seed_game(p, run->streams, key);
    clear_records(run);
    if (NOTES) open_game(run);
    if (!job->starts_midway) {
        run_position(p, run->state.cells);
        conclude(p, run->state.cells);
    } else if (run->state.cells[0] == OVER) rank(p, run->state.cells);
    if (NOTES) note_step(run, NONE, 0, !p->fault);
    num moves, ending;
    for (num steps = OBSERVES && job->opening_steps ? job->opening_steps : NONE;; steps = NONE) {
        ending = play_on(run, steps, &moves);
        if (!OBSERVES || steps == NONE) break;
        /* The agents have now seen the opening, and the game proper begins. */
        run->is_scripted = false;
        clear_records(run);
        note_state(run);
    }
    for (num seat = 0; NOTES && seat < PLAYERS; seat++)
        if (run->agents[seat] && run->agents[seat]->end)
            run->agents[seat]->end(run->memories[seat], run, ending);
    if (FOLLOW && (job->writes_tape || job->differs_at)) close_tape(run, ending);
    if (!(FOLLOW && job->differs_at)) write_row(run, ending, moves);
}

EXPORT void play_games(Job *job);

void play_games(Job *job) {
    Vector memory = {0};
    if (*job->halted || !enlarge(job, &memory, 1, sizeof(Run))) return;
    Run *run = __builtin_memset(memory.at, 0, sizeof(Run));
    run->job = job;
    for (num at = 0; at < CELLS; at++) run->start.cells[at] = job->start[at];
    bool is_ready = prepare(&run->play, job);
    if (LISTENS && (OBSERVES || job->writes_tape || job->differs_at)) {
        run->play.hooks = &LOGGING_HOOKS;
        run->play.listener = run;
    }
    if (FOLLOW) fixed_sight(EVERYONE, &run->public_sight);
    for (num seat = 0; NOTES && !job->differs_at && seat < PLAYERS; seat++)
        seat_agent(run, seat, AGENTS[job->seats[seat].agent]);
    uint64_t seeded = absorb(0, job->seed);
    if (IN_LANES && is_ready) play_in_lanes(run, seeded);
    for (; !IN_LANES && is_ready && run->row < job->games && !*job->halted; run->row++)
        play_game(run, absorb(seeded, job->first + (uint64_t)run->row));
    for (num seat = 0; NOTES && seat < PLAYERS; seat++) unseat_agent(run, seat);
    job->release(run->play.moves.at);
    job->release(run->visited.at);
    job->release(run->told.at);
    job->release(run->temptations.at);
    job->release(run);
}
