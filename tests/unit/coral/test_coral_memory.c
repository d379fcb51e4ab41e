// The memory that a coral's formats claim, against what the arena really held.
#include "tests/unit/support.h"

#include "api/request/draft.h"
#include "api/request/query.h"

#define MOST_EXCESS 3.0
#define FIXED_ALLOWANCE ((double)(24 << 20))
#define PRINTING_ALLOWANCE ((double)(100 << 20)) // the size of a foot is not known beforehand
#define SKIN_ALLOWANCE ((double)(48 << 20))      // nor is that of a normal map

static void discard(Context *context, void *target, const void *bytes, size_t size) {
}

static void judge(TestJob *job, const char *format, const char *query, double allowance) {
    json_t *options = json_object();
    query_parse(options, query);
    View view = {0};
    assert_true(
        view_read(&view, type_find_format(job->request.type, format, &job->problem), options, &job->problem));
    Context context;
    context_open(&context, backend_cpu(), 2);
    Sink sink;
    sink_open(&sink, &context, discard, NULL);
    assert_true(view_write(&view, job->result, &job->run.label, job->request.params, NULL, &sink));
    context_close(&context);
    double claimed = (double)view_memory(&view, job->result), peak = (double)context.host_peak;
    if (claimed < peak || claimed > MOST_EXCESS * peak + allowance)
        fail_msg("%s?%s claims %.0f bytes and takes %.0f", format, query, claimed, peak);
    view_free(&view);
    json_decref(options);
}

static void formats_take_no_more_than_they_claim(void **state) {
    const char *params[] = {
        "\"particles\": 12000",
        "\"particles\": 3000, \"form\": \"massive\"",
        "\"particles\": 3000, \"form\": \"plate\"",
        "\"particles\": 3000, \"form\": \"reef\", \"seeds\": 9",
        "\"particles\": 1500, \"seeds\": 1000",
        "\"particles\": 100, \"seeds\": [[-4096, 0, 0], [4096, 4096, 4096]]",
    };
    const char *views[][2] = {
        {"png", "width=300"},   {"png", "width=100&style=cubes"}, {"ply", "style=smooth"},
        {"ply", "style=cubes"}, {"ply", "style=voxels"},          {"ply", "max_triangles=16000"},
    };
    for (size_t i = 0; i < COUNT_OF(params); i++) {
        TestJob *job = test_run(2, "{\"type\": \"coral\", \"params\": {%s}}", params[i]);
        for (size_t view = 0; view < COUNT_OF(views); view++)
            judge(job, views[view][0], views[view][1], FIXED_ALLOWANCE);
        judge(job, "ply", "base=true&max_triangles=1000", PRINTING_ALLOWANCE);
        judge(job, "glb", "max_triangles=16000&surface=polyps", SKIN_ALLOWANCE);
        test_job_free(job);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(formats_take_no_more_than_they_claim)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
