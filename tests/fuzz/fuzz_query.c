// Queries as the options of every format, and data: URLs, which share their percent-encoding.
#include "tests/fuzz/fuzz.h"

#include "api/request/data_url.h"
#include "api/request/query.h"
#include "api/request/view.h"

static void try_format(const Format *format, const json_t *query) {
    View view;
    Problem problem = {0};
    if (view_read(&view, format, query, &problem))
        free(view_name(&view));
    else
        REQUIRE(problem.status == 422 && json_array_size(problem.errors) > 0);
    view_free(&view);
    problem_clear(&problem);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *text = fuzz_text(bytes, size);
    json_t *query = json_object();
    query_parse(query, text);
    for (const JobType *const *type = job_types; *type; type++)
        for (size_t i = 0; type_format(*type, i); i++)
            try_format(type_format(*type, i), query);
    json_decref(query);

    size_t decoded_size = 0;
    const char *why = NULL;
    uint8_t *decoded = data_url_decode(text, &decoded_size, &why);
    REQUIRE(decoded ? decoded_size < size : why != NULL);
    free(decoded);
    free(text);
    return 0;
}
