/* Observations, numbered actions and rewards, as engines/adapters/ has them, for a batch of games.
   It follows waits.h. A row that meets trouble is left as it was, for Python to step. */

/* An action's numbers, and a parameter's, as `Numbering.tables` lays them out. */
typedef struct {
    num start, is_whole, first_parameter, parameters;
} ActionNumbers;

typedef struct {
    num start, slot, is_handful, count, low, first_member, base;
} ParameterNumbers;

/* One game of the batch, but for its cells. The `prefix` has room for the longest move. */
typedef struct {
    Stream luck;
    num game, moves_made, length, prefix[];
} Row;

/* The cells that are in use, and then again those of them that are not public. */
typedef struct {
    num cells, secrets, numbers[];
} Shown;

enum { WIN_REWARD, COMMON_WIN_REWARD, SCORE_REWARD, MARGIN_REWARD };
enum { DIFFERS = -1, IS_WHOLE_MOVE = -2 };

INLINE void write_view(Play *p, State *state, num seat, const cell *sights, const Shown *shown,
                       float *restrict seen) {
    State fixed = {{0}}, mask;
    load_state(&fixed, sights + seat * CELLS);
    if (HAS_MARKS) sight(state, (Seats)1 << seat, &fixed, &mask);
    cell *bits = HAS_MARKS ? mask.cells : fixed.cells;
    add_sights(p, state->cells, seat, bits);
    for (num each = 0; each < shown->cells; each++) {
        num at = shown->numbers[each];
        seen[each] = (float)(double)(state->cells[at] & bits[at]);
    }
    for (num each = shown->cells; each < shown->cells + shown->secrets; each++)
        seen[each] = bits[shown->numbers[each]] != 0;
}

INLINE num position_of(const Learners *batch, const ParameterNumbers *parameter, num value) {
    if (parameter->first_member == NONE) return value - parameter->low;
    const num *members = batch->members + parameter->first_member;
    num low = 0;
    for (num high = parameter->count - 1; low < high;) {
        num middle = (low + high) / 2;
        if (members[middle] < value) low = middle + 1;
        else high = middle;
    }
    return low;
}

/* The number of `move` that comes after the row's prefix. */
INLINE num next_number(const Learners *batch, const Row *row, const Move *move) {
    const ActionNumbers *action = (const ActionNumbers *)batch->action_numbers + move->action;
    const ParameterNumbers *each = (const ParameterNumbers *)batch->parameter_numbers;
    each += action->first_parameter;
    const ParameterNumbers *end = each + action->parameters;
    num at = 0, whole = 0;
#define NUMBER(number)                                                                             \
    do {                                                                                           \
        if (at == row->length) return number;                                                      \
        if (row->prefix[at++] != (number)) return DIFFERS;                                         \
    } while (0)
    for (; action->is_whole && each < end; each++)
        whole = whole * each->count + position_of(batch, each, move->arguments[each->slot]);
    NUMBER(action->start + whole);
    for (; each < end; each++) {
        if (each->is_handful) {
            for (num kind = 0; kind < each->count; kind++)
                for (num left = move->arguments[each->slot + kind]; left > 0; left--)
                    NUMBER(each->start + kind);
            NUMBER(each->start + each->count);
            continue;
        }
        num position = position_of(batch, each, move->arguments[each->slot]), base = each->base;
        NUMBER(each->start + position / base);
        if (base > 1) NUMBER(each->start + (each->count + base - 1) / base + position % base);
    }
#undef NUMBER
    return IS_WHOLE_MOVE;
}

APART void write_rewards(const Learners *batch, const Play *p, float *rewards) {
    Seats won = winners(p);
    double scores[PLAYERS], mean = 0;
    for (num seat = 0; seat < PLAYERS; seat++)
        mean += scores[seat] = (double)(all_lose(p) ? batch->worst : SIGN[0] * p->keys[seat][0]);
    mean = batch->reward == MARGIN_REWARD ? mean / PLAYERS : 0;
    for (num seat = 0; seat < PLAYERS; seat++) {
        bool has_won = won >> seat & 1;
        double reward = scores[seat] - mean;
        if (batch->reward == COMMON_WIN_REWARD) reward = has_won ? 2 * part_of_win(p, won) - 1 : -1;
        if (batch->reward == WIN_REWARD) {
            double share = has_won ? PLAYERS / (double)count_bits(won) : 0;
            reward = (share - 1) / (double)most(1, PLAYERS - 1);
        }
        rewards[seat] = (float)reward;
    }
}

/* Begins the row's game, or the first after it in which somebody has a move. */
APART num begin_game(const Learners *batch, Play *p, State *state, Row *row, Wait *wait) {
    for (num tries = 0; tries < batch->most_skipped; tries++, row->game += batch->size) {
        load_state(state, batch->start);
        p->chance = absorb(absorb(absorb(0, batch->seed), (uint64_t)row->game), 0);
        *wait = (Wait){0};
        conclude(p, state->cells);
        if (p->fault) break;
        num count = advance(p, state, 0, wait);
        if (wait->sort != ENDED) return count;
    }
    return 0;
}

APART void write_turn(const Learners *batch, Play *p, State *state, const Row *row, num index,
                      num actor, num count) {
    bool *mask = batch->action_masks + index * batch->numbers;
    for (num each = 0; each < count; each++) {
        num number = next_number(batch, row, (Move *)p->moves.at + each);
        if (number >= 0) mask[number] = true;
    }
    batch->actors[index] = actor;
    float *seen = batch->observations + index * batch->features;
    for (num seat = 0; seat < PLAYERS; seat++) seen[seat] = seen[PLAYERS + seat] = seat == actor;
    const Shown *shown = (const Shown *)batch->shown;
    write_view(p, state, actor, batch->sights, shown, seen + 2 * PLAYERS);
    for (num at = 2 * PLAYERS + shown->cells + shown->secrets; at < batch->features; at++)
        seen[at] = 0;
    for (num each = 0; each < row->length; each++) seen[batch->chosen_at[row->prefix[each]]]++;
}

/* With no `actions`, it begins the row's game. False if there was trouble. */
INLINE bool step_row(const Learners *batch, Play *p, State *state, num index) {
    Row *row = (Row *)(batch->rows + index * batch->row_width), next = *row;
    cell *cells = batch->cells + index * CELLS;
    Wait wait = {0};
    num count = 0;
    p->fault = false;
    if (batch->actions) {
        load_state(state, cells);
        const num *whole = batch->whole_moves + batch->actions[index] * (1 + ARITY);
        Move move = read_move(whole);
        if (whole[0] == NONE) {
            if (!(count = list_turn(p, state->cells, &wait))) return false;
            const Move *listed = p->moves.at, *end = listed + count;
            row->prefix[row->length++] = batch->actions[index];
            while (listed < end && next_number(batch, row, listed) != IS_WHOLE_MOVE) listed++;
            if (listed == end) {
                write_turn(batch, p, state, row, index, wait.actor, count);
                return true;
            }
            row->length--;
            move = *listed;
        }
        p->chance = row->luck;
        count = advance(p, state, &move, &wait);
        if (RARELY(wait.sort == TROUBLED)) return false;
        if (++next.moves_made == batch->max_moves || wait.sort == ENDED) {
            (count ? batch->truncated : batch->terminated)[index] = true;
            if (!count) write_rewards(batch, p, batch->rewards + index * PLAYERS);
            next.game += batch->size;
            count = next.moves_made = 0;
        }
    }
    if (!count && !(count = begin_game(batch, p, state, &next, &wait))) return false;
    next.luck = p->chance;
    next.length = 0;
    *row = next;
    __builtin_memcpy(cells, state->cells, CELLS * sizeof(cell));
    write_turn(batch, p, state, row, index, wait.actor, count);
    return true;
}

EXPORT void see(const cell *cells, num seat, const cell *sights, const Shown *shown, float *seen);
EXPORT void step_batch(const Job *shared, const Learners *batch);

void see(const cell *cells, num seat, const cell *sights, const Shown *shown, float *seen) {
    Play play = {0};
    State state = {{0}};
    load_state(&state, cells);
    write_view(&play, &state, seat, sights, shown, seen);
}

/* The masks, rewards and flags must be zeros. */
void step_batch(const Job *shared, const Learners *batch) {
    num halted = 0;
    Job job = {.reallocate = shared->reallocate, .release = shared->release, .halted = &halted};
    Play play = {0};
    State state = {{0}};
    bool is_ready = prepare(&play, &job);
    for (num index = 0; is_ready && index < batch->size; index++)
        batch->stepped[index] = step_row(batch, &play, &state, index);
    job.release(play.moves.at);
}
