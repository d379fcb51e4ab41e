// Each primitive cuts its input into slices. It sums each slice in parallel, combines the sums in order, and
// then makes a second parallel pass over the slices. A small input is a single slice, and so runs on one
// thread.
#include "kernels/runtime/cpu_primitives.h"

#include "kernels/math/math.h"

enum {
    MAX_SLICES = 64,
    MIN_SLICE_SIZE = 1 << 16,
    MAX_DIGIT_BITS = 11,
};

typedef struct {
    size_t count, items;
} Slices;

static Slices slices_of(size_t items) {
    return (Slices){CLAMP(items / MIN_SLICE_SIZE, 1, MAX_SLICES), items};
}

static size_t slice_start(Slices slices, size_t slice) {
    return slices.items * slice / slices.count;
}

typedef struct {
    Slices slices;
    uint32_t *values; // scanned in place, or the indices that compact lists
    const uint8_t *keep;
    uint32_t sums[MAX_SLICES];
} SliceScan;

static void sum_slice(void *state, size_t slice, int thread) {
    SliceScan *scan = state;
    size_t begin = slice_start(scan->slices, slice), end = slice_start(scan->slices, slice + 1);
    uint32_t sum = 0;
    if (scan->keep)
        for (size_t i = begin; i < end; i++)
            sum += scan->keep[i] != 0;
    else
        for (size_t i = begin; i < end; i++)
            sum += scan->values[i];
    scan->sums[slice] = sum;
}

static uint32_t scan_serially(uint32_t *values, size_t count, uint32_t sum) {
    for (size_t i = 0; i < count; i++) {
        uint32_t value = values[i];
        values[i] = sum;
        sum += value;
    }
    return sum;
}

static void scan_slice(void *state, size_t slice, int thread) {
    SliceScan *scan = state;
    size_t begin = slice_start(scan->slices, slice), end = slice_start(scan->slices, slice + 1);
    scan_serially(scan->values + begin, end - begin, scan->sums[slice]);
}

static void compact_slice(void *state, size_t slice, int thread) {
    SliceScan *scan = state;
    uint32_t *out = scan->values + scan->sums[slice];
    size_t end = slice_start(scan->slices, slice + 1);
    for (size_t i = slice_start(scan->slices, slice); i < end; i++)
        if (scan->keep[i])
            *out++ = (uint32_t)i;
}

static uint32_t scan_then(Context *context, SliceScan *scan, void (*second_pass)(void *, size_t, int)) {
    context_parallel(context, scan->slices.count, sum_slice, scan);
    uint32_t total = scan_serially(scan->sums, scan->slices.count, 0);
    context_parallel(context, scan->slices.count, second_pass, scan);
    return total;
}

uint32_t cpu_scan(Context *context, uint32_t *values, size_t count) {
    return scan_then(context, &(SliceScan){.slices = slices_of(count), .values = values}, scan_slice);
}

uint32_t cpu_compact(Context *context, const uint8_t *keep, size_t count, uint32_t *indices) {
    SliceScan scan = {.slices = slices_of(count), .values = indices, .keep = keep};
    return scan_then(context, &scan, compact_slice);
}

// One pass of a least-significant-digit radix sort.
typedef struct {
    Slices slices;
    uint64_t *keys, *keys_out;
    uint32_t *values, *values_out;
    int shift;
    size_t digits;
    // For each slice and digit: first how many keys have it, and after place_digits where the next one goes.
    uint32_t *places;
} SortPass;

static void count_digits(void *state, size_t slice, int thread) {
    const SortPass pass = *(SortPass *)state;
    uint32_t *counts = pass.places + slice * pass.digits;
    memset(counts, 0, pass.digits * sizeof *counts);
    size_t end = slice_start(pass.slices, slice + 1);
    for (size_t i = slice_start(pass.slices, slice); i < end; i++)
        counts[(pass.keys[i] >> pass.shift) & (pass.digits - 1)]++;
}

static void place_digits(const SortPass *pass) {
    uint32_t sum = 0;
    for (size_t digit = 0; digit < pass->digits; digit++)
        for (size_t slice = 0; slice < pass->slices.count; slice++)
            sum = scan_serially(&pass->places[slice * pass->digits + digit], 1, sum);
}

static void move_keys(void *state, size_t slice, int thread) {
    const SortPass pass = *(SortPass *)state;
    uint32_t *places = pass.places + slice * pass.digits;
    size_t end = slice_start(pass.slices, slice + 1);
    for (size_t i = slice_start(pass.slices, slice); i < end; i++) {
        uint32_t place = places[(pass.keys[i] >> pass.shift) & (pass.digits - 1)]++;
        pass.keys_out[place] = pass.keys[i];
        if (pass.values)
            pass.values_out[place] = pass.values[i];
    }
}

static void swap_buffers(SortPass *pass) {
    SortPass old = *pass;
    pass->keys = old.keys_out;
    pass->keys_out = old.keys;
    pass->values = old.values_out;
    pass->values_out = old.values;
}

void cpu_sort(Context *context, uint64_t *keys, uint32_t *values, size_t count, int key_bits) {
    int passes = (key_bits + MAX_DIGIT_BITS - 1) / MAX_DIGIT_BITS;
    int digit_bits = (key_bits + passes - 1) / passes;
    SortPass pass = {
        .slices = slices_of(count), .keys = keys, .values = values, .digits = (size_t)1 << digit_bits};
    pass.keys_out = CONTEXT_NEW(context, uint64_t, count);
    pass.values_out = values ? CONTEXT_NEW(context, uint32_t, count) : NULL;
    pass.places = CONTEXT_NEW(context, uint32_t, pass.slices.count * pass.digits);
    for (; pass.shift < key_bits; pass.shift += digit_bits) {
        context_parallel(context, pass.slices.count, count_digits, &pass);
        if (!context_ok(context))
            return;
        place_digits(&pass);
        context_parallel(context, pass.slices.count, move_keys, &pass);
        swap_buffers(&pass);
    }
    if (pass.keys != keys) {
        context_copy(context, keys, pass.keys, count * sizeof *keys);
        context_copy(context, values, pass.values, values ? count * sizeof *values : 0);
    }
}

typedef struct {
    Slices slices;
    const uint64_t *values;
    Reduction reduction;
    uint64_t answers[MAX_SLICES];
} Reduce;

static uint64_t reduce_serially(const uint64_t *values, size_t count, Reduction reduction) {
    uint64_t answer = values[0];
    for (size_t i = 1; i < count; i++)
        if (reduction == REDUCE_SUM)
            answer += values[i];
        else
            answer = reduction == REDUCE_MIN ? MIN(answer, values[i]) : MAX(answer, values[i]);
    return answer;
}

static void reduce_slice(void *state, size_t slice, int thread) {
    Reduce *reduce = state;
    size_t begin = slice_start(reduce->slices, slice), end = slice_start(reduce->slices, slice + 1);
    reduce->answers[slice] = reduce_serially(reduce->values + begin, end - begin, reduce->reduction);
}

uint64_t cpu_reduce(Context *context, const uint64_t *values, size_t count, Reduction reduction) {
    Reduce reduce = {.slices = slices_of(count), .values = values, .reduction = reduction};
    context_parallel(context, reduce.slices.count, reduce_slice, &reduce);
    return reduce_serially(reduce.answers, reduce.slices.count, reduction);
}
