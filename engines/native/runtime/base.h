/* Memory, random numbers, arithmetic and chance. Nothing here needs the C library. */

#define UNUSED __attribute__((unused))
#define APART static __attribute__((noinline, unused))
#if QUICK
#define INLINE static inline UNUSED
#define UNROLL(times)
#else
#define INLINE static inline __attribute__((always_inline, unused))
#define PRAGMA(words) _Pragma(#words)
#define UNROLL(times) PRAGMA(GCC unroll times)
#endif
#define LOCAL static inline UNUSED
#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif
#define RARELY(condition) __builtin_expect(!!(condition), 0)

/* As macros, these draw no warning where a spec compares a thing with itself. */
#define EQ(a, b) ((num)(a) - 0 == (num)(b))
#define NE(a, b) ((num)(a) - 0 != (num)(b))
#define LT(a, b) ((num)(a) - 0 < (num)(b))
#define LE(a, b) ((num)(a) - 0 <= (num)(b))

#define NONE (-1)
#define EVERYONE ((Seats)((1ull << PLAYERS) - 1))
#define EACH_SEAT(seat) UNROLL(4) for (num seat = 0; seat < PLAYERS; seat++)
#define LISTENS (OBSERVES || FOLLOW)

typedef uint32_t Seats;
typedef uint64_t __attribute__((may_alias)) Word;
typedef unsigned __int128 Wide;

/* The cells are padded with zeros, so that a state can be read in whole words. */
typedef struct {
    _Alignas(8) cell cells[(CELLS + 15) / 16 * 16];
} State;
#define WORDS ((num)(sizeof(State) / sizeof(Word)))

/* Actions are numbered through all the phases. A short move is written as one word. */
typedef struct {
    _Alignas(4) argument action;
    argument arguments[ARITY | 3];
} Move;

/* Running out of memory halts the job. */
APART bool enlarge(Job *job, Vector *vector, num room, num size) {
    void *at = job->reallocate(vector->at, (size_t)(room * size));
    if (!at) {
        *job->halted = 1;
        return false;
    }
    vector->at = at;
    vector->room = room;
    return true;
}

/* Adds `count` unset items, and gives the first, or null. */
INLINE void *extend(Job *job, Vector *vector, num count, num size) {
    num wanted = vector->count + count;
    if (RARELY(wanted >= vector->room) && !enlarge(job, vector, 2 * wanted + 8, size)) return 0;
    vector->count = wanted;
    return (char *)vector->at + (wanted - count) * size;
}
#define EXTEND(job, vector, count, Item) ((Item *)extend(job, vector, count, sizeof(Item)))

APART void append(Job *job, Vector *numbers, num value) {
    num *last = EXTEND(job, numbers, 1, num);
    if (last) *last = value;
}

/* The same numbers as engines/chance.py gives. */
typedef uint64_t Stream;
#define GOLDEN 0x9E3779B97F4A7C15ull

INLINE uint64_t mix(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ull;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBull;
    return bits ^ bits >> 31;
}

INLINE uint64_t absorb(uint64_t key, uint64_t part) { return mix(key + GOLDEN + part); }

INLINE num below(Stream *stream, num bound) {
    Wide product = (Wide)mix(*stream += GOLDEN) * (uint64_t)bound;
    if (RARELY(bound >> 32)) product += (Wide)mix(*stream += GOLDEN) * (uint64_t)bound >> 64;
    return (num)(product >> 64);
}

INLINE uint64_t hash_word(uint64_t word, num position) {
    Wide product = (Wide)(word ^ GOLDEN * (uint64_t)(position + 1)) * 0xD6E8FEB86659FD93ull;
    uint64_t folded = (uint64_t)product ^ (uint64_t)(product >> 64);
    return folded * (folded | 1);
}

enum { DRAW, ROLL, REVEAL, RANKING, NARRATION };
enum { VALUES, COUNTS };

/* One chance event. Without `values` they count from `low`; without weights, all are alike. */
typedef struct {
    num family, low, count, total;
    const num *values, *weights;
    const cell *counts;
} Odds;

typedef struct Play Play;

/* Whoever listens to a play decides its chance events, and hears what the players are told.
   `where` is the first cell of the variable or zone that receives the outcome. */
typedef struct {
    num (*chance)(Play *, const Odds *, num channel, Seats audience, num where);
    void (*tell)(Play *, num channel, Seats audience, int shape, const num *values, num count);
} Hooks;

/* A fault only sets `fault`. The code runs on to the end of the step with harmless values, within
   the bounds that the lowered form promises, and nothing that it does then is reported. */
struct Play {
    Stream chance;
    bool fault, too_many_moves;
    /* Whether the strategy last applied allowed no move, and whether one of its tests faulted. */
    bool strayed, strategy_faulted;
    const Hooks *hooks;
    void *listener;
    Job *job;
    Vector moves;
    num lacking_kind, lacking_where;
    /* The slot of a row that was last read or shown. */
    const cell *last_piece;
    /* Each seat's keys, then its side, then whether everybody loses. */
    num keys[PLAYERS][STANDING];
    double tallies[METRICS + 1];
    bool sites[SITES + 1], breached[CHECKS + 1];
};

INLINE num fail(Play *p, num harmless) {
    p->fault = true;
    return harmless;
}

/* For a question about a play, in which a fault only means no. */
INLINE bool holds(Play *p, num answer) {
    bool faulted = p->fault;
    p->fault = false;
    return answer && !faulted;
}

/* Keeps a loop that always leaves in its first pass a loop, so that UNROLL draws no warning. */
INLINE bool always(void) { return true; }

INLINE bool both(bool a, bool b) { return a & b; }
INLINE bool either(bool a, bool b) { return a | b; }
/* Both avoid a branch. `choose` is shorter, but only values already at hand are safe from one. */
INLINE num blend(bool test, num a, num b) { return b + ((a - b) & -(num)test); }
INLINE num choose(bool test, num a, num b) { return test ? a : b; }
/* Without this, a chain of `choose`s is turned back into branches. */
INLINE num opaque(num value) {
    __asm__("" : "+r"(value));
    return value;
}

INLINE num least(num a, num b) { return a < b ? a : b; }
INLINE num most(num a, num b) { return a > b ? a : b; }

INLINE bool within(num value, num low, num high) {
    return (uint64_t)value - (uint64_t)low <= (uint64_t)high - (uint64_t)low;
}

INLINE num clamp(num value, num low, num high) {
    uint64_t above = (uint64_t)(value - low), width = (uint64_t)(high - low);
    return low + (num)(above < width ? above : width);
}

INLINE bool among(num value, num low, num high, const int8_t *is_member) {
    return within(value, low, high) && is_member[value - low];
}

INLINE num checked(Play *p, num value, num low, num high) {
    return RARELY(!within(value, low, high)) ? fail(p, low) : value;
}

INLINE num quotient(Play *p, num a, num b, num harmless) {
    return RARELY(!b) ? fail(p, harmless) : a / b - (a % b != 0 && (a < 0) != (b < 0));
}

INLINE num modulo(Play *p, num a, num b, num harmless) {
    if (RARELY(!b)) return fail(p, harmless);
    num rest = a % b;
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

INLINE num value_at(const Odds *odds, num index) {
    return odds->values ? odds->values[index] : odds->low + index;
}

INLINE num weight_at(const Odds *odds, num index) {
    return odds->counts ? odds->counts[index] : odds->weights ? odds->weights[index] : 1;
}

/* 0 for a value that cannot come up. */
APART num weight_of(const Odds *odds, num value) {
    if (!odds->values)
        return within(value, odds->low, odds->low + odds->count - 1)
                   ? weight_at(odds, value - odds->low)
                   : 0;
    for (num index = 0; index < odds->count; index++)
        if (odds->values[index] == value) return weight_at(odds, index);
    return 0;
}

/* Up to four counts side by side in one word, where cells are short enough. */
typedef uint64_t Four;
#define IN_FOURS (sizeof(cell) == 2 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
#define ONES 0x0001000100010001ull
#define SIGNS (ONES << 15)

INLINE Four four_of(const cell *at, num count) {
    Four four = 0;
    if (count == 3) return (uint16_t)at[0] | (Four)(uint16_t)at[1] << 16 | (Four)at[2] << 32;
    __builtin_memcpy(&four, at, 2 * (size_t)count);
    return four;
}

INLINE void add_four(cell *at, num count, Four change) {
    Four four = four_of(at, count) + change;
    __builtin_memcpy(at, &four, 2 * (size_t)(count == 3 ? 2 : count));
    if (count == 3) at[2] = (cell)(four >> 32);
}

/* Counting the weights that the ticket passes costs less than one mispredicted exit. */
INLINE num outcome(Stream *stream, const Odds *odds) {
    num ticket = below(stream, odds->total), index = 0;
    if (!odds->counts && !odds->weights) return value_at(odds, ticket);
    num each = 0;
    if (IN_FOURS && odds->counts && odds->count > 8) {
        /* One product sums four counts, and one difference compares the sums with the ticket. */
        Four tickets = (Four)ticket * ONES | SIGNS, sums = 0, passed = 0;
        UNROLL(16)
        for (; each + 4 < odds->count; each += 4) {
            sums = (four_of(odds->counts + each, 4) + (sums >> 48)) * ONES;
            passed += (tickets - sums) >> 15 & ONES;
        }
        ticket -= (num)(sums >> 48);
        index = (num)(passed * ONES >> 48);
    }
    UNROLL(8)
    for (; each < odds->count - 1; each++) {
        ticket -= weight_at(odds, each);
        index += ticket >= 0;
    }
    return value_at(odds, index);
}

INLINE num chance(Play *p, Odds odds, num channel, Seats audience, num where) {
    if (LISTENS && p->hooks && !p->fault) {
        Odds heard = odds;
        return p->hooks->chance(p, &heard, channel, audience, where);
    }
    return outcome(&p->chance, &odds);
}

/* Adds weight to a value in a rising list, and gives the list's new length. */
APART num weigh(num *values, num *weights, num count, num value, num weight) {
    num at = 0;
    while (at < count && values[at] < value) at++;
    if (at == count || values[at] != value) {
        for (num each = count++; each > at; each--) {
            values[each] = values[each - 1];
            weights[each] = weights[each - 1];
        }
        values[at] = value;
        weights[at] = 0;
    }
    weights[at] += weight;
    return count;
}

INLINE bool is_heard(const Play *p) { return LISTENS && p->hooks && !p->fault; }

INLINE void tell(Play *p, num channel, Seats audience, int shape, const num *values, num count) {
    if (is_heard(p)) p->hooks->tell(p, channel, audience, shape, values, count);
}

APART void tell_cells(Play *p, num channel, Seats audience, int shape, const cell *at, num count) {
    num values[count + 1];
    for (num each = 0; each < count; each++) values[each] = at[each];
    tell(p, channel, audience, shape, values, count);
}
