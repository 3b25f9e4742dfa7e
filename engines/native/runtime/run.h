/* One call's working memory, and what it notes about each step besides playing it. */

typedef struct {
    uint64_t hash;
    num game;
} Visited;

/* A turn on which one strategy would forbid this `share` of the moves. */
typedef struct {
    num strategy, turn;
    double share;
    bool is_taken;
} Temptation;

typedef struct {
    State state, start;
    Play play;
    Job *job;
    num row, steps;
    /* Every stream of this game comes from its key. */
    uint64_t key;
    Stream streams[PLAYERS];
    bool edges[EDGES + 1], edge_faults[EDGES + 1];
    num leader;
    /* For `Batch.habits`: the moves that agents have made, and what the one seat was offered. */
    num turn;
    Vector temptations;
    /* The hashes of this game's states, by open addressing. Other games' entries count as free. */
    Vector visited;
    /* This step's tellings, each as its channel, audience and count, and then its values. */
    Vector told;
    /* What is left of the moves and outcomes that this game must take, if any. */
    const num *script, *script_end;
    bool is_scripted;
    uint64_t digest;
    /* A key for this step's outcomes of chance, whoever was told of them. */
    uint64_t outcomes;
    State public_sight;
    /* Null where nothing is noted, or where a tape gives the moves. */
    const struct Agent *agents[PLAYERS];
    void *memories[PLAYERS];
} Run;

APART bool visit(Vector *visited, Visited state) {
    Visited *table = visited->at;
    uint64_t wrap = (uint64_t)visited->room - 1, at = state.hash & wrap;
    for (; table[at].game == state.game; at = (at + 1) & wrap)
        if (table[at].hash == state.hash) return true;
    table[at] = state;
    return false;
}

APART bool has_come_before(Run *run) {
    Vector *visited = &run->visited, larger = {0};
    if (2 * run->steps >= visited->room) {
        if (!enlarge(run->job, &larger, most(256, 2 * visited->room), sizeof(Visited)))
            return false;
        for (num at = 0; at < larger.room; at++) ((Visited *)larger.at)[at].game = NONE;
        for (num at = 0; at < visited->room; at++)
            if (((Visited *)visited->at)[at].game == run->row)
                visit(&larger, ((Visited *)visited->at)[at]);
        run->job->release(visited->at);
        *visited = larger;
    }
    uint64_t hash = 0;
    for (num each = 0; each < WORDS; each++) hash += hash_word(((Word *)&run->state)[each], each);
    return visit(visited, (Visited){mix(hash), run->row});
}

APART void note_leader(Run *run) {
    num leader = NONE, best = 0, scores[PLAYERS];
    for (num seat = 0; seat < PLAYERS; seat++) {
        num own = scores[seat] = SIGN[0] * score(&run->play, run->state.cells, seat);
        num side = side_number(seat, side_of(&run->play, run->state.cells, seat));
        if (seat && own == best && side != leader) leader = NONE;
        if (!seat || own > best) {
            leader = side;
            best = own;
        }
    }
    if (!holds(&run->play, true)) return;
    double *deficits = run->job->deficits + run->row * PLAYERS;
    for (num seat = 0; seat < PLAYERS; seat++)
        if ((double)best - (double)scores[seat] > deficits[seat])
            deficits[seat] = (double)best - (double)scores[seat];
    if (leader == NONE) return;
    run->job->lead_changes[run->row] += run->leader != NONE && run->leader != leader;
    run->leader = leader;
}

/* After a step that play can go on from. */
APART void note_state(Run *run) {
    Job *job = run->job;
    if (WATCH) watch_edges(&run->play, run->state.cells, run->edges, run->edge_faults);
    if (AUDIT && job->repeats && !job->repeats[run->row])
        job->repeats[run->row] = has_come_before(run);
    if (job->counts_leads) note_leader(run);
    if (job->keeps_states) {
        num *row = EXTEND(job, &job->states, CELLS, num);
        for (num at = 0; row && at < CELLS; at++) row[at] = run->state.cells[at];
    }
}
