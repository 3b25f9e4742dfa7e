/* Random games side by side, each in a lane. They are the same games as `play_on` gives.

   One game's next step cannot be foreseen, and in a small game a wrong guess by the processor costs
   more than the step. So lanes queue for each phase and action, and a queue is served all at once. */

#define LANES 64
/* Larger states would not fit the cache, and with more queues each would be short. */
#define IN_LANES (!NOTES && sizeof(State) <= 256 && OVER + ACTIONS <= LANES)

/* If the queues are few, each gets its own code, in which its phase or action is a constant. */
#if OVER + ACTIONS <= 16
#define EACH_QUEUE(number, count) UNROLL(16) for (num number = 0; number < count; number++)
#else
#define EACH_QUEUE(number, count) for (num number = 0; number < count; number++)
#endif
#define KNOWN(condition) if (!(condition)) __builtin_unreachable()

typedef struct Lane {
    State state;
    struct Lane *next;
    Move move;
    bool is_stuck;
    num row, moves, automatic_run;
    Stream streams[PLAYERS];
    Play play;
} Lane;

/* Whatever stops a game sends it to the queue of the phase OVER. */
typedef struct {
    Lane *phases[OVER + 1], *actions[ACTIONS + 1];
    Lane lanes[LANES];
} Queues;

INLINE void enqueue(Lane **queue, Lane *lane) {
    lane->next = *queue;
    *queue = lane;
}

INLINE Lane *emptied(Lane **queue) {
    Lane *first = *queue;
    *queue = 0;
    return first;
}

#define SERVE(lane, queue)                                                                         \
    for (Lane *lane = emptied(&(queue)), *next; lane && (next = lane->next, true); lane = next)

INLINE void after_step(Queues *queues, Lane *lane) {
    Play *p = &lane->play;
    cell *c = lane->state.cells;
    if (!p->fault) judge(p, c);
    enqueue(RARELY(p->fault) ? &queues->phases[OVER] : &queues->phases[c[0]], lane);
}

INLINE void begin_lane(Queues *queues, Lane *lane, const Run *run, uint64_t key) {
    lane->state = run->start;
    lane->moves = lane->automatic_run = lane->is_stuck = 0;
    seed_game(&lane->play, lane->streams, key);
    for (num each = 0; each < METRICS; each++) lane->play.tallies[each] = 0;
    if (run->job->starts_midway) {
        enqueue(&queues->phases[lane->state.cells[0]], lane);
        return;
    }
    run_position(&lane->play, lane->state.cells);
    after_step(queues, lane);
}

/* Gives the number of steps. */
INLINE num serve_automatic(Queues *queues, num phase) {
    num steps = 0;
    SERVE(lane, queues->phases[phase]) {
        if (RARELY(lane->automatic_run++ == MAX_AUTOMATIC_RUN)) {
            enqueue(&queues->phases[OVER], lane);
            continue;
        }
        KNOWN(lane->state.cells[0] == phase);
        run_automatic(&lane->play, lane->state.cells);
        after_step(queues, lane);
        steps++;
    }
    return steps;
}

/* All lanes pick with `p`, which has the room for offers. */
INLINE void serve_players(Queues *queues, num phase, Play *p, num max_moves) {
    SERVE(lane, queues->phases[phase]) {
        cell *c = lane->state.cells;
        KNOWN(c[0] == phase);
        if (!RARELY(lane->moves == max_moves)) {
            if (!RARELY(!pick_move(p, c, &lane->streams[actor_of(p, c)], &lane->move))) {
                enqueue(&queues->actions[ACTIONS > 1 ? lane->move.action : 0], lane);
                continue;
            }
            lane->play.fault = p->fault;
            lane->play.too_many_moves = p->too_many_moves;
            p->fault = p->too_many_moves = false;
            lane->is_stuck = true;
        }
        enqueue(&queues->phases[OVER], lane);
    }
}

INLINE void serve_action(Queues *queues, num action) {
    SERVE(lane, queues->actions[action]) {
        KNOWN(lane->move.action == action);
        run_move(&lane->play, lane->state.cells, &lane->move);
        lane->moves++;
        lane->automatic_run = 0;
        after_step(queues, lane);
    }
}

INLINE void end_lane(Job *job, Lane *lane) {
    Play *p = &lane->play;
    cell *c = lane->state.cells;
    if (c[0] == OVER && !p->fault) rank(p, c);
    num ending = FINISHED;
    if (RARELY(p->fault)) ending = p->too_many_moves ? TOO_MANY_MOVES : FAULT;
    else if (RARELY(c[0] != OVER)) ending = lane->is_stuck ? STUCK : UNFINISHED;
    write_results(job, lane->row, p, c, ending, lane->moves);
}

INLINE void play_in_lanes(Run *run, uint64_t seeded) {
    Job *job = run->job;
    Vector memory = {0};
    if (!enlarge(job, &memory, 1, sizeof(Queues))) return;
    Queues *queues = __builtin_memset(memory.at, 0, sizeof(Queues));
    Lane *idle = 0;
    for (num each = 0; each < LANES; each++) enqueue(&idle, queues->lanes + each);
    num begun = 0, ended = 0, steps = 0;
    while (ended < job->games && !*job->halted) {
        SERVE(lane, idle) {
            if (RARELY(begun == job->games)) break;
            lane->row = begun++;
            begin_lane(queues, lane, run, absorb(seeded, job->first + (uint64_t)lane->row));
        }
        EACH_QUEUE(phase, OVER) {
            if (is_automatic(&phase)) steps += serve_automatic(queues, phase);
            else serve_players(queues, phase, &run->play, job->max_moves);
        }
        EACH_QUEUE(action, ACTIONS) serve_action(queues, action);
        SERVE(lane, queues->phases[OVER]) {
            end_lane(job, lane);
            steps += 1 + lane->moves;
            ended++;
            enqueue(&idle, lane);
        }
    }
    job->steps += steps;
    job->release(queues);
}
