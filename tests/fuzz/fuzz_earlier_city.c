// An earlier job as `existing_roads`, which `sprawl run` takes from any file. Few random bytes are a city, so
// these damage a sound one. If it still passes the check, a site of it is grown again and written.
#include "tests/fuzz/fuzz.h"

#include "api/io/json.h"
#include "api/request/draft.h"
#include "api/request/run.h"
#include "kernels/math/math.h"

#include <sys/mman.h>
#include <unistd.h>

#define MAX_MEMORY ((size_t)256 << 20)

// Its motorway crosses a street, so it has every array.
#define SOUND_CITY                                                                                           \
    "{\"world_width\": 400, \"buildings\": true, \"landscape\": \"plain\", \"urban_share\": 1, "             \
    "\"bounds\": [11, 50, 11.006, 50.004], \"existing_roads\": {\"lines\": ["                                \
    "{\"points\": [[0, 60], [400, 90]], \"class\": \"motorway\", \"name\": \"A1\"}, "                        \
    "{\"points\": [[200, 0], [220, 400]]}]}}"
#define REGROWTH "{\"buildings\": true, \"site\": {\"polygons\": [[[100, 150], [300, 150], [300, 350]]]}}"

typedef struct {
    uint8_t array;
    uint8_t offset[2];
    uint8_t value;
} Damage;

// Takes over `params`. Returns whether the job has succeeded. Close the run and free the request either way.
static bool run_road(json_t *params, Request *request, Run *run) {
    json_t *body = json_pack("{ss so}", "type", "road", "params", params);
    PathSource source = path_source(".");
    Problem problem = {0};
    bool is_accepted = request_read(request, body, &source.base, &problem);
    problem_clear(&problem);
    json_decref(body);
    run_open(run, request, backend_cpu(), 1, MAX_MEMORY);
    if (is_accepted && run_all(run))
        return true;
    REQUIRE(!is_accepted || run_failure(run)->status != STATUS_INTERNAL);
    return false;
}

static const Run *sound_city(void) {
    static Request request;
    static Run run;
    if (!request.type)
        REQUIRE(run_road(json_constant(SOUND_CITY), &request, &run));
    return &run;
}

static void write_to(int file, const Run *run, const Result *result, const Format *format) {
    Problem problem = {0};
    View view = {0};
    REQUIRE(view_read(&view, format, NULL, &problem));
    Context context;
    context_open(&context, backend_cpu(), 1);
    Sink sink;
    sink_open(&sink, &context, sink_to_descriptor, &file);
    view_write(&view, result, &run->label, run->request->params, NULL, &sink);
    REQUIRE(context.status != STATUS_INTERNAL);
    context_close(&context);
    view_free(&view);
}

static void store_damaged(int file, const Damage *damages, size_t count) {
    Result result = sound_city()->result;
    for (Array *array = result.arrays; array < result.arrays + result.count; array++) {
        array->data =
            memcpy(allocate(array_bytes(array)), array->data ? array->data : "", array_bytes(array));
        array->owned = true;
    }
    for (const Damage *damage = damages; damage < damages + count; damage++) {
        const Array *array = &result.arrays[damage->array % result.count];
        size_t offset = (size_t)damage->offset[0] << 8 | damage->offset[1];
        if (array_bytes(array) > 0)
            ((uint8_t *)array->data)[offset % array_bytes(array)] = damage->value;
    }
    write_to(file, sound_city(), &result, &stored_format);
    result_free(&result);
}

static void write_formats(const Run *run) {
    int file = memfd_create("format", MFD_CLOEXEC);
    for (const Format *format = run->request->type->formats; format->name; format++)
        if (strstr("json osm ply", format->name))
            write_to(file, run, &run->result, format);
    close(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    int file = memfd_create("result", MFD_CLOEXEC);
    store_damaged(file, (const Damage *)bytes, size / sizeof(Damage));
    json_t *params = json_constant(REGROWTH);
    json_object_set_new(params, "existing_roads",
                        json_pack("{so}", "path", json_sprintf("/proc/self/fd/%d", file)));
    Request request;
    Run run;
    bool has_succeeded = run_road(params, &request, &run);
    REQUIRE(has_succeeded || size >= sizeof(Damage));
    if (has_succeeded)
        write_formats(&run);
    run_close(&run);
    request_free(&request);
    close(file);
    return 0;
}
