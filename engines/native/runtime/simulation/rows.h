/* How each game of a stretch begins, and what is written when it stops. */

INLINE void seed_game(Play *p, Stream *streams, uint64_t key) {
    p->fault = p->too_many_moves = false;
    p->chance = absorb(key, 0);
    EACH_SEAT(seat) streams[seat] = absorb(key, 1 + seat);
}

INLINE void write_results(Job *job, num row, Play *p, cell *c, num ending, num moves) {
    job->endings[row] = ending;
    if (NOTES && !job->moves) return;
    job->moves[row] = moves;
    if (p->fault) return;
    measure(p, c, job->metrics + row * METRICS);
    if (ending != FINISHED) return;
    Seats won = winners(p);
    double shares[2] = {0, 1.0 / (double)most(1, count_bits(won))};
    double parts[2] = {0, HAS_SIDES || HAS_LOSS ? part_of_win(p, won) : shares[1]};
    EACH_SEAT(seat) {
        job->scores[row * PLAYERS + seat] = (double)p->keys[seat][0];
        job->win_shares[row * PLAYERS + seat] = shares[won >> seat & 1];
        job->wins[row * PLAYERS + seat] = parts[won >> seat & 1];
        if (HAS_SIDES) job->sides[row * PLAYERS + seat] = side_at_end(p, seat);
    }
}
