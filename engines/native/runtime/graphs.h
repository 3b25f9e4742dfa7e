/* Searches of a graph, as in rulespec/ir/graphs.py. A closed item has the length CLOSED. */

#define CLOSED (-1)
#define NO_PATH (-1)

/* The arcs of a place run from its `first` to the next one's. */
typedef struct {
    num places, items;
    bool by_link;
    const int16_t *first, *to, *item;
} Graph;

/* The marks of some places, as the bits of a number. */
INLINE num as_bits(const bool *marks, num count) {
    num bits = 0;
    for (num each = 0; each < count; each++) bits |= (num)marks[each] << each;
    return bits;
}

/* Grows `found` through the `open` places. Each of the `steps` is a difference between places, and
   has a mask in `links` of the places that are joined to the one so much higher. */
INLINE void flood(Bits *found, const Bits *open, num words, const int8_t *steps, num count,
                  const Bits *links) {
    UNROLL(16)
    for (num word = 0; word < words; word++) found[word] &= open[word];
    for (Bits grown = 1; grown;) {
        grown = 0;
        UNROLL(16)
        for (num word = 0; word < words; word++) {
            Bits own = found[word], near = 0, above = word + 1 < words ? found[word + 1] : 0;
            UNROLL(8)
            for (num each = 0; each < count; each++) {
                const Bits *joined = links + each * words + word;
                num step = steps[each];
                near |= (own & *joined) << step | ((own >> step | above << (64 - step)) & *joined);
                if (word) near |= (found[word - 1] & joined[-1]) >> (64 - step);
            }
            grown |= near &= open[word] & ~own;
            found[word] = own | near;
        }
    }
}

/* Fewer than 64 bits of a mask, as a number. */
INLINE num part_of(const Bits *mask, num start, num count) {
    Bits bits = mask[start / 64] >> start % 64;
    if (start % 64 + count > 64) bits |= mask[start / 64 + 1] << (64 - start % 64);
    return (num)(bits & first_bits(count));
}

/* Marks the first place of each group, and counts them. */
APART num groups(const Graph *graph, const num *lengths, bool *firsts) {
    bool found[graph->places];
    int16_t queue[graph->places];
    num count = 0;
    for (num place = 0; place < graph->places; place++) found[place] = false;
    for (num place = 0; place < graph->places; place++) {
        if (found[place] || (!graph->by_link && lengths[place] == CLOSED)) continue;
        num queued = 1;
        found[queue[0] = place] = true;
        for (num done = 0; done < queued; done++)
            for (num arc = graph->first[queue[done]]; arc < graph->first[queue[done] + 1]; arc++)
                if (!found[graph->to[arc]] && lengths[graph->item[arc]] != CLOSED)
                    found[queue[queued++] = graph->to[arc]] = true;
        count += firsts[place] = queued > graph->by_link;
    }
    return count;
}

/* Dijkstra's search, with a heap in which a place moves up as its length falls. */
APART num shortest_path(const Graph *graph, const num *lengths, const bool *passable,
                        const bool *starts, const bool *goals) {
    num best[graph->places], size = 0;
    int16_t heap[graph->places], at[graph->places];
    for (num place = 0; place < graph->places; place++) {
        bool is_start = starts[place] && (graph->by_link || lengths[place] != CLOSED);
        best[place] = is_start ? 0 : NO_PATH;
        if (is_start) heap[at[place] = size++] = place;
    }
    while (size) {
        num here = heap[0], last = heap[--size], gap = 0;
        if (goals[here]) return best[here];
        for (num child; (child = 2 * gap + 1) < size; gap = child) {
            child += child + 1 < size && best[heap[child + 1]] < best[heap[child]];
            if (best[last] <= best[heap[child]]) break;
            at[heap[gap] = heap[child]] = gap;
        }
        at[heap[gap] = last] = gap;
        if (!starts[here] && !passable[here]) continue;
        for (num arc = graph->first[here]; arc < graph->first[here + 1]; arc++) {
            num there = graph->to[arc], step = lengths[graph->item[arc]];
            if (step == CLOSED || (best[there] != NO_PATH && best[there] <= best[here] + step))
                continue;
            gap = best[there] == NO_PATH ? size++ : at[there];
            best[there] = best[here] + step;
            for (; gap && best[there] < best[heap[(gap - 1) / 2]]; gap = (gap - 1) / 2)
                at[heap[gap] = heap[(gap - 1) / 2]] = gap;
            at[heap[gap] = there] = gap;
        }
    }
    return NO_PATH;
}

/* Tries every path, unless there are more than `allowed`. A link is closed while it is in use. */
APART num longest_path(const Graph *graph, num *lengths, const bool *passable, num allowed) {
    struct {
        num length;
        int16_t arc, end;
    } path[graph->items + 1];
    num longest = 0;
    for (num start = 0; start < graph->places; start++) {
        num depth = 0, length = 0, arc = graph->first[start], end = graph->first[start + 1];
        while (arc < end || depth) {
            if (arc == end) {
                depth--;
                arc = path[depth].arc;
                end = path[depth].end;
                length -= lengths[graph->item[arc++]] = path[depth].length;
            } else if (lengths[graph->item[arc]] == CLOSED) {
                arc++;
            } else {
                if (!allowed--) return NO_PATH;
                num there = graph->to[arc], *step = &lengths[graph->item[arc]];
                path[depth].arc = arc;
                path[depth].end = end;
                length += path[depth++].length = *step;
                longest = most(longest, length);
                *step = CLOSED;
                end = graph->first[there + 1];
                arc = passable[there] ? graph->first[there] : end;
            }
        }
    }
    return longest;
}
