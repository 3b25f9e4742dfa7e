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
#define STIRRING (COOPERATIVE ? 6 : 1)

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

APART void trail_telling(Play *p, num channel, Seats audience, int shape UNUSED, const num *values,
                         num count) {
    Mind *m = p->listener;
    uint64_t heard = (uint64_t)channel;
    for (num each = 0; each < count; each++) heard += hash_word((uint64_t)values[each], each);
    for (num seat = 0; seat < PLAYERS; seat++)
        if (audience >> seat & 1) m->trails[seat] = absorb(m->trails[seat], heard);
}

APART num trail_chance(Play *p, const Odds *odds, num channel, Seats audience, num where UNUSED) {
    num value = outcome(&p->chance, odds);
    trail_telling(p, channel, audience, VALUES, &value, 1);
    return value;
}

static const Ear TRAILING_EAR = {trail_chance, trail_telling};

/* Within 0.06, which is close enough, and needs no maths library. */
INLINE double rough_log(num n) {
    int whole = 63 - __builtin_clzll((uint64_t)n);
    return 0.693 * (whole + (double)n / (double)((num)1 << whole) - 1);
}

/* The node for a key, which is added if it is new. Null if the tree is full. */
APART Node *node_for(Mind *m, uint64_t key, num moves) {
    Node *nodes = m->nodes.at;
    uint64_t wrap = (uint64_t)m->nodes.room - 1, at = key & wrap;
    for (; nodes[at].visits; at = (at + 1) & wrap)
        if (nodes[at].key == key) return nodes + at;
    if (m->nodes.count && (2 * m->nodes.count >= m->nodes.room || m->edges.count > MOST_EDGES))
        return 0;
    Edge *edges = EXTEND(m->job, &m->edges, moves, Edge);
    if (!edges) return 0;
    for (num each = 0; each < moves; each++) edges[each] = (Edge){0, 0, 0};
    m->nodes.count++;
    nodes[at] = (Node){key, m->edges.count - moves, 0, 0};
    return nodes + at;
}

/* A team has no rival to beat, so it plays for its score, scaled to those seen in this search. */
INLINE double earned(const Mind *m, const Edge *edge) {
    if (!(COOPERATIVE || m->ties >= TIES_OF_A_TEAM) || m->best <= m->worst) return edge->reward;
    return (edge->score - m->worst * (double)edge->visits) / (m->best - m->worst);
}

/* UCB1. Of very many moves, new ones are tried only as the visits mount up. */
APART num select_move(Mind *m, Node *node, num moves) {
    const Edge *edges = (Edge *)m->edges.at + node->first_edge;
    num best = 0;
    node->visits++;
    if (node->tried < moves && node->tried * node->tried < 16 * node->visits) {
        for (num skipped = below(&m->stream, moves - node->tried++);
             edges[best].visits || skipped--;)
            best++;
        return best;
    }
    double best_value = -1, spread = EXPLORATION * __builtin_sqrt(rough_log(node->visits));
    for (num each = 0; each < moves; each++) {
        double visits = (double)edges[each].visits;
        if (!edges[each].visits) continue;
        double value = (earned(m, edges + each) + spread * __builtin_sqrt(visits)) / visits;
        if (value > best_value) {
            best_value = value;
            best = each;
        }
    }
    return best;
}

/* Picks a move at a node. The play leaves the tree with the first move that is new. */
APART num descend(Mind *m, Path *path, uint64_t key, num actor, const Move *moves, num count) {
    Node *node = node_for(m, absorb(key, (uint64_t)count), count);
    num chosen = node ? select_move(m, node, count) : below(&m->stream, count);
    if (node) {
        path->edges[path->depth] = node->first_edge + chosen;
        path->actors[path->depth++] = actor;
    }
    if (!node || !((Edge *)m->edges.at)[node->first_edge + chosen].visits++ ||
        path->depth == MOST_DEPTH)
        m->play.ear = 0;
    for (num seat = 0; m->play.ear && seat < PLAYERS; seat++)
        m->trails[seat] = absorb_move(m->trails[seat], moves + chosen, seat == actor);
    return chosen;
}

/* Each seat's reward, from 0 to 1. A play that faults or sticks is judged as it stands. */
APART void appraise(Mind *m, cell *c, double *rewards) {
    Play *p = &m->play;
    p->fault = false;
    rank(p, c);
    Seats won = holds(p, true) ? winners(p) : EVERYONE;
    m->ties = won == EVERYONE && m->ties != NONE ? m->ties + 1 : NONE;
    for (num seat = 0; seat < PLAYERS; seat++) {
        num rival = PLAYERS == 1 ? 0 : p->keys[!seat][0];
        for (num other = 0; other < PLAYERS; other++)
            if (other != seat) rival = most(rival, p->keys[other][0]);
        double margin = (double)(p->keys[seat][0] - rival), size = margin < 0 ? -margin : margin;
        m->usual_margin += (size - m->usual_margin) * (m->usual_margin > 0 ? 0.01 : 1);
        double lead = size > 0 ? 0.5 + 0.5 * margin / (size + m->usual_margin) : 0.5;
        double share = (double)(won >> seat & 1) / (double)seats_in(won);
        rewards[seat] = (1 - MARGIN_SHARE) * share + MARGIN_SHARE * lead;
    }
}

/* Gives the number of steps played. */
APART num iterate(Mind *m, const Move *legal, num count) {
    Play *p = &m->play;
    State state = guessed(m, m->records.count - 1)->after;
    cell *c = state.cells;
    num strategy = m->job->seats[m->seat].strategy, steps = 0;
    double progress = 0;
    Path path;
    path.depth = 0;
    for (num seat = 0; seat < PLAYERS; seat++) m->trails[seat] = 0;
    p->fault = false;
    p->ear = &TRAILING_EAR;
    const Move *move = legal + descend(m, &path, 0, m->seat, legal, count);
    for (;;) {
        if (move) run_move(p, c, move);
        else run_automatic(p, c);
        if (p->fault || c[0] == OVER || ++steps == PLAYOUT_STEPS || *m->job->halted) break;
        if (COOPERATIVE) {
            rank(p, c);
            if (holds(p, true)) progress += common_score(p, c);
        }
        move = 0;
        if (is_automatic(c)) continue;
        num actor = actor_of(p, c);
        count = list_moves(p, c);
        if (p->fault || !count) break;
        if (strategy != NONE && actor == m->seat) count = obey(p, c, strategy, count);
        move = p->moves.at;
        if (!p->ear || count == 1) {
            move += below(&m->stream, count);
            continue;
        }
        uint64_t view = hash_view(&state, 1u << actor, &m->fixed_sight[actor]);
        move +=
            descend(m, &path, absorb(m->trails[actor] + (uint64_t)steps, view), actor, move, count);
    }
    double rewards[PLAYERS];
    appraise(m, c, rewards);
    double score = common_score(p, c) + PROGRESS_SHARE * progress / PLAYOUT_STEPS;
    if (score < m->worst) m->worst = score;
    if (score > m->best) m->best = score;
    for (num level = 0; level < path.depth; level++) {
        Edge *edge = (Edge *)m->edges.at + path.edges[level];
        edge->reward += rewards[path.actors[level]];
        edge->score += score;
    }
    return steps;
}

/* The index of the chosen move. Stirring gets STIRRING times as many steps as the playouts. */
APART num search(void *self, Run *run, num seat, const Move *legal, num count) {
    Mind *m = self;
    num iterations = run->job->seats[seat].parameters[0], room = 16, best = 0;
    while (room < 2 * least(iterations, MOST_NODES)) room *= 2;
    if (count == 1 || *m->job->halted) return 0;
    if (m->nodes.room != room && !enlarge(m->job, &m->nodes, room, sizeof(Node))) return 0;
    __builtin_memset(m->nodes.at, 0, (size_t)room * sizeof(Node));
    m->nodes.count = m->edges.count = m->effort = 0;
    m->worst = __builtin_inf();
    m->best = -m->worst;
    num played = 0;
    while (iterations-- && !*m->job->halted) {
        for (num tries = 0; m->choices.count && tries < 4 * STIRRING; tries++)
            if (m->effort <= STIRRING * played) stir(m);
        played += iterate(m, legal, count) + 8;
    }
    m->job->steps += played + m->effort;
    const Edge *edges = m->edges.at;
    for (num each = 1; m->edges.count && each < count; each++)
        if (edges[each].visits != edges[best].visits
                ? edges[each].visits > edges[best].visits
                : earned(m, edges + each) > earned(m, edges + best))
            best = each;
    return best;
}

static const Agent search_agent = {sizeof(Mind), create_mind, forget,
                                   observe,      search,      destroy_mind};
