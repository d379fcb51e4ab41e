// tests/e2e/types/collider.test.mjs judges the parts themselves.
#include "tests/unit/support.h"

#include "api/types/collider/examples.h"
#include "api/types/points/request.h"
#include "engine/collider/collider.h"
#include "tests/unit/two_memories.h"

#define MUG "{\"type\": \"collider\", \"params\": {\"max_parts\": 5, " MUG_MESH "}}"

static void the_digest_is_pinned(void **state) {
    test_digest_is("ee90af077c40cc1295c51398afc769ae", "%s", MUG);
}

static void *host_copy(Context *context, const void *data, size_t bytes) {
    return memcpy(context_alloc_host(context, bytes, 1), data, bytes);
}

static void the_two_memories_are_kept_apart(void **state) {
    TestJob *job = test_run(1, "%s", MUG);
    Context loading, context;
    context_open(&loading, backend_cpu(), 1);
    const LoadedPoints *mug = job->request.type->load(&loading, job->request.params);
    const Backend *card = two_memories_open(&context, 3);
    ColliderMesh mesh = {
        mug->source.points,
        host_copy(&context, mug->faces.triangles, 3 * sizeof(uint32_t) * mug->faces.triangle_count),
        mug->faces.triangle_count};
    context_switch_backend(&context, card);
    Result result = {0};
    collider_make(&context, &mesh, &(ColliderPlan){5, 64, 0.01}, &result);
    assert_int_equal(context.status, STATUS_OK);
    assert_int_equal(result_rows(&result, "vertices"), result_rows(job->result, "vertices"));
    assert_memory_equal(result_data(&result, "vertices"), result_data(job->result, "vertices"),
                        array_bytes(result_find(&result, "vertices")));
    context_close(&context);
    context_close(&loading);

    test_format_is_same_everywhere(job, "png", "width=200");
    test_format_memory_suffices(job, "png", "width=200");
    test_format_memory_suffices(job, "glb", "compress=true");
    test_job_free(job);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_digest_is_pinned),
        cmocka_unit_test(the_two_memories_are_kept_apart),
    };
    return cmocka_run_group_tests_name("collider", tests, NULL, NULL);
}
