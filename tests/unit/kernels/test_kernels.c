// The context, the primitives and the portable arithmetic, against plain loops and libm.
#include "kernels/math/math.h"
#include "kernels/math/random.h"
#include "kernels/runtime/primitives.h"
#include "kernels/runtime/progress.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

static const size_t sizes[] = {0, 1, 2, 1000, 200003};

// Runs a check at each size on one thread, on three, and on the GPU if there is one.
static void everywhere(void (*check)(Context *context, size_t count)) {
    const char *why;
    const Backend *backends[] = {backend_cpu(), backend_cpu(), backend_gpu(&why)};
    for (size_t i = 0; i < COUNT_OF(backends) && backends[i]; i++) {
        for (size_t size = 0; size < COUNT_OF(sizes); size++) {
            Context context;
            context_open(&context, backends[i], i == 0 ? 1 : 3);
            check(&context, sizes[size]);
            assert_true(context_ok(&context));
            context_close(&context);
        }
    }
}

static void *on_device(Context *context, const void *host, size_t bytes) {
    void *memory = context_alloc(context, bytes, 1);
    context_upload(context, memory, host, bytes);
    return memory;
}

static void check_scan(Context *context, size_t count) {
    uint32_t *values = CONTEXT_NEW_HOST(context, uint32_t, count), sum = 0;
    for (size_t i = 0; i < count; i++)
        values[i] = random_hash(1, i) % 9;
    uint32_t *scanned = on_device(context, values, count * sizeof *values);
    uint32_t total = primitive_scan(context, scanned, count);
    scanned = context_export(context, scanned, count * sizeof *values);
    for (size_t i = 0; i < count; sum += values[i++])
        assert_int_equal(scanned[i], sum);
    assert_int_equal(total, sum);
    free(scanned);
}

static void check_compact(Context *context, size_t count) {
    uint8_t *keep = CONTEXT_NEW_HOST(context, uint8_t, count);
    for (size_t i = 0; i < count; i++)
        keep[i] = random_hash(2, i) % 3;
    uint32_t *indices = CONTEXT_NEW(context, uint32_t, count), seen = 0;
    uint32_t kept = primitive_compact(context, context_import(context, keep, count), count, indices);
    indices = context_export(context, indices, kept * sizeof *indices);
    for (size_t i = 0; i < count; i++)
        if (keep[i])
            assert_int_equal(indices[seen++], i);
    assert_int_equal(kept, seen);
    free(indices);
}

static void check_sort_with(Context *context, size_t count, int bits) {
    uint64_t *keys = CONTEXT_NEW_HOST(context, uint64_t, count);
    uint32_t *order = CONTEXT_NEW_HOST(context, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        keys[i] = random_hash(3, i) >> (64 - bits);
        order[i] = (uint32_t)i;
    }
    uint64_t *sorted = on_device(context, keys, count * sizeof *keys);
    order = on_device(context, order, count * sizeof *order);
    primitive_sort(context, sorted, order, count, bits);
    sorted = context_export(context, sorted, count * sizeof *sorted);
    order = context_export(context, order, count * sizeof *order);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(sorted[i], keys[order[i]]);
        assert_true(i == 0 || sorted[i - 1] < sorted[i] ||
                    (sorted[i - 1] == sorted[i] && order[i - 1] < order[i]));
    }
    free(sorted);
    free(order);
}

static void check_sort(Context *context, size_t count) {
    check_sort_with(context, count, 5);
    check_sort_with(context, count, 23);
    check_sort_with(context, count, 64);
}

static void check_reduce(Context *context, size_t count) {
    uint64_t *values = CONTEXT_NEW_HOST(context, uint64_t, count), sum = 0, least = UINT64_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        values[i] = random_hash(4, i);
        sum += values[i];
        least = MIN(least, values[i]);
        most = MAX(most, values[i]);
    }
    const uint64_t *imported = context_import(context, values, count * sizeof *values);
    assert_int_equal(primitive_reduce(context, imported, count, REDUCE_SUM), sum);
    assert_int_equal(primitive_reduce(context, imported, count, REDUCE_MIN), least);
    assert_int_equal(primitive_reduce(context, imported, count, REDUCE_MAX), most);
}

static void scan_sums_what_came_before(void **state) {
    everywhere(check_scan);
}

static void compact_lists_what_is_kept(void **state) {
    everywhere(check_compact);
}

static void sort_is_stable(void **state) {
    everywhere(check_sort);
}

static void reduce_agrees_with_a_loop(void **state) {
    everywhere(check_reduce);
}

static void arithmetic_agrees_with_libm(void **state) {
    for (uint64_t i = 0; i < 20000; i++) {
        double x = 20 * random_signed(5, i), y = 20 * random_signed(6, i);
        assert_true(fabs(math_sin(x) - sin(x)) < 1e-14);
        assert_true(fabs(math_cos(x) - cos(x)) < 1e-14);
        assert_true(fabs(math_atan2(y, x) - atan2(y, x)) < 1e-14);
        assert_true(fabs(math_exp(x) / exp(x) - 1) < 1e-14);
        assert_true(fabs(math_log(exp(x)) - x) < 1e-14);
        assert_true(math_floor(x) == floor(x));
    }
}

static void the_arena_keeps_to_its_limit(void **state) {
    Context context;
    context_open(&context, backend_cpu(), 1);
    context.memory_limit = 1000;
    uint64_t mark = context_mark(&context);
    assert_non_null(context_alloc(&context, 800, 1));
    context_release(&context, mark);
    assert_non_null(context_alloc(&context, 900, 1));
    assert_null(context_alloc(&context, 200, 1));
    assert_int_equal(context.status, STATUS_OUT_OF_MEMORY);
    assert_null(context_alloc(&context, 1, 1));
    context_close(&context);
    assert_int_equal(context.host_peak, 900);
    assert_int_equal(context.host_bytes, 0);
}

static bool grant_up_to_a_hundred(void *listener, size_t more_bytes) {
    return more_bytes <= 100;
}

static void the_owner_may_raise_the_limit_or_refuse(void **state) {
    Context context;
    context_open(&context, backend_cpu(), 1);
    context.memory_limit = 1000;
    context.ask_for_memory = grant_up_to_a_hundred;
    assert_non_null(context_alloc(&context, 1060, 1));
    assert_int_equal(context.memory_limit, 1060);
    assert_null(context_alloc(&context, 101, 1));
    assert_int_equal(context.status, STATUS_OUT_OF_MEMORY);
    assert_int_equal(context.memory_limit, 1060);
    context_close(&context);
}

static void count_report(void *listener, const char *stage, double fraction) {
    assert_string_equal(stage, "long");
    assert_true(fraction == 0.25);
    ++*(int *)listener;
}

static void a_stale_report_is_repeated_before_the_next_step(void **state) {
    int reports = 0;
    Context context;
    context_open(&context, backend_cpu(), 1);
    context.on_progress = count_report;
    context.listener = &reports;
    context_progress(&context, "long", 0.25);
    usleep((useconds_t)(2000 * PROGRESS_INTERVAL_MS));
    primitive_scan(&context, (uint32_t[]){1, 2}, 2);
    assert_int_equal(reports, 2);
    context_close(&context);
}

static void cancel_at_ten(void *state, size_t index, int thread) {
    Context *context = state;
    assert_true(index <= 10);
    context->cancel = index == 10;
}

static void a_cancel_stops_parallel_work(void **state) {
    Context context;
    context_open(&context, backend_cpu(), 1);
    context_parallel(&context, 1000, cancel_at_ten, &context);
    assert_int_equal(context.status, STATUS_CANCELED);
    context_close(&context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scan_sums_what_came_before),
        cmocka_unit_test(compact_lists_what_is_kept),
        cmocka_unit_test(sort_is_stable),
        cmocka_unit_test(reduce_agrees_with_a_loop),
        cmocka_unit_test(arithmetic_agrees_with_libm),
        cmocka_unit_test(the_arena_keeps_to_its_limit),
        cmocka_unit_test(the_owner_may_raise_the_limit_or_refuse),
        cmocka_unit_test(a_stale_report_is_repeated_before_the_next_step),
        cmocka_unit_test(a_cancel_stops_parallel_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
