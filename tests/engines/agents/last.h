APART num pick_last(void *self UNUSED, Run *run, num seat, const Move *moves UNUSED, num count) {
    return most(0, count - 1 - run->job->seats[seat].parameters[0]);
}

static const Agent last_agent = {.choose = pick_last};
