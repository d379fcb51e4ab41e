// A job type for tests of the service: it takes as long, uses as much and fails as it is told to.
#include "api/types/job_type.h"

#include <unistd.h>
#include <xxhash.h>

#define MIB ((size_t)1 << 20)

typedef struct {
    int64_t seed, count, busy_ms, hidden_ms, work_mib, hidden_mib, claim_mib;
    int fault;
    Input data;
} Probe;

enum {
    FAULT_NONE,
    FAULT_LOAD,
    FAULT_RUN,
};

static const Param params[] = {
    {"seed", PARAM_INTEGER, offsetof(Probe, seed), "0", 0, PARAM_MAX_SEED,
     .description = "Picks the values."},
    {"count", PARAM_INTEGER, offsetof(Probe, count), "4", 0, 1e9, .description = "How many values to make."},
    {"busy_ms", PARAM_INTEGER, offsetof(Probe, busy_ms), "0", 0, 1e6, "ms",
     .description = "How long to take."},
    {"hidden_ms", PARAM_INTEGER, offsetof(Probe, hidden_ms), "0", 0, 1e6, "ms",
     .description = "Time to take that the estimate leaves out."},
    {"work_mib", PARAM_INTEGER, offsetof(Probe, work_mib), "0", 0, 1e9, "MiB",
     .description = "Memory to use."},
    {"hidden_mib", PARAM_INTEGER, offsetof(Probe, hidden_mib), "0", 0, 1e9, "MiB",
     .description = "Memory to use that the estimate leaves out."},
    {"claim_mib", PARAM_INTEGER, offsetof(Probe, claim_mib), "0", 0, 1e9, "MiB",
     .description = "Memory to put in the estimate, but not to use."},
    {"fault", PARAM_CHOICE, offsetof(Probe, fault), "\"none\"", .description = "Where to fail.",
     .choices = (const char *const[]){"none", "load", "run", NULL}},
    {"data", PARAM_INPUT, offsetof(Probe, data), .description = "Anything; its hash joins the seed.",
     .schema = "{\"type\": \"array\"}", .beside = "{\"invert\": {\"type\": \"boolean\"}}"},
    {0},
};

static void settle(void *fields, Faults *faults) {
    const Probe *probe = fields;
    if (probe->data.kind == INPUT_BYTES && probe->data.size == 0)
        faults_add(faults, "data", "is an empty file");
}

static Estimate estimate(const void *fields) {
    const Probe *probe = fields;
    size_t values = (size_t)probe->count * sizeof(uint32_t);
    return (Estimate){values, values + (size_t)(probe->work_mib + probe->claim_mib) * MIB,
                      .prefers_gpu = probe->count >= 1000, .cpu_ms = (double)probe->busy_ms,
                      .gpu_ms = (double)probe->busy_ms};
}

static uint64_t hash_input(const Input *input) {
    uint64_t hash = 0;
    if (input->kind == INPUT_BYTES)
        hash = XXH3_64bits(input->bytes, input->size);
    else if (input->kind == INPUT_JOB)
        hash = XXH3_64bits(input->result->arrays[0].data, array_bytes(&input->result->arrays[0]));
    else if (input->kind == INPUT_INLINE)
        hash = json_array_size(input->value);
    return json_is_true(json_object_get(input->value, "invert")) ? ~hash : hash;
}

static const void *load(Context *context, const void *fields) {
    const Probe *probe = fields;
    if (probe->fault == FAULT_LOAD)
        context_fail(context, STATUS_INVALID, "the data is spoilt");
    uint64_t *hash = CONTEXT_NEW_HOST(context, uint64_t, 1);
    if (hash)
        *hash = hash_input(&probe->data);
    return hash;
}

// Time that passes inside a report of progress has gone to other work, so it does not count.
static void keep_busy(Context *context, const char *stage, int64_t ms) {
    double spent = 0;
    while (context_progress(context, stage, ms > 0 ? spent / (double)ms : 1) && spent < (double)ms) {
        double began = clock_ms();
        usleep(2000);
        spent += clock_ms() - began;
    }
}

static void run(Context *context, const void *fields, const void *loaded, Result *result) {
    const Probe *probe = fields;
    context_alloc_filled(context, (size_t)(probe->work_mib + probe->hidden_mib), MIB, 1);
    keep_busy(context, "waiting", probe->busy_ms + probe->hidden_ms);
    if (probe->fault == FAULT_RUN)
        context_fail(context, STATUS_TOO_LARGE, "the probe passed its limit of 0");
    if (probe->count == 0)
        context_warn(context, "empty", "there are no values");

    // The tests' GPU has the host's memory, so plain C may fill it.
    uint32_t *values = CONTEXT_NEW(context, uint32_t, (size_t)probe->count);
    uint64_t state = (uint64_t)probe->seed ^ *(const uint64_t *)loaded;
    for (int64_t i = 0; values && i < probe->count; i++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        values[i] = (uint32_t)(state >> 32);
    }
    result_take(result, context, "values", ARRAY_U32, (size_t)probe->count, 0, values);
}

static json_t *summary(const Result *result) {
    return json_pack("{sI}", "values", (json_int_t)result_rows(result, "values"));
}

static void write_json(const WriteCall *call) {
    const uint32_t *values = result_data(call->result, "values");
    sink_text(call->sink, "{\"values\":[");
    for (size_t i = 0; i < result_rows(call->result, "values") && sink_ok(call->sink); i++) {
        sink_text(call->sink, i > 0 ? "," : "");
        sink_integer(call->sink, values[i]);
    }
    sink_text(call->sink, "]}\n");
}

typedef struct {
    int64_t size, busy_ms, work_mib, hidden_mib, claim_mib, background, layers;
    double scale;
    bool fail;
} Filler;

static const Param filler_options[] = {
    {"size", PARAM_INTEGER, offsetof(Filler, size), "0", 0, 1e10, "bytes", .description = "Padding to add."},
    {"busy_ms", PARAM_INTEGER, offsetof(Filler, busy_ms), "0", 0, 1e6, "ms",
     .description = "How long to take."},
    {"work_mib", PARAM_INTEGER, offsetof(Filler, work_mib), "0", 0, 1e9, "MiB",
     .description = "Memory to use."},
    {"hidden_mib", PARAM_INTEGER, offsetof(Filler, hidden_mib), "0", 0, 1e9, "MiB",
     .description = "Memory to use that the estimate leaves out."},
    {"claim_mib", PARAM_INTEGER, offsetof(Filler, claim_mib), "0", 0, 1e9, "MiB",
     .description = "Memory to put in the estimate, but not to use."},
    {"background", PARAM_COLOR, offsetof(Filler, background), "\"#fff\"", .description = "A colour to echo."},
    {"layers", PARAM_SET, offsetof(Filler, layers), "\"a,b\"", .description = "A set to echo.",
     .choices = (const char *const[]){"a", "b", "c", NULL}},
    {"scale", PARAM_NUMBER, offsetof(Filler, scale), "0.1", 0, 1, .description = "A number to echo."},
    {"fail", PARAM_BOOLEAN, offsetof(Filler, fail), "false", .description = "Whether to fail half way."},
    {0},
};

static size_t filler_memory(const Result *result, const void *options) {
    const Filler *filler = options;
    return (size_t)(filler->work_mib + filler->claim_mib) * MIB + MIB;
}

// One line that echoes the options and the input, then padding.
static void write_filler(const WriteCall *call) {
    const Filler *filler = call->options;
    context_alloc_filled(call->context, (size_t)(filler->work_mib + filler->hidden_mib), MIB, 1);
    sink_printf(call->sink, "%08x %d %g %zu\n", (unsigned)filler->background, (int)filler->layers,
                filler->scale, ((const Probe *)call->params)->data.size);
    for (int64_t i = 0; i < filler->size && sink_ok(call->sink); i++)
        sink_char(call->sink, (char)('a' + i % 26));
    keep_busy(call->context, "writing", filler->busy_ms);
    if (filler->fail)
        context_fail(call->context, STATUS_TOO_LARGE, "the text passed its limit of 0");
}

typedef struct {
    int64_t busy_ms, cpu_ms, hidden_mib;
} Swatch;

static const Param swatch_options[] = {
    {"busy_ms", PARAM_INTEGER, offsetof(Swatch, busy_ms), "0", 0, 1e6, "ms",
     .description = "How long to take."},
    {"cpu_ms", PARAM_INTEGER, offsetof(Swatch, cpu_ms), "1", 0, 1e6, "ms",
     .description = "The estimated time."},
    {"hidden_mib", PARAM_INTEGER, offsetof(Swatch, hidden_mib), "0", 0, 1e9, "MiB",
     .description = "Memory to use that the estimate leaves out."},
    {0},
};

// One grey pixel.
static Picture make_swatch(const WriteCall *call) {
    const Swatch *swatch = call->options;
    context_alloc_filled(call->context, (size_t)swatch->hidden_mib, MIB, 1);
    keep_busy(call->context, "painting", swatch->busy_ms);
    return (Picture){.width = 1, .height = 1, .pixels = context_alloc_filled(call->context, 1, 4, 0x80)};
}

static double swatch_cpu_ms(const Result *result, const void *options) {
    return (double)((const Swatch *)options)->cpu_ms;
}

// It takes as much time and memory as the job did.
static const void *make_atlas(const WriteCall *call) {
    const Probe *probe = call->params;
    keep_busy(call->context, "indexing", probe->busy_ms);
    return context_alloc_filled(call->context, (size_t)probe->work_mib * MIB + 1, 1, 'A');
}

static void write_tile(const WriteCall *call) {
    sink_printf(call->sink, "%c %u ", *(const char *)call->atlas,
                *(const uint32_t *)result_data(call->result, "values"));
    write_filler(call);
}

static const TileFile tiles[] = {
    {"{size}.txt",
     NULL,
     {"txt", "text/plain", "Filler.", true, filler_options, sizeof(Filler), write_tile, filler_memory,
      .make_atlas = make_atlas}},
    {0},
};

const JobType probe_type = {
    .name = "probe",
    .description = "A job for testing the service.",
    .params = params,
    .params_size = sizeof(Probe),
    .formats =
        (const Format[]){
            {"json", "application/json", "The values.", true, .write = write_json},
            {"txt", "text/plain", "Filler.", true, filler_options, sizeof(Filler), write_filler,
             filler_memory},
            {"png", "image/png", "A swatch.", FORMAT_OPTIONS(swatch_options, Swatch), .picture = make_swatch,
             .cpu_ms = swatch_cpu_ms, .raster_writer = png_write_picture},
            {0},
        },
    .arrays = (const PublicArray[]){{"values", ARRAY_U32, "[count]", "The values."}, {0}},
    .examples = (const Example[]){{"A few values", "{\"count\": 3}"}, {0}},
    .trials = (const Trial[]){{"Two values", "{\"count\": 2}", {"png"}}, {0}},
    .tiles = tiles,
    .writers_read_inputs = true,
    .settle = settle,
    .estimate = estimate,
    .load = load,
    .run = run,
    .summary = summary,
};
