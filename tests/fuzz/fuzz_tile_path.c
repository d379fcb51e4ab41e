// Paths under a job's tiles/, with their queries. Each names one of the type's files, or is refused with a
// reason.
#include "tests/fuzz/fuzz.h"

#include "api/request/query.h"
#include "api/request/view.h"

static void try_path(const JobType *type, const char *path, const json_t *query) {
    View view;
    Problem problem = {0};
    if (view_read_tile(&view, type, path, query, &problem)) {
        REQUIRE(view.tile && view.format == &view.tile->format);
        REQUIRE(strcmp(strrchr(path, '.'), strrchr(view.tile->pattern, '.')) == 0);
        free(view_name(&view));
    } else {
        REQUIRE(problem.status == 404 || (problem.status == 422 && json_object_size(query) > 0));
        REQUIRE(problem.detail[0]);
    }
    view_free(&view);
    problem_clear(&problem);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *text = fuzz_text(bytes, size), *rest = text;
    const char *path = strsep(&rest, "?");
    json_t *query = json_object();
    if (rest)
        query_parse(query, rest);
    for (const JobType *const *type = job_types; *type; type++)
        try_path(*type, path, query);
    json_decref(query);
    free(text);
    return 0;
}
