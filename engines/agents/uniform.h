/* As uniform.py. Where all seats are like this and nothing is noted, `pick_move` does it. */

APART num pick_uniformly(void *self UNUSED, Run *run, num seat, const Move *moves UNUSED,
                         num count) {
    return below(&run->streams[seat], count);
}

static const Agent random_agent = {.choose = pick_uniformly};
