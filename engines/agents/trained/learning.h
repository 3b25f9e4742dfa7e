/* Learning from whole games, by actor and critic.

   The network gives each move a value, which is fitted to the results, and a preference, which
   climbs the policy's gradient. Each decision is compared with one other move, drawn by the policy,
   so that learning costs the same however many moves there were. */

/* These were chosen by short trainings on the shipped games and the examples. */

/* How much a move's value adds to its preference. Values are learned sooner. */
#define TRUST 3.0f
/* The first size of a step, which falls to nothing, and the share of that for the value's head. */
#define RATE 0.01f
#define VALUE_RATE 0.2f
/* How far a result is credited back, before values take its place. */
#define LAMBDA 0.7f
#define CRITIC_WEIGHT 8.0f
/* The reward for keeping other moves in play, which falls to nothing too. */
#define CURIOSITY 0.04f
/* The decisions that go into one change of the weights, or fewer in a short lesson. */
#define BATCH 192
#define FEWEST_CHANGES 400
/* A row that few decisions have touched moves less. */
#define DAMPING 2.0f
/* Points guide play while wins are rare, or are luck. Among rivals, their share of the reward
 * fades. */
#define FIRST_SHARE 0.9f
#define LAST_SHARE (COOPERATIVE ? FIRST_SHARE : 0.1f)
/* It would rather win now than later. */
#define DISCOUNT 0.999f

/* The first four are read and set in training.py. It is over when either limit is reached.

   The rows' `next` fields together list those that have been `touched` since the last change. */
typedef struct Lesson {
    num most_work, most_games, work, games;
    num decisions, touched, games_at_change;
    float spread, usual_points, ends;
    struct {
        Layer gradient;
        float power, steps;
        int32_t is_touched, next;
    } rows[NETWORKS * ROWS];
} Lesson;

/* Its inputs end at `ends`: those that came into view, the chosen move's, and the other move's.

   `doubt` is the chance that it had of choosing otherwise, and `surprise` how much less it
   preferred its choice than it usually would. */
typedef struct {
    Layer chosen, other;
    num ends[3];
    float value, chosen_value, doubt, surprise, points;
} Decision;

/* The share of the lesson that is still to come. */
INLINE float time_left(const Lesson *lesson) {
    float by_work = (float)lesson->work / (float)lesson->most_work;
    float by_games = (float)lesson->games / (float)lesson->most_games;
    return 1 - (by_work > by_games ? by_work : by_games);
}

/* After `rank`: a team's score, or how far the seat's side is ahead. */
APART float points_of(Trainee *t, cell *c) {
    Play *p = &t->scoring;
    if (COOPERATIVE) return all_lose(p) ? 0 : (float)common_score(p, c);
    Seats side = allies(p, t->seat);
    return (float)(best_score(p, side) - (side == EVERYONE ? 0 : best_score(p, EVERYONE & ~side)));
}

/* The worth of a point of lead, or of a team's score, by those that games have ended with. */
APART float worth_of_a_point(Lesson *lesson, double points) {
    float size = (float)(points < 0 ? -points : points);
    lesson->ends += lesson->ends < 300;
    lesson->usual_points += (size - lesson->usual_points) / lesson->ends;
    return 0.4f / (lesson->usual_points + 0.5f);
}

INLINE void add_gradient(Trainee *t, num row, const Layer *gradient, float times) {
    Lesson *lesson = t->lesson;
    row += t->seat % NETWORKS * ROWS;
    add_layer(&lesson->rows[row].gradient, gradient, times);
    if (lesson->rows[row].is_touched) return;
    lesson->rows[row].is_touched = true;
    lesson->rows[lesson->touched++].next = (int32_t)row;
}

APART void add_gradients(Trainee *t, num first, num end, const Layer *gradient) {
    Layer own = *gradient;
    for (const Input *input = input_at(t, first); input < input_at(t, end); input++)
        add_gradient(t, input->row, &own, input->amount);
    t->work += 2 * (end - first) * INPUT_WORK;
}

/* An input that came into view is part of every later decision, so its gradient is their sum.

   Points are paid for as they are gained, and the win at the end. If play did not finish, nobody
   won. */
APART void learn(Trainee *t, const Run *run, bool is_finished) {
    Lesson *lesson = t->lesson;
    Play *p = &t->scoring;
    /* The state that a fault leaves means nothing, so play is judged as it last stood. */
    t->trial.state = run->play.fault ? t->view.state : run->state;
    p->fault = false;
    rank(p, t->trial.state.cells);
    Seats won = holds(p, is_finished) ? winners(p) : 0;
    float left = time_left(lesson), points = points_of(t, t->trial.state.cells);
    float win = won >> t->seat & 1 ? (float)part_of_win(p, won) : 0;
    float share = LAST_SHARE + (FIRST_SHARE - LAST_SHARE) * left;
    if (COOPERATIVE && t->decisions.count) {
        /* At first a team keeps what a disaster took, or it would learn to risk nothing. */
        float held = ((Decision *)t->decisions.at)[t->decisions.count - 1].points;
        if (held > points && left > 0.5f) points += (2 * left - 1) * (held - points);
    }
    float worth = share * worth_of_a_point(lesson, points);
    const Layer *value_head = t->weights + VALUE_HEAD;
    Layer later = {0}, policy_head = t->weights[POLICY_HEAD];
    add_layer(&policy_head, value_head, TRUST);
    float target = (1 - share) * (win - 1.0f / PLAYERS), curiosity = CURIOSITY * left;
    for (num index = t->decisions.count; index--;) {
        const Decision *decision = (Decision *)t->decisions.at + index;
        target += worth * (points - decision->points);
        points = decision->points;
        float error = target - decision->chosen_value, advantage = target - decision->value;
        lesson->spread +=
            (advantage * advantage - lesson->spread) * (lesson->spread > 0 ? 0.001f : 1);
        float scale = 1 / (__builtin_sqrtf(lesson->spread) + 0.01f);
        float pull = decision->doubt * (advantage * scale + curiosity * decision->surprise);
        Layer units, signal = {0}, gradient;
        gate(&units, &decision->other, &decision->other);
        add_gradient(t, POLICY_HEAD, &units, -pull);
        gate(&units, &decision->chosen, &decision->chosen);
        add_gradient(t, POLICY_HEAD, &units, pull);
        add_gradient(t, VALUE_HEAD, &units, error * scale);

        add_layer(&signal, &policy_head, -pull);
        gate(&gradient, &signal, &decision->other);
        add_gradients(t, decision->ends[1], decision->ends[2], &gradient);
        add_layer(&later, &gradient, 1);

        signal = (Layer){0};
        add_layer(&signal, &policy_head, pull);
        add_layer(&signal, value_head, CRITIC_WEIGHT * error * scale);
        gate(&gradient, &signal, &decision->chosen);
        add_gradients(t, decision->ends[0], decision->ends[1], &gradient);
        add_layer(&later, &gradient, 1);

        add_gradients(t, index ? decision[-1].ends[2] : 0, decision->ends[0], &later);
        target = DISCOUNT * (decision->value + LAMBDA * error);
    }
    lesson->decisions += t->decisions.count;
}

INLINE bool is_batch_full(const Lesson *lesson) {
    num games = lesson->games - lesson->games_at_change;
    return lesson->decisions >= BATCH || games * FEWEST_CHANGES >= lesson->most_games;
}

/* RMSProp, with one scale for each row. */
APART void change_weights(Trainee *t, Layer *weights) {
    Lesson *lesson = t->lesson;
    float rate = RATE * time_left(lesson);
    for (num each = 0; each < lesson->touched; each++) {
        num row = lesson->rows[each].next;
        __auto_type own = lesson->rows + row;
        own->steps += own->steps < 100;
        own->power += (dot(&own->gradient, &own->gradient) / WIDTH - own->power) / own->steps;
        float step = rate / (__builtin_sqrtf(own->power) + DAMPING);
        add_layer(weights + row, &own->gradient,
                  row % ROWS == VALUE_HEAD ? step * VALUE_RATE : step);
        own->gradient = (Layer){0};
        own->is_touched = false;
    }
    lesson->work += 3 * lesson->touched * INPUT_WORK;
    lesson->touched = lesson->decisions = 0;
    lesson->games_at_change = lesson->games;
}
