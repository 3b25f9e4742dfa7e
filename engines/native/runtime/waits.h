/* From one wait to the next, as engines/stepping/waits.py does. Whatever goes wrong is only
   TROUBLED here, since the reference engine then makes the steps again and says what it was. */

enum { FOR_MOVE, FOR_CHANCE, ENDED, TROUBLED };

/* Where play has come to. `made` counts the complete steps, and `used` their outcomes. */
typedef struct {
    Stream luck;
    num sort, phase, actor, run, made, used;
} Wait;

/* Chance by hand. When the outcomes run out, the step is given up and its odds are written. */
typedef struct {
    const num *outcomes;
    num count, taken;
    bool has_run_out;
    State before;
    Vector odds;
} Manual;

APART void write_odds(Job *job, Vector *to, const Odds *odds, num channel) {
    num heading[] = {odds->family, odds->low, odds->count, odds->total, channel == DRAW};
    for (num each = 0; each < 5; each++) append(job, to, heading[each]);
    for (num at = 0; (odds->values || odds->weights || odds->counts) && at < odds->count; at++) {
        append(job, to, value_at(odds, at));
        append(job, to, weight_at(odds, at));
    }
}

APART num take_outcome(Play *p, const Odds *odds, num channel, Seats audience UNUSED,
                       num where UNUSED) {
    Manual *manual = p->listener;
    if (manual->taken < manual->count) {
        num value = manual->outcomes[manual->taken++];
        if (weight_of(odds, value)) return value;
    } else if (!manual->has_run_out) {
        manual->has_run_out = true;
        write_odds(p->job, &manual->odds, odds, channel);
    }
    return fail(p, outcome(&p->chance, odds));
}

APART void ignore_telling(Play *p UNUSED, num channel UNUSED, Seats audience UNUSED,
                          int shape UNUSED, const num *values UNUSED, num count UNUSED) {}

static const Hooks MANUAL_HOOKS = {take_outcome, ignore_telling};

/* Lists the moves of a state in which a player acts, and gives their number. */
APART num list_turn(Play *p, cell *c, Wait *wait) {
    wait->actor = actor_of(p, c);
    num count = list_moves(p, c);
    wait->sort = p->fault || !count ? TROUBLED : FOR_MOVE;
    return wait->sort == FOR_MOVE ? count : 0;
}

/* Plays `move`, if there is one, and the automatic steps that follow. Gives the moves listed. */
APART num advance(Play *p, State *state, const Move *move, Wait *wait) {
    cell *c = state->cells;
    Manual *manual = p->listener;
    wait->sort = TROUBLED;
    for (; move || (c[0] != OVER && is_automatic(c)); move = 0) {
        if (RARELY(!move && wait->run >= MAX_AUTOMATIC_RUN)) return 0;
        if (manual) {
            manual->before = *state;
            wait->used = manual->taken;
        }
        if (move) run_move(p, c, move);
        else run_automatic(p, c);
        conclude(p, c);
        if (manual && manual->has_run_out) {
            *state = manual->before;
            wait->sort = FOR_CHANCE;
            return 0;
        }
        if (RARELY(p->fault)) return 0;
        wait->run = move ? 0 : wait->run + 1;
        wait->made++;
    }
    if (c[0] != OVER) return list_turn(p, c, wait);
    wait->sort = ENDED;
    return 0;
}

INLINE void load_state(State *state, const cell *cells) {
    __builtin_memcpy(state->cells, cells, CELLS * sizeof(cell));
}

/* Python has a move as its action and then ARITY arguments. */
INLINE Move read_move(const num *numbers) {
    Move move = {.action = (argument)numbers[0]};
    for (num slot = 0; slot < ARITY; slot++) move.arguments[slot] = (argument)numbers[1 + slot];
    return move;
}

/* With zeros past the action's own arguments, so that one move is always the same bytes. */
INLINE void write_move(char *to, const Move *move) {
    argument numbers[1 + ARITY] = {move->action};
    for (num slot = 0; slot < ACTION[move->action].arity; slot++)
        numbers[1 + slot] = move->arguments[slot];
    __builtin_memcpy(to, numbers, sizeof numbers);
}

typedef struct {
    Stream luck;
    num is_manual, run, outcome_count, move[1 + ARITY], outcomes[];
} Due;

typedef void *MakeBytes(const void *, ptrdiff_t);

EXPORT int cell_size(void);
EXPORT int argument_size(void);
EXPORT void *next_wait(const Job *shared, MakeBytes *make_bytes, const cell *cells, const Due *due);

int cell_size(void) { return sizeof(cell); }
int argument_size(void) { return sizeof(argument); }

/* Gives the `Wait`, the cells, and then the moves or the odds. */
void *next_wait(const Job *shared, MakeBytes *make_bytes, const cell *cells, const Due *due) {
    num halted = 0, count = 0;
    Job job = {.reallocate = shared->reallocate, .release = shared->release, .halted = &halted};
    Vector memory = {0}, answer = {0};
    Wait wait = {.sort = TROUBLED, .run = due->run};
    struct {
        State state;
        Play play;
        Manual manual;
    } *own;
    if (!enlarge(&job, &memory, 1, sizeof *own)) return make_bytes(&wait, sizeof wait);
    own = __builtin_memset(memory.at, 0, sizeof *own);
    Play *p = &own->play;
    load_state(&own->state, cells);
    p->chance = due->luck;
    if (due->is_manual) {
        own->manual.outcomes = due->outcomes;
        own->manual.count = due->outcome_count;
        p->hooks = &MANUAL_HOOKS;
        p->listener = &own->manual;
    }
    Move move = read_move(due->move);
    if (prepare(p, &job)) count = advance(p, &own->state, due->move[0] == NONE ? 0 : &move, &wait);
    wait.luck = p->chance;
    wait.phase = own->state.cells[0];
    const Vector *odds = &own->manual.odds;
    size_t rest = sizeof wait + CELLS * sizeof(cell), width = (1 + ARITY) * sizeof(argument);
    num size = (num)(rest + (size_t)count * width + (size_t)odds->count * sizeof(num));
    char *to = EXTEND(&job, &answer, size, char);
    if (halted) wait.sort = TROUBLED;
    else {
        __builtin_memcpy(to, &wait, sizeof wait);
        __builtin_memcpy(to + sizeof wait, own->state.cells, CELLS * sizeof(cell));
        for (num each = 0; each < count; each++)
            write_move(to + rest + (size_t)each * width, (Move *)p->moves.at + each);
        if (odds->count) __builtin_memcpy(to + rest, odds->at, (size_t)odds->count * sizeof(num));
    }
    void *bytes = halted ? make_bytes(&wait, sizeof wait) : make_bytes(to, size);
    job.release(answer.at);
    job.release(odds->at);
    job.release(p->moves.at);
    job.release(own);
    return bytes;
}
