/* The legal moves come from a phase's guards many at a time, to be listed or for one to be picked. */

/* Moves that differ from `first` only in the arguments from `slot` on. That one rises by the place
   of each of the `bits`, or with none by 0, 1, 2 and so on. With `kinds`, they are handfuls, and
   `first` holds the limits. So many moves come `before` them. */
typedef struct {
    Move first;
    int32_t slot, kinds;
    num before;
    union {
        Bits bits;
        struct {
            int32_t fewest, largest;
        };
    };
} Offer;

/* If it `picks`, offers are kept in the room of `p->moves`. If not, each is listed there at once. */
typedef struct {
    bool picks;
    num count, kept;
    Offer *spare;
} Survey;

APART bool make_room(Play *p, num moves) {
    return enlarge(p->job, &p->moves, 2 * moves, sizeof(Move)) || fail(p, false);
}

/* For an action with too many moves, unless a fault came first. */
APART num refuse_to_list(Play *p) {
    p->too_many_moves |= !p->fault;
    return fail(p, 0);
}

INLINE Handfuls handfuls_of(const Offer *offer) {
    const argument *limits = offer->first.arguments + offer->slot;
    return (Handfuls){limits, offer->kinds, offer->fewest, offer->largest};
}

APART void list_offer(Play *p, const Offer *offer, num count) {
    if (offer->before + count > p->moves.room && !make_room(p, offer->before + count)) return;
    Move *move = (Move *)p->moves.at + offer->before, *end = move + count;
    if (HAS_HANDFULS && offer->kinds) {
        Move each = offer->first;
        argument *counts = each.arguments + offer->slot;
        for (num kind = 0; kind < offer->kinds; kind++) counts[kind] = 0;
        for (num size = 0; move < end; next_handful(handfuls_of(offer), counts, &size))
            if (size >= offer->fewest) *move++ = each;
        return;
    }
    Bits left = offer->bits;
    for (num rank = 0; rank < count; rank++, left &= left - 1) {
        move[rank] = offer->first;
        move[rank].arguments[offer->slot] += (argument)(left ? lowest_bit(left) : rank);
    }
}

/* Where to write the next offer's `first`. */
INLINE Offer *next_offer(Play *p, Survey *survey) {
    num wanted = (survey->kept + 1) * (num)(sizeof(Offer) / sizeof(Move) + 1);
    if (!survey->picks || (RARELY(wanted > p->moves.room) && !make_room(p, wanted)))
        return survey->spare;
    return (Offer *)p->moves.at + survey->kept;
}

INLINE void add_offer(Play *p, Survey *survey, Offer *offer, num slot, num kinds, num count) {
    offer->slot = (int32_t)slot;
    offer->kinds = (int32_t)kinds;
    offer->before = survey->count;
    survey->count += count;
    survey->kept += count != 0;
    if (survey->picks || !count) return;
    list_offer(p, offer, count);
    survey->count = least(survey->count, p->moves.room);
}

INLINE void offer_bits(Play *p, Survey *survey, Offer *offer, num slot, Bits bits) {
    offer->bits = bits;
    add_offer(p, survey, offer, slot, 0, count_bits(bits));
}

INLINE void offer_span(Play *p, Survey *survey, Offer *offer, num slot, num count) {
    offer->bits = 0;
    add_offer(p, survey, offer, slot, 0, most(0, count));
}

/* No handful is larger than the limit on moves, since there are fewer handfuls than that. */
INLINE void offer_handfuls(Play *p, Survey *survey, Offer *offer, num slot, Handfuls these) {
    UNROLL(8)
    for (num kind = 0; kind < these.kinds; kind++)
        offer->first.arguments[slot + kind] = these.limits[kind];
    offer->fewest = (int32_t)most(0, least(these.fewest, MOVES_PER_ACTION));
    offer->largest = (int32_t)most(-1, least(these.largest, MOVES_PER_ACTION));
    add_offer(p, survey, offer, slot, these.kinds, count_handfuls(these));
}

/* These two end a survey, and give the number of legal moves. */
INLINE num from_offers(Play *p, const Survey *survey, Stream *stream, Move *picked) {
    if (!picked || RARELY(p->fault || !survey->count)) return survey->count;
    num rank = below(stream, survey->count);
    const Offer *offer = (Offer *)p->moves.at + survey->kept - 1;
    while (offer->before > rank) offer--;
    rank -= offer->before;
    *picked = offer->first;
    argument *varied = picked->arguments + offer->slot;
    if (HAS_HANDFULS && offer->kinds) handful_at(handfuls_of(offer), rank, varied);
    else *varied += (argument)(offer->bits ? select_bit(offer->bits, rank) : rank);
    return survey->count;
}

/* A phase that has few moves, legal or not, has them `all` in a table. */
INLINE num from_table(Play *p, const Move *all, Bits legal, bool picks, Stream *stream,
                      Move *picked) {
    num count = count_bits(legal);
    Move *listed = p->moves.at;
    if (!picks) EACH_BIT(left, legal) *listed++ = all[lowest_bit(left)];
    else if (!RARELY(p->fault || !count)) *picked = all[select_bit(legal, below(stream, count))];
    return count;
}
