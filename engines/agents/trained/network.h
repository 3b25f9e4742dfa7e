/* A network with one hidden layer, whose inputs are few among many.

   Floats are added in a fixed order, eight side by side, so every build gives the same bits. */

typedef float Floats __attribute__((vector_size(32), aligned(4)));
typedef int32_t Flags __attribute__((vector_size(32), aligned(4)));
#define EACH_PART(part) _Pragma("GCC unroll 8") for (int part = 0; part < WIDTH / 8; part++)

/* A value for each unit of the hidden layer. */
typedef struct {
    Floats parts[WIDTH / 8];
} Layer;

/* A feature that is present: its row of the weights, and how much of it there is. */
typedef struct {
    int32_t row;
    float amount;
} Input;

enum { POLICY_HEAD = ROWS - 2, VALUE_HEAD };
/* What a unit passes on below zero. With nothing, units could die. */
#define LEAK 0.1f

INLINE void add_layer(Layer *sum, const Layer *layer, float times) {
    EACH_PART(part) sum->parts[part] += layer->parts[part] * times;
}

INLINE void add_rows(Layer *to, const Layer *weights, const Input *input, const Input *end) {
    Layer sum = *to;
    for (; input < end; input++) add_layer(&sum, weights + input->row, input->amount);
    *to = sum;
}

INLINE float dot(const Layer *one, const Layer *other) {
    Floats sums = {0};
    EACH_PART(part) sums += one->parts[part] * other->parts[part];
    return ((sums[0] + sums[4]) + (sums[2] + sums[6])) +
           ((sums[1] + sums[5]) + (sums[3] + sums[7]));
}

/* Lets `signal` through the units, which are open where their `sums` are above zero. */
INLINE void gate(Layer *passed, const Layer *signal, const Layer *sums) {
    EACH_PART(part) {
        Floats whole = signal->parts[part];
        Flags is_open = sums->parts[part] > (Floats){0};
        passed->parts[part] =
            (Floats)(((Flags)whole & is_open) | ((Flags)(whole * LEAK) & ~is_open));
    }
}

/* For a power of at most 0, within 1% while it matters. It needs no maths library. */
INLINE float rough_exp(float power) {
    float root = power > -40 ? 1 + power / 256 + power * power / 131072 : 0;
    for (int times = 0; times < 8; times++) root *= root;
    return root;
}

INLINE float uniform_float(Stream *stream) { return (float)below(stream, 1 << 24) / (1 << 24); }

/* A number is read as ramps, each of which rises from 0 to 1 over a stretch. The stretches are 1
   long up to 8, and then four to each doubling. This gives the ramps below it, and a part of the
   next. */
INLINE float ramps_below(num value) {
    num size = least(value < 0 ? -value : value, LARGEST);
    if (size <= 8) return (float)value;
    int shift = 61 - __builtin_clzll((uint64_t)size);
    float height = (float)(4 * shift) + (float)size / (float)(1 << shift);
    return value < 0 ? -height : height;
}
