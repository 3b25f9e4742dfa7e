/* What an agent's header defines, as engines/agents/base.py has it. Only `choose` is needed.

   `self` is `size` bytes of the seat's own, which start as zeros and last for a stretch of games.
   The seat's parameters are in `run->job->seats`, and its random numbers in `run->streams`. */

typedef struct Agent {
    size_t size;
    void (*create)(void *self, Run *run, num seat);
    /* Before each game. */
    void (*begin)(void *self, Run *run, num seat);
    /* After each step but a halt, even if it faulted. `move` is null unless it was a move. */
    void (*observe)(void *self, const Run *run, num actor, const Move *move);
    /* The index of one of the moves. */
    num (*choose)(void *self, Run *run, num seat, const Move *moves, num count);
    void (*destroy)(void *self);
    /* After each game, however it stopped. */
    void (*end)(void *self, Run *run, num ending);
} Agent;

APART void seat_agent(Run *run, num seat, const Agent *agent) {
    Vector memory = {0};
    if (!enlarge(run->job, &memory, 1, (num)agent->size + 1)) return;
    run->agents[seat] = agent;
    run->memories[seat] = __builtin_memset(memory.at, 0, agent->size);
    if (agent->create) agent->create(memory.at, run, seat);
}

APART void unseat_agent(Run *run, num seat) {
    if (run->agents[seat] && run->agents[seat]->destroy)
        run->agents[seat]->destroy(run->memories[seat]);
    run->job->release(run->memories[seat]);
}
