/* Where a walk stands, and the comparing of words. */

enum { WALKING, WALKED, TOO_MANY_EVENTS, TOO_MANY_TO_LIST, OUT_OF_RANGE };
enum { AUTOMATIC_ACTOR = -1, NO_ACTOR = -2 };
/* So many successors wait to be looked up, while their places in the table are fetched. */
#define WAITING 32

/* The outcome that a chance event takes this time, and the next one that it can, or NONE. */
typedef struct {
    num index, next;
} Digit;

/* Where the walk stands among the steps out of the state that it is expanding. */
typedef struct {
    State source, state;
    Play play;
    Walk *walk;
    bool is_open;
    num actor, option, options, events, waiting;
    /* Of a handful: the pieces to come and those drawn, the last kind, and how many were of it. */
    num undrawn, drawn, last_kind, run;
    uint64_t hashes[WAITING];
    num waiting_edges[WAITING];
    Vector digits, record, successors, label_table;
} Cursor;

INLINE uint64_t hash_words(const uint64_t *words, num count) {
    uint64_t hash = 0;
    for (num each = 0; each < count; each++) hash += hash_word(words[each], each);
    return mix(hash);
}

INLINE bool are_same(const uint64_t *ours, const uint64_t *theirs, num count) {
    uint64_t differences = 0;
    for (num each = 0; each < count; each++) differences |= ours[each] ^ theirs[each];
    return !differences;
}
