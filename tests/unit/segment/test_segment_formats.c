// The memory and the bytes of a segment job's formats, at a coarser level and simplified.
#include "tests/unit/support.h"

static TestJob *run_nested(void) {
    json_t *params = json_loads(job_type_find("segment")->examples[0].params, 0, NULL);
    TestJob *job = test_run(2,
                            "{\"type\": \"segment\", \"params\": {\"image\": \"%s\", \"scales\": [12, 40],"
                            " \"indices\": {\"green\": [2, 1]}}}",
                            json_string_value(json_object_get(params, "image")));
    json_decref(params);
    return job;
}

static void formats_keep_to_their_memory_and_bytes(void **state) {
    static const char *const views[][2] = {
        {"png", "level=1&borders=true&width=200"},
        {"svg", "level=1&simplify=2"},
        {"geojson", "level=1&simplify=2"},
        {"gpkg", "level=1&simplify=2"},
        {"fgb", "level=1&simplify=2"},
        {"csv", "simplify=1"},
        {"csv", "polygons=false"},
        {"npy", "level=1"},
        {"tiff", "level=1"},
        {"safetensors", "level=1"},
    };
    TestJob *job = run_nested();
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
        test_format_memory_suffices(job, views[i][0], views[i][1]);
        test_format_is_same_everywhere(job, views[i][0], views[i][1]);
    }
    test_job_free(job);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(formats_keep_to_their_memory_and_bytes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
