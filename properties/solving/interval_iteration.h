/* As interval_iteration.py, one strongly connected part at a time, from the end of the game. */

#include <stdbool.h>
#include <stdint.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif
#define UNPLACED (-1)
#define INFINITE __builtin_inf()
#define EACH(at, offsets, of) for (int32_t at = (offsets)[of]; at < (offsets)[(of) + 1]; at++)

typedef struct {
    const int32_t *firsts, *starts, *targets;
    const double *odds;
    const bool *maximises;
    /* For each position, the lower bound of each side in its own terms. */
    double (*sides)[2];
    int32_t *choices, *parts, *order, *spare;
    double *floors;
    double endless, rounding, tolerance;
    /* So many of `order` are `done`, and the next part has had so many `sweeps`. */
    int64_t positions, period, done, sweeps, left;
} Work;

EXPORT void find_parts(Work *w), iterate(Work *w, int64_t leg);

/* Tarjan's algorithm. `order` has each part after those it leads to, and within it each position
   after those that were found from it, so that one sweep carries a value a long way back. */
void find_parts(Work *w) {
    int64_t count = w->positions;
    int32_t *met_at = w->spare, *lowest = met_at + count, *next = lowest + count;
    /* The path grows from one end of this array, and finished positions wait at the other. */
    int32_t *path = next + count, *waiting = path + count;
    int32_t clock = 0, placed = 0, depth = 0;
    for (int32_t at = 0; at < count; at++) met_at[at] = w->parts[at] = UNPLACED;
    for (int32_t root = 0; root < count; root++) {
        if (met_at[root] == UNPLACED) path[depth++] = root;
        while (depth) {
            int32_t at = path[depth - 1];
            if (met_at[at] == UNPLACED) {
                met_at[at] = lowest[at] = clock++;
                next[at] = w->starts[w->firsts[at]];
            }
            int32_t stop = w->starts[w->firsts[at + 1]], to = 0;
            for (; next[at] < stop && met_at[to = w->targets[next[at]]] != UNPLACED; next[at]++)
                if (w->parts[to] == UNPLACED && lowest[to] < lowest[at]) lowest[at] = lowest[to];
            if (next[at] < stop) {
                path[depth++] = to;
                continue;
            }
            depth--;
            *--waiting = at;
            if (lowest[at] < met_at[at]) continue;
            int32_t size = 0;
            while (waiting + size < path + count && met_at[waiting[size]] >= met_at[at]) size++;
            for (int32_t each = size; each--;) w->parts[w->order[placed++] = waiting[each]] = at;
            waiting += size;
        }
    }
}

static inline double worth(const Work *w, int32_t option, int side) {
    double sum = 0;
    EACH(edge, w->starts, option) sum += w->odds[edge] * w->sides[w->targets[edge]][side];
    return w->starts[option + 1] - w->starts[option] > 1 ? sum - w->rounding : sum;
}

/* The least of the floors that the option may lead to. Outside the part they are the bounds. */
static inline double least_floor(const Work *w, int32_t option, int side, int32_t part) {
    double least = INFINITE;
    EACH(edge, w->starts, option) {
        int32_t to = w->targets[edge];
        double floor = w->parts[to] == part ? w->floors[to] : w->sides[to][side];
        if (floor < least) least = floor;
    }
    return least;
}

/* The worth of the option that is picked there, which goes in `choice`. */
static inline double pick(Work *w, int32_t at, int side, bool by_floors, int32_t *choice) {
    bool is_own = w->maximises[at] != side;
    double best = is_own ? -INFINITE : INFINITE;
    EACH(option, w->firsts, at) {
        double value = worth(w, option, side);
        double floor = by_floors ? least_floor(w, option, side, w->parts[at]) : value;
        if (floor > value) value = floor;
        if (is_own ? value <= best : value >= best) continue;
        best = value;
        *choice = option;
    }
    w->left -= (1 + by_floors) * (w->starts[w->firsts[at + 1]] - w->starts[w->firsts[at]]);
    return best;
}

static inline bool raise_to(Work *w, int32_t at, int side, double value, int32_t choice) {
    if (value <= w->sides[at][side]) return false;
    w->sides[at][side] = value;
    if (w->maximises[at] != side) w->choices[at] = choice;
    return true;
}

/* A floor is what a side surely gets if it either takes an option that is worth as much, or keeps
   to positions with floors as high, if need be for ever. They fall from the worth of endless play
   until all are true, and are of no use before. */
static bool deflate(Work *w, const int32_t *part, const int32_t *stop, int side) {
    int32_t *chosen = w->spare;
    for (const int32_t *at = part; at < stop; at++) w->floors[*at] = side ? -w->endless : w->endless;
    for (bool has_fallen = true; has_fallen;) {
        if (w->left < 0) return false;
        has_fallen = false;
        for (const int32_t *at = part; at < stop; at++) {
            double floor = pick(w, *at, side, true, &chosen[*at]);
            if (floor >= w->floors[*at]) continue;
            w->floors[*at] = floor;
            has_fallen = true;
        }
    }
    bool has_risen = false;
    for (const int32_t *at = part; at < stop; at++)
        has_risen |= raise_to(w, *at, side, w->floors[*at], chosen[*at]);
    return has_risen;
}

static inline double width(const Work *w, int32_t at) { return -w->sides[at][1] - w->sides[at][0]; }

/* Whether the part is as good as it can get, after one more sweep. */
static bool sweep(Work *w, const int32_t *part, const int32_t *stop) {
    bool has_risen = false;
    double widest = 0;
    for (const int32_t *at = part; at < stop; at++) {
        int32_t choice = 0;
        double value = pick(w, *at, 0, false, &choice);
        has_risen |= raise_to(w, *at, 0, value, choice);
        value = pick(w, *at, 1, false, &choice);
        has_risen |= raise_to(w, *at, 1, value, choice);
        if (width(w, *at) > widest) widest = width(w, *at);
    }
    if (widest <= w->tolerance || w->left < 0) return true;
    if (++w->sweeps % w->period && has_risen) return false;
    for (int side = 0; side < 2; side++) has_risen |= deflate(w, part, stop, side);
    return !has_risen;
}

/* Goes on for about so much work. Once none is `left`, each part gets a single sweep. */
void iterate(Work *w, int64_t leg) {
    for (int64_t pause = w->left - leg; w->done < w->positions; w->sweeps = 0) {
        const int32_t *part = w->order + w->done, *stop = part;
        while (stop < w->order + w->positions && w->parts[*stop] == w->parts[*part]) stop++;
        while (w->firsts[*part] < w->firsts[*part + 1] && !sweep(w, part, stop))
            if (w->left < pause) return;
        w->done = stop - w->order;
    }
}
