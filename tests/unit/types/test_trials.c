// `sprawl check --quick` must give a GPU every kernel and every primitive. This runs it on the stand-in card,
// and holds what was launched there against the headers in kernels/.
#include "tests/unit/support.h"

#include "kernels/math/math.h"
#include "server/cli/check.h"
#include "tests/unit/two_memories.h"

#include <glob.h>

enum {
    THREADS = 2,
};

// No request gives these to a GPU.
static const char *const cpu_only_kernels[] = {
    "body_sample_bricks", // a GPU runs body_sample_rows instead
    "plot_count_slices",  // and plot_count_points
    "road_key_tips",      // these two sort tips for a CPU's caches
    "road_move_tips",
    "cover_sample", // for the formats of shapes, which are written on the CPU
};

static const char *const primitives[] = {"scan", "compact", "sort of keys", "sort of pairs", "reduce"};

static const Backend *card;
static json_t *used; // its keys are the kernels and the primitives that the card was given
static bool has_agreed;
static char *report;

static void note(const char *name) {
    json_object_set_new(used, name, json_true());
}

static void launch(Context *context, const Kernel *kernel, uint32_t count, const void *args) {
    note(kernel->name);
    card->launch(context, kernel, count, args);
}

static uint32_t scan(Context *context, uint32_t *values, size_t count) {
    note("scan");
    return card->scan(context, values, count);
}

static uint32_t compact(Context *context, const uint8_t *keep, size_t count, uint32_t *indices) {
    note("compact");
    return card->compact(context, keep, count, indices);
}

static void sort(Context *context, uint64_t *keys, uint32_t *values, size_t count, int key_bits) {
    note(values ? "sort of pairs" : "sort of keys");
    card->sort(context, keys, values, count, key_bits);
}

static uint64_t reduce(Context *context, const uint64_t *values, size_t count, Reduction reduction) {
    note("reduce");
    return card->reduce(context, values, count, reduction);
}

static int run_trials(void **state) {
    Context context;
    card = two_memories_open(&context, THREADS);
    Backend watched = *card;
    watched.launch = launch;
    watched.scan = scan;
    watched.compact = compact;
    watched.sort = sort;
    watched.reduce = reduce;
    used = json_object();
    size_t size;
    FILE *file = open_memstream(&report, &size);
    has_agreed = check_gpu(&(Hardware){&watched, .threads = THREADS}, true, file);
    context_close(&context);
    return fclose(file);
}

static int free_findings(void **state) {
    json_decref(used);
    free(report);
    return 0;
}

static void add_declared_kernels(const char *path, json_t *names) {
    FILE *file = fopen(path, "re");
    assert_non_null(file);
    char line[256], name[64];
    while (fgets(line, sizeof line, file))
        if (sscanf(line, " KERNEL_DECLARE(%63[a-z0-9_]", name) == 1)
            json_object_set_new(names, name, json_true());
    fclose(file);
}

// The names are the object's keys. The macros in kernels/runtime/ declare no kernel themselves.
static json_t *declared_kernels(void) {
    glob_t headers;
    assert_int_equal(glob("kernels/*/*.h", 0, NULL, &headers), 0);
    json_t *names = json_object();
    for (size_t i = 0; i < headers.gl_pathc; i++)
        if (!strstr(headers.gl_pathv[i], "/runtime/"))
            add_declared_kernels(headers.gl_pathv[i], names);
    globfree(&headers);
    return names;
}

// Prints each key of `names` that `among` lacks, and returns how many there are.
static int print_missing(json_t *names, const json_t *among, const char *complaint) {
    int count = 0;
    const char *name;
    json_t *value;
    json_object_foreach (names, name, value) {
        if (json_object_get(among, name))
            continue;
        print_error("%s %s\n", name, complaint);
        count++;
    }
    return count;
}

static void every_trial_agrees_with_the_cpu(void **state) {
    if (!has_agreed)
        fputs(report, stderr);
    assert_true(has_agreed);
}

static void the_trials_launch_every_kernel(void **state) {
    json_t *wanted = declared_kernels();
    for (size_t i = 0; i < COUNT_OF(cpu_only_kernels); i++)
        assert_int_equal(json_object_del(wanted, cpu_only_kernels[i]), 0);
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        json_object_set_new(wanted, primitives[i], json_true());
    int faults =
        print_missing(wanted, used, "is launched by no trial: add one to its type's trials.c") +
        print_missing(used, wanted, "ran on the card, but is listed as the CPU's or is in no header");
    json_decref(wanted);
    assert_int_equal(faults, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_trial_agrees_with_the_cpu),
        cmocka_unit_test(the_trials_launch_every_kernel),
    };
    return cmocka_run_group_tests(tests, run_trials, free_findings);
}
