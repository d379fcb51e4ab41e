// Queries as the options of every format, and data: URLs, which share their percent-encoding.
#include "tests/fuzz/fuzz.h"

#include "api/request/data_url.h"
#include "api/request/query.h"
#include "api/request/view.h"

// Options that are bad in themselves are listed. Those that only clash get the code that 0.1.0 gave them.
static void check_refusal(const Format *format, const Problem *problem) {
    REQUIRE(problem->status == 422 && problem->detail[0]);
    if (strcmp(problem->code, "invalid_request") == 0)
        REQUIRE(json_array_size(problem->errors) > 0);
    else
        REQUIRE(strcmp(problem->code, "invalid_input") == 0 && format->check);
}

static void try_format(const Format *format, const json_t *query) {
    View view;
    Problem problem = {0};
    if (view_read(&view, format, query, &problem))
        free(view_name(&view));
    else
        check_refusal(format, &problem);
    view_free(&view);
    problem_clear(&problem);
}

// One key of another format's would stop a query before its options are checked against each other.
static void try_own_options(const Format *format, const json_t *query) {
    json_t *own = json_object();
    FOR_EACH_PARAM (param, format->options)
        if (json_object_get(query, param->name))
            json_object_set(own, param->name, json_object_get(query, param->name));
    try_format(format, own);
    json_decref(own);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *text = fuzz_text(bytes, size);
    json_t *query = json_object();
    query_parse(query, text);
    for (const JobType *const *type = job_types; *type; type++) {
        for (size_t i = 0; type_format(*type, i); i++) {
            try_format(type_format(*type, i), query);
            try_own_options(type_format(*type, i), query);
        }
    }
    json_decref(query);

    size_t decoded_size = 0;
    const char *why = NULL;
    uint8_t *decoded = data_url_decode(text, &decoded_size, &why);
    REQUIRE(decoded ? decoded_size < size : why != NULL);
    free(decoded);
    free(text);
    return 0;
}
