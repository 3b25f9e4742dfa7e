/* Information-set Monte Carlo tree search.

   Each iteration plays on from a guess. A node stands for what the seat to act has seen since the
   root, so no seat in the tree acts on what it could not know. */

#define EXPLORATION 0.6
/* A playout that is still going after so many steps is judged by the ranking as it stands. */
#define PLAYOUT_STEPS 1000
#define MOST_DEPTH 64
/* These keep the tree under about 100 MB, however many iterations are asked for. */
#define MOST_NODES (1 << 19)
#define MOST_EDGES (1 << 21)
/* Winning counts most. The lead in score guides play where the result is all but settled. */
#define MARGIN_SHARE 0.25
/* Seats that have tied in so many playouts, and never differed, are taken to share one result. */
#define TIES_OF_A_TEAM 30
/* For a team, how long it held how much guides play where random playouts all end alike. */
#define PROGRESS_SHARE 0.001
/* A team plays against what is hidden, and a guess that seldom changes makes a gamble look safe. */
#define RESAMPLING (COOPERATIVE ? 6 : 1)

typedef struct {
    uint64_t key;
    num first_edge, tried, visits;
} Node;

/* One for each of a node's legal moves, in their order. `score` sums the common scores. */
typedef struct {
    double reward, score;
    num visits;
} Edge;

typedef struct {
    num depth, edges[MOST_DEPTH], actors[MOST_DEPTH];
} Path;

APART void hash_telling(Play *p, num channel, Seats audience, int shape UNUSED, const num *values,
                        num count) {
    Searcher *s = p->listener;
    uint64_t heard = (uint64_t)channel;
    for (num each = 0; each < count; each++) heard += hash_word((uint64_t)values[each], each);
    for (num seat = 0; seat < PLAYERS; seat++)
        if (audience >> seat & 1) s->history_hashes[seat] = absorb(s->history_hashes[seat], heard);
}

APART num hash_chance(Play *p, const Odds *odds, num channel, Seats audience, num where UNUSED) {
    num value = outcome(&p->chance, odds);
    hash_telling(p, channel, audience, VALUES, &value, 1);
    return value;
}

static const Hooks HASHING_HOOKS = {hash_chance, hash_telling};

/* Within 0.06, which is close enough, and needs no maths library. */
INLINE double rough_log(num n) {
    int whole = 63 - __builtin_clzll((uint64_t)n);
    return 0.693 * (whole + (double)n / (double)((num)1 << whole) - 1);
}

/* The node for a key, which is added if it is new. Null if the tree is full. */
APART Node *node_for(Searcher *s, uint64_t key, num moves) {
    Node *nodes = s->nodes.at;
    uint64_t wrap = (uint64_t)s->nodes.room - 1, at = key & wrap;
    for (; nodes[at].visits; at = (at + 1) & wrap)
        if (nodes[at].key == key) return nodes + at;
    if (s->nodes.count && (2 * s->nodes.count >= s->nodes.room || s->edges.count > MOST_EDGES))
        return 0;
    Edge *edges = EXTEND(s->job, &s->edges, moves, Edge);
    if (!edges) return 0;
    for (num each = 0; each < moves; each++) edges[each] = (Edge){0, 0, 0};
    s->nodes.count++;
    nodes[at] = (Node){key, s->edges.count - moves, 0, 0};
    return nodes + at;
}

/* A team has no rival to beat, so it plays for its score, scaled to those seen in this search. */
INLINE double earned(const Searcher *s, const Edge *edge) {
    if (!(COOPERATIVE || s->ties >= TIES_OF_A_TEAM) || s->best <= s->worst) return edge->reward;
    return (edge->score - s->worst * (double)edge->visits) / (s->best - s->worst);
}

/* UCB1. Of very many moves, new ones are tried only as the visits mount up. */
APART num select_move(Searcher *s, Node *node, num moves) {
    const Edge *edges = (Edge *)s->edges.at + node->first_edge;
    num best = 0;
    node->visits++;
    if (node->tried < moves && node->tried * node->tried < 16 * node->visits) {
        for (num skipped = below(&s->stream, moves - node->tried++);
             edges[best].visits || skipped--;)
            best++;
        return best;
    }
    double best_value = -1, spread = EXPLORATION * __builtin_sqrt(rough_log(node->visits));
    for (num each = 0; each < moves; each++) {
        double visits = (double)edges[each].visits;
        if (!edges[each].visits) continue;
        double value = (earned(s, edges + each) + spread * __builtin_sqrt(visits)) / visits;
        if (value > best_value) {
            best_value = value;
            best = each;
        }
    }
    return best;
}

/* Picks a move at a node. The play leaves the tree with the first move that is new. */
APART num descend(Searcher *s, Path *path, uint64_t key, num actor, const Move *moves, num count) {
    Node *node = node_for(s, absorb(key, (uint64_t)count), count);
    num chosen = node ? select_move(s, node, count) : below(&s->stream, count);
    if (node) {
        path->edges[path->depth] = node->first_edge + chosen;
        path->actors[path->depth++] = actor;
    }
    if (!node || !((Edge *)s->edges.at)[node->first_edge + chosen].visits++ ||
        path->depth == MOST_DEPTH)
        s->play.hooks = 0;
    for (num seat = 0; s->play.hooks && seat < PLAYERS; seat++)
        s->history_hashes[seat] =
            absorb_move(s->history_hashes[seat], moves + chosen, seat == actor);
    return chosen;
}

/* Each seat's reward, from 0 to 1. A play that faults or sticks is judged as it stands. */
APART void evaluate(Searcher *s, cell *c, double *rewards) {
    Play *p = &s->play;
    p->fault = false;
    rank(p, c);
    Seats won = holds(p, true) ? winners(p) : EVERYONE;
    bool is_tied = won == EVERYONE || (!won && best_ranked(p) == EVERYONE);
    s->ties = is_tied && s->ties != NONE ? s->ties + 1 : NONE;
    double part = part_of_win(p, won);
    for (num seat = 0; seat < PLAYERS; seat++) {
        Seats side = allies(p, seat);
        num rival = side == EVERYONE ? 0 : best_score(p, EVERYONE & ~side);
        double margin = (double)(best_score(p, side) - rival), size = margin < 0 ? -margin : margin;
        s->usual_margin += (size - s->usual_margin) * (s->usual_margin > 0 ? 0.01 : 1);
        double lead = size > 0 ? 0.5 + 0.5 * margin / (size + s->usual_margin) : 0.5;
        double share = won >> seat & 1 ? part : 0;
        rewards[seat] = won ? (1 - MARGIN_SHARE) * share + MARGIN_SHARE * lead : 0;
    }
}

/* Gives the number of steps played. */
APART num iterate(Searcher *s, const Move *legal, num count) {
    Play *p = &s->play;
    State state = guessed(s, s->records.count - 1)->after;
    cell *c = state.cells;
    num strategy = s->job->seats[s->seat].strategy, steps = 0;
    double progress = 0;
    Move picked;
    Path path;
    path.depth = 0;
    for (num seat = 0; seat < PLAYERS; seat++) s->history_hashes[seat] = 0;
    p->fault = false;
    p->hooks = &HASHING_HOOKS;
    const Move *move = legal + descend(s, &path, 0, s->seat, legal, count);
    for (;;) {
        if (move) run_move(p, c, move);
        else run_automatic(p, c);
        if (p->fault || c[0] == OVER || ++steps == PLAYOUT_STEPS || *s->job->halted) break;
        if (COOPERATIVE) {
            rank(p, c);
            if (holds(p, true)) progress += common_score(p, c);
        }
        move = 0;
        if (is_automatic(c)) continue;
        num actor = actor_of(p, c);
        bool is_bound = strategy != NONE && actor == s->seat;
        if (!p->hooks && !is_bound) {
            if (!pick_move(p, c, &s->stream, &picked)) break;
            move = &picked;
            continue;
        }
        count = list_moves(p, c);
        if (p->fault || !count) break;
        if (is_bound) count = apply_strategy(p, c, strategy, count);
        move = p->moves.at;
        if (!p->hooks || count == 1) {
            move += below(&s->stream, count);
            continue;
        }
        uint64_t view = hash_view(&state, 1u << actor, &s->fixed_sight[actor]);
        move += descend(s, &path, absorb(s->history_hashes[actor] + (uint64_t)steps, view), actor,
                        move, count);
    }
    double rewards[PLAYERS];
    evaluate(s, c, rewards);
    double score = all_lose(p) ? 0 : common_score(p, c);
    /* To hold out is worth something in a loss, but is no reason to put off a win. */
    if (!HAS_LOSS || all_lose(p)) score += PROGRESS_SHARE * progress / PLAYOUT_STEPS;
    if (score < s->worst) s->worst = score;
    if (score > s->best) s->best = score;
    for (num level = 0; level < path.depth; level++) {
        Edge *edge = (Edge *)s->edges.at + path.edges[level];
        edge->reward += rewards[path.actors[level]];
        edge->score += score;
    }
    return steps;
}

/* The index of the chosen move. Resampling gets RESAMPLING times as many steps as the playouts. */
APART num search(void *self, Run *run, num seat, const Move *legal, num count) {
    Searcher *s = self;
    num iterations = run->job->seats[seat].parameters[0], room = 16, best = 0;
    while (room < 2 * least(iterations, MOST_NODES)) room *= 2;
    if (count == 1 || *s->job->halted) return 0;
    if (s->nodes.room != room && !enlarge(s->job, &s->nodes, room, sizeof(Node))) return 0;
    __builtin_memset(s->nodes.at, 0, (size_t)room * sizeof(Node));
    s->nodes.count = s->edges.count = s->effort = 0;
    s->worst = __builtin_inf();
    s->best = -s->worst;
    num played = 0;
    while (iterations-- && !*s->job->halted) {
        for (num tries = 0; s->choices.count && tries < 4 * RESAMPLING; tries++)
            if (s->effort <= RESAMPLING * played) resample(s);
        played += iterate(s, legal, count) + 8;
    }
    s->job->steps += played + s->effort;
    const Edge *edges = s->edges.at;
    for (num each = 1; s->edges.count && each < count; each++)
        if (edges[each].visits != edges[best].visits
                ? edges[each].visits > edges[best].visits
                : earned(s, edges + each) > earned(s, edges + best))
            best = each;
    return best;
}

static const Agent search_agent = {
    sizeof(Searcher), create_searcher, reset_searcher, observe, search, destroy_searcher, 0};
