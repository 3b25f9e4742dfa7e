/* A trained seat gives each move a preference, and draws one by their softmax. */

/* As `TrainedAgent.parameters` has them. A seat that has a `lesson` learns as it plays. */
typedef struct {
    num weights, lesson;
} Schooling;

/* A move that is weighed. Its inputs end at `end`. */
typedef struct {
    Layer sums;
    const Move *move;
    num end;
    float preference, value, weight;
} Option;

/* Of an action with more moves than this, so many are drawn to be weighed. */
#define MOST_OPTIONS 400
/* Once trained, it keeps more closely to the moves that it prefers. */
#define SHARPNESS 2

INLINE const Schooling *schooling_of(const Trainee *t) {
    return (const Schooling *)t->job->seats[t->seat].parameters;
}

APART void list_options(Trainee *t, Stream *stream, const Move *moves, num count) {
    t->options.count = 0;
    for (num each = 0, end = 0; each < count;) {
        while (end < count && moves[end].action == moves[each].action) end++;
        for (num wanted = MOST_OPTIONS; each < end; each++) {
            if (end - each > wanted && below(stream, end - each) >= wanted) continue;
            Option *option = EXTEND(t->job, &t->options, 1, Option);
            if (option) option->move = moves + each;
            wanted--;
        }
    }
}

/* Brings the view up to date, and its sums. */
APART void update_view(Trainee *t, const State *real) {
    look(t, real, &t->trial.state);
    add_changes(t, &t->view, &t->trial, false);
    t->view = t->trial;
    t->turn++;
    add_rows(&t->sums, t->weights, input_at(t, t->summed), input_at(t, t->inputs.count));
}

/* Gives the sum of the options' weights. */
APART float weigh_options(Trainee *t) {
    Option *first = t->options.at, *end = first + t->options.count;
    float best = -__builtin_inff(), total = 0;
    for (Option *option = first; option < end; option++) {
        option->sums = t->sums;
        add_move(t, option->move, &option->sums);
        option->end = t->inputs.count;
        Layer units;
        gate(&units, &option->sums, &option->sums);
        option->value = dot(&units, t->weights + VALUE_HEAD);
        option->preference = dot(&units, t->weights + POLICY_HEAD) + TRUST * option->value;
        if (option->preference > best) best = option->preference;
    }
    for (Option *option = first; option < end; option++)
        total += option->weight =
            rough_exp((option->preference - best) * (t->lesson ? 1 : SHARPNESS));
    return total;
}

/* By their weights, which come to `total` without the one that is `left_out`. */
APART const Option *draw_option(const Trainee *t, Stream *stream, float total,
                                const Option *left_out) {
    const Option *first = t->options.at, *found = first + (first == left_out);
    float ticket = uniform_float(stream) * total;
    for (const Option *option = first; option < first + t->options.count && ticket >= 0; option++)
        if (option != left_out && option->weight > 0) ticket -= (found = option)->weight;
    return found;
}

/* Keeps the inputs of the chosen move and of one other, after those of the view. */
APART void note_decision(Trainee *t, Stream *stream, const Option *chosen, float total, num start) {
    const Option *first = t->options.at;
    const Option *pair[] = {chosen, draw_option(t, stream, total - chosen->weight, chosen)};
    Decision *decision = EXTEND(t->job, &t->decisions, 1, Decision);
    if (!decision) return;
    rank(&t->scoring, t->view.state.cells);
    *decision = (Decision){
        .chosen = chosen->sums,
        .other = pair[1]->sums,
        .ends = {start},
        .chosen_value = chosen->value,
        .doubt = 1 - chosen->weight / total,
        .surprise = -chosen->preference,
        .points = points_of(t, t->view.state.cells),
    };
    for (const Option *option = first; option < first + t->options.count; option++) {
        decision->value += option->weight / total * option->value;
        decision->surprise += option->weight / total * option->preference;
    }
    num copies = t->inputs.count;
    for (num each = 0; each < 2; each++) {
        for (num at = pair[each] == first ? start : pair[each][-1].end; at < pair[each]->end; at++)
            add_input(t, input_at(t, at)->row, input_at(t, at)->amount);
        add_arguments(t, pair[each]->move);
        decision->ends[1 + each] = start + t->inputs.count - copies;
    }
    for (num at = copies; at < t->inputs.count; at++)
        *input_at(t, start + at - copies) = *input_at(t, at);
    t->inputs.count = decision->ends[2];
}

APART num choose_as_trained(void *self, Run *run, num seat, const Move *moves, num count) {
    Trainee *t = self;
    Stream *stream = &run->streams[seat];
    if (count == 1) return 0;
    list_options(t, stream, moves, count);
    if (t->options.count < 2) return 0;
    update_view(t, &run->state);
    if (CLUED_SLOTS) {
        find_gains(t, moves, count);
        count_unseen(t);
    }
    num start = t->inputs.count;
    float total = weigh_options(t);
    const Option *chosen = draw_option(t, stream, total, 0);
    num work = (t->options.count + 3) * OPTION_WORK + (t->inputs.count - t->summed) * INPUT_WORK;
    t->work += work;
    t->job->steps += work / STEP_WORK;
    if (t->lesson) note_decision(t, stream, chosen, total, start);
    else t->inputs.count = 0;
    t->summed = t->inputs.count;
    return chosen->move - moves;
}

APART void observe_as_trained(void *self, const Run *run, num actor, const Move *move) {
    if (CLUED_SLOTS && !run->play.fault) follow_clues(self, run, actor, move);
    if (TALLIES && move) remember_move(self, actor, move);
    if (TALLIES) remember_tellings(self, &run->told);
}

APART void create_trainee(void *self, Run *run, num seat) {
    Trainee *t = self;
    t->job = run->job;
    t->seat = seat;
    t->sites = SITE + seat * (CELLS + PLAYERS + 1);
    t->verbs = VERB + seat * ACTIONS;
    t->weights = (const Layer *)(intptr_t)schooling_of(t)->weights + seat % NETWORKS * ROWS;
    t->lesson = (Lesson *)(intptr_t)schooling_of(t)->lesson;
    t->play = (Play){.listener = t, .job = t->job};
    t->scoring.job = t->job;
    prepare_views(t);
}

APART void begin_as_trained(void *self, Run *run UNUSED, num seat) {
    Trainee *t = self;
    t->view = t->first_view;
    t->sums = (Layer){0};
    t->inputs.count = t->summed = t->decisions.count = t->work = 0;
    t->told = 0;
    __builtin_memset(t->tallies, 0, sizeof t->tallies);
    __builtin_memset(t->known, 0, sizeof t->known);
    /* Where the rules treat seats alike, it is not told its own, and so is as good in each. */
    add_input(t, SEAT_ROW + NAMES_SEATS * seat, 1);
    for (num at = 0; at < CELLS; at++)
        if (t->sites[at].sort == A_SEAT)
            add_input(t, t->sites[at].row + name_row(t, A_SEAT, t->view.state.cells[at], 0), 1);
}

/* The weights change between games, once the last of the seats that learn has had its say. */
APART void end_as_trained(void *self, Run *run, num ending) {
    Trainee *t = self;
    Lesson *lesson = t->lesson;
    if (!lesson || *t->job->halted) return;
    learn(t, run, ending == FINISHED);
    for (num later = t->seat + 1; later < PLAYERS; later++)
        if (run->agents[later] == run->agents[t->seat] && ((Trainee *)run->memories[later])->lesson)
            return;
    for (num seat = 0; seat < PLAYERS; seat++)
        if (run->agents[seat] == run->agents[t->seat])
            lesson->work += ((Trainee *)run->memories[seat])->work;
    lesson->work += run->steps * STEP_WORK;
    lesson->games++;
    if (lesson->work >= lesson->most_work || lesson->games >= lesson->most_games)
        *t->job->halted = 1;
    else if (is_batch_full(lesson)) change_weights(t, (Layer *)(intptr_t)schooling_of(t)->weights);
}

APART void destroy_trainee(void *self) {
    Trainee *t = self;
    t->job->release(t->inputs.at);
    t->job->release(t->options.at);
    t->job->release(t->decisions.at);
}

static const Agent trained_agent = {
    .size = sizeof(Trainee),
    .create = create_trainee,
    .begin = begin_as_trained,
    .observe = observe_as_trained,
    .choose = choose_as_trained,
    .end = end_as_trained,
    .destroy = destroy_trainee,
};
