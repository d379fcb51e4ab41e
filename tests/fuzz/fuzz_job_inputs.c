// Stored results as the inputs of other jobs, which `sprawl run` takes from any file. The bytes describe
// arrays of any type, shape and content, in a file that is otherwise sound. That file goes to every
// parameter that takes one, and each job that is accepted is run and written.
#include "tests/fuzz/fuzz.h"

#include "api/io/json.h"
#include "api/request/draft.h"
#include "api/request/run.h"
#include "kernels/math/math.h"

#include <sys/mman.h>
#include <unistd.h>

#define MAX_MEMORY ((size_t)256 << 20)
#define MAX_COLUMNS 8

// The first byte picks the job's type. The arrays follow, each as these four bytes and then its values.
typedef struct {
    uint8_t name, type, rows, columns;
} ArrayHeading;

static void read_arrays(const uint8_t *bytes, size_t size, Result *result) {
    static const char *const names[] = {"positions",     "vertices", "place_on_earth", "labels",
                                        "geo_transform", "geo_keys", "geo_numbers",    "geo_text"};
    while (size >= sizeof(ArrayHeading)) {
        const ArrayHeading *heading = (const ArrayHeading *)bytes;
        Array array = {.type = heading->type % (ARRAY_F64 + 1),
                       .rows = heading->rows,
                       .columns = heading->columns % (MAX_COLUMNS + 1),
                       .data = heading + 1};
        snprintf(array.name, sizeof array.name, "%s", names[heading->name % COUNT_OF(names)]);
        size_t length = sizeof *heading + array_bytes(&array);
        if (length > size || result_find(result, array.name))
            return;
        result->arrays[result->count++] = array;
        bytes += length;
        size -= length;
    }
}

static int store_in_file(const Result *result, const ResultLabel *label) {
    int file = memfd_create("result", MFD_CLOEXEC);
    Context context;
    context_open(&context, backend_cpu(), 1);
    Sink sink;
    sink_open(&sink, &context, sink_to_descriptor, &file);
    REQUIRE(view_write(&(View){&stored_format}, result, label, NULL, NULL, &sink));
    context_close(&context);
    return file;
}

static void write_format(const Run *run, const Format *format) {
    json_t *query = params_find(format->options, "width") ? json_pack("{ss}", "width", "32") : NULL;
    Problem problem = {0};
    View view = {0};
    REQUIRE(view_read(&view, format, query, &problem));
    Context context;
    context_open(&context, backend_cpu(), 1);
    SinkMemory memory = {0};
    Sink sink;
    sink_open(&sink, &context, sink_to_memory, &memory);
    view_write(&view, &run->result, &run->label, run->request->params, NULL, &sink);
    REQUIRE(context.status != STATUS_INTERNAL);
    context_close(&context);
    free(memory.bytes);
    view_free(&view);
    json_decref(query);
}

// A picture of a solid is slow to light, and reads nothing of the input that the other formats do not.
static void run_and_write(const Request *request) {
    const JobType *type = request->type;
    type->estimate(request->params);
    Run run;
    run_open(&run, request, backend_cpu(), 1, MAX_MEMORY);
    bool succeeded = run_all(&run);
    REQUIRE(succeeded || run_failure(&run)->status != STATUS_INTERNAL);
    for (const Format *format = type->formats; succeeded && type->writers_read_inputs && format->name;
         format++)
        if (strcmp(format->name, "png") != 0)
            write_format(&run, format);
    run_close(&run);
}

static void try_param(const JobType *type, const Param *param, const char *path) {
    json_t *reference = json_pack("{ss}", "path", path), *params = json_pack("{so}", param->name, reference);
    if (strcmp(type->name, "road") == 0) {
        json_object_set_new(reference, "at", json_pack("[[ii]]", 0, 0));
        json_object_set_new(params, "world_width", json_integer(200));
        json_object_set_new(params, "world_height", json_integer(200));
    }
    json_t *body = json_pack("{ss so}", "type", type->name, "params", params);
    PathSource source = path_source(".");
    Problem problem = {0};
    Request request;
    if (request_read(&request, body, &source.base, &problem))
        run_and_write(&request);
    request_free(&request);
    problem_clear(&problem);
    json_decref(body);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char *const types[] = {"road", "coral", "hull", "segment", "unknown"};
    if (size == 0)
        return 0;
    ResultLabel label = {0};
    snprintf(label.type, sizeof label.type, "%s", types[bytes[0] % COUNT_OF(types)]);
    Result result = {0};
    read_arrays(bytes + 1, size - 1, &result);
    result_digest(&result, label.digest);
    int file = store_in_file(&result, &label);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    for (const JobType *const *type = job_types; *type; type++)
        FOR_EACH_PARAM (param, (*type)->params)
            if (param->kind == PARAM_INPUT)
                try_param(*type, param, path);
    close(file);
    return 0;
}
