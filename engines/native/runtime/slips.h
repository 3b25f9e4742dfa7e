/* Hunting among slips, of which a cell of the state says which is made. See slips.py.

   Games are played with no slip. Each step is made again under each slip that it may have met.
   Until a step differs, that game is the slip's too, and from there it is played on. */

typedef struct {
    State state;
    Stream chance, streams[PLAYERS];
} Moment;

APART void keep_moment(const Run *run, Moment *moment) {
    moment->state = run->state;
    moment->chance = run->play.chance;
    EACH_SEAT(seat) moment->streams[seat] = run->streams[seat];
}

APART void return_to(Run *run, const Moment *moment) {
    run->state = moment->state;
    run->play.chance = moment->chance;
    EACH_SEAT(seat) run->streams[seat] = moment->streams[seat];
}

/* Makes one step, and gives whether play can go on. */
APART bool advance(Run *run) {
    Play *p = &run->play;
    cell *c = run->state.cells;
    p->fault = p->too_many_moves = false;
    run->digest = 0;
    run->told.count = 0;
    for (num each = 0; each < CHECKS; each++) p->breached[each] = false;
    if (is_automatic(c)) run_automatic(p, c);
    else {
        const Move *move = choose_move(run, actor_of(p, c));
        if (!move) {
            p->breached[p->fault ? FAULTS_CHECK : STUCK_CHECK] = !p->too_many_moves;
            return false;
        }
        run_move(p, c, move);
    }
    conclude(p, c);
    p->breached[FAULTS_CHECK] |= p->fault;
    return !p->fault && c[0] != OVER;
}

/* Of the step just made. A later key of the ranking counts only if it changes who wins. */
APART uint64_t whole_digest(Run *run, num switch_cell) {
    Play *p = &run->play;
    uint64_t digest = absorb(run->digest, p->fault), sum = 0;
    if (p->fault) return digest;
    const num *told = run->told.at;
    for (num at = 0; at < run->told.count; at += 3 + told[at + 2])
        for (num each = 0; told[at] < RANKING && each < 3 + told[at + 2]; each++)
            digest = absorb(digest, (uint64_t)told[at + each]);
    if (run->state.cells[0] == OVER) {
        digest = absorb(digest, winners(p));
        EACH_SEAT(seat) digest = absorb(digest, (uint64_t)p->keys[seat][0]);
    }
    cell slip = run->state.cells[switch_cell];
    run->state.cells[switch_cell] = 0;
    for (num each = 0; each < WORDS; each++) sum += hash_word(((Word *)&run->state)[each], each);
    run->state.cells[switch_cell] = slip;
    return absorb(digest, sum);
}

/* Keeps the earliest step at which each check is breached. Gives whether a decisive one is. */
APART bool note_breaches(Slips *hunt, const Run *run, num slip, num game, num step) {
    bool is_decided = false;
    for (num check = 0; check < CHECKS; check++) {
        if (!run->play.breached[check]) continue;
        int32_t *kept = hunt->breaches + 2 * (slip * CHECKS + check);
        if (kept[1] == NONE || step < kept[1]) {
            kept[0] = (int32_t)game;
            kept[1] = (int32_t)step;
        }
        is_decided |= hunt->decisive[check];
    }
    hunt->breaches_met[slip] += is_decided;
    return is_decided;
}

APART void play_onward(Slips *hunt, Run *run, num slip, num game, num step) {
    const Hooks *hooks = run->play.hooks;
    run->play.hooks = 0;
    run->row++;
    bool goes_on = true;
    for (run->steps = 0; goes_on && ++step < hunt->longest_play; run->steps++) {
        goes_on = advance(run);
        hunt->steps_onward[slip]++;
        if (goes_on) run->play.breached[hunt->loops_check] = has_come_before(run);
        goes_on &= !note_breaches(hunt, run, slip, game, step);
    }
    run->play.hooks = hooks;
}

/* The first half of the list keeps the earliest partings, in order, and the rest the first met. */
APART void note_parting(Slips *hunt, num slip, num game, num step) {
    num half = hunt->partings_kept / 2, met = hunt->parted[slip]++;
    int32_t *kept = hunt->partings + 2 * slip * hunt->partings_kept;
    int32_t own[2] = {(int32_t)game, (int32_t)step};
    if (met < half) __builtin_memcpy(kept + 2 * (half + met), own, sizeof own);
    for (num at = 0; at < half && own[1] != NONE; at++)
        if (kept[2 * at + 1] == NONE || own[1] < kept[2 * at + 1]) {
            int32_t later[2] = {kept[2 * at], kept[2 * at + 1]};
            __builtin_memcpy(kept + 2 * at, own, sizeof own);
            __builtin_memcpy(own, later, sizeof own);
        }
}

INLINE bool is_sought(const Slips *hunt, num slip) {
    return hunt->breaches_met[slip] < hunt->breaches_wanted && hunt->tries[slip] < hunt->most_tries;
}

APART void try_slip(Slips *hunt, Run *run, const Moment *before, uint64_t digest, num slip, num game,
                    num step) {
    return_to(run, before);
    run->state.cells[hunt->switch_cell] = (cell)slip;
    bool goes_on = advance(run);
    hunt->tries[slip]++;
    bool is_decided = note_breaches(hunt, run, slip, game, step);
    if (!is_decided && whole_digest(run, hunt->switch_cell) == digest) return;
    hunt->latest_parting[slip] = game;
    note_parting(hunt, slip, game, step);
    if (goes_on && !is_decided && hunt->steps_onward[slip] < hunt->most_steps_onward)
        play_onward(hunt, run, slip, game, step);
}

/* Gives the number of its steps. */
APART num play_with_slips(Slips *hunt, Run *run, num game, num *met) {
    Moment before, after;
    bool goes_on = true;
    num step = 0;
    while (goes_on && ++step < hunt->longest_play) {
        keep_moment(run, &before);
        __builtin_memset(run->play.sites, 0, sizeof run->play.sites);
        goes_on = advance(run);
        num count = 0, stamp = game * hunt->longest_play + step;
        bool is_over = run->state.cells[0] == OVER;
        for (num place = 0; place <= SITES + OVER; place++) {
            num phase = place - SITES;
            if (phase < 0 ? !run->play.sites[place]
                          : phase != before.state.cells[0] && !(phase == OVER && is_over))
                continue;
            for (num at = hunt->place_starts[place]; at < hunt->place_starts[place + 1]; at++) {
                num slip = hunt->place_slips[at];
                if (hunt->latest_try[slip] == stamp || hunt->latest_parting[slip] == game ||
                    !is_sought(hunt, slip))
                    continue;
                hunt->latest_try[slip] = stamp;
                met[count++] = slip;
            }
        }
        if (!count) continue;
        uint64_t digest = whole_digest(run, hunt->switch_cell);
        keep_moment(run, &after);
        while (count--) try_slip(hunt, run, &before, digest, met[count], game, step);
        return_to(run, &after);
    }
    return step;
}

EXPORT void hunt_slips(Slips *hunt);

/* Even games have the first agent in every seat, and odd ones the second. With a `count` of 0,
   they are only played, and their breaches noted as those of slip 0. */
void hunt_slips(Slips *hunt) {
    Job *job = hunt->job;
    Vector memory = {0}, met = {0};
    if (!enlarge(job, &memory, 1, sizeof(Run))) return;
    Run *run = __builtin_memset(memory.at, 0, sizeof(Run));
    run->job = job;
    for (num at = 0; at < CELLS; at++) run->start.cells[at] = (cell)job->start[at];
    bool is_wanted = prepare(&run->play, job) && enlarge(job, &met, hunt->count + 1, sizeof(num));
    run->play.hooks = &LOGGING_HOOKS;
    run->play.listener = run;
    uint64_t seeded = absorb(0, job->seed);
    for (num game = 0; is_wanted && job->steps < hunt->most_steps && !*job->halted; game++) {
        run->state = run->start;
        seed_game(&run->play, run->streams, run->key = absorb(seeded, (uint64_t)game));
        EACH_SEAT(seat) seat_agent(run, seat, AGENTS[game % 2]);
        if (!*job->halted) open_game(run);
        is_wanted = !hunt->count;
        for (num slip = 1; slip <= hunt->count; slip++) {
            hunt->games[slip] += is_sought(hunt, slip);
            is_wanted |= is_sought(hunt, slip);
        }
        if (!*job->halted && hunt->count) job->steps += play_with_slips(hunt, run, game, met.at);
        else if (!*job->halted) {
            play_onward(hunt, run, 0, game, 0);
            job->steps = hunt->steps_onward[0];
        }
        EACH_SEAT(seat) unseat_agent(run, seat);
    }
    job->release(met.at);
    job->release(run->play.moves.at);
    job->release(run->visited.at);
    job->release(run->told.at);
    job->release(run);
}
