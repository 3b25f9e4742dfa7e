/* How each game of a stretch begins, and what is written when it stops. */

INLINE void seed_game(Play *p, Stream *streams, uint64_t key) {
    p->fault = p->too_many_moves = false;
    p->chance = absorb(key, 0);
    EACH_SEAT(seat) streams[seat] = absorb(key, 1 + seat);
}

/* By the set of winners. */
static const double SHARES_OF_TWO[][PLAYERS + 1] = {{0, 0}, {1, 0}, {0, 1}, {0.5, 0.5}};

APART void blank_standings(Job *job, num row) {
    for (num at = row * PLAYERS; at < (row + 1) * PLAYERS; at++) {
        job->scores[at] = job->win_shares[at] = job->wins[at] = 0;
        if (HAS_SIDES) job->sides[at] = 0;
    }
}

/* Fills the whole row of each column that a `Batch` may leave unset. */
INLINE void write_results(Job *job, num row, Play *p, cell *c, num ending, num moves) {
    job->endings[row] = ending;
    if (NOTES && !job->moves) return;
    job->moves[row] = moves;
    if (!RARELY(p->fault)) measure(p, c, job->metrics + row * METRICS);
    else for (num each = 0; each < METRICS; each++) job->metrics[row * METRICS + each] = 0;
    if (RARELY(ending != FINISHED)) {
        blank_standings(job, row);
        return;
    }
    Seats won = winners(p);
    double shares[2] = {0, 1.0 / (double)most(1, count_bits(won))};
    double parts[2] = {0, HAS_SIDES || HAS_LOSS ? part_of_win(p, won) : 0};
    EACH_SEAT(seat) {
        double share = PLAYERS == 2 ? SHARES_OF_TWO[won][seat] : shares[won >> seat & 1];
        job->scores[row * PLAYERS + seat] = (double)p->keys[seat][0];
        job->win_shares[row * PLAYERS + seat] = share;
        job->wins[row * PLAYERS + seat] = HAS_SIDES || HAS_LOSS ? parts[won >> seat & 1] : share;
        if (HAS_SIDES) job->sides[row * PLAYERS + seat] = side_at_end(p, seat);
    }
}
