// Users' files. The bytes go to every parameter that takes a file, of every job type, through checking
// and loading; so a new reader is fuzzed as soon as a type uses it.
#include "tests/fuzz/fuzz.h"

#include "api/io/json.h"
#include "api/request/run.h"

#include <nettle/base64.h>

#define MAX_MEMORY ((size_t)256 << 20)

static void try_param(const JobType *type, const Param *param, const char *url) {
    json_t *body = json_pack("{ss s{ss}}", "type", type->name, "params", param->name, url);
    Problem problem = {0};
    Request request;
    if (request_read(&request, body, NULL, &problem)) {
        type->estimate(request.params);
        Run run;
        run_open(&run, &request, backend_cpu(), 1, MAX_MEMORY);
        run.loading.deadline_ms = clock_ms() + 1000;
        REQUIRE(run_load(&run) || run.loading.status != STATUS_INTERNAL);
        run_close(&run);
    }
    request_free(&request);
    problem_clear(&problem);
    json_decref(body);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char prefix[] = "data:;base64,";
    char *url = allocate(sizeof prefix + BASE64_ENCODE_RAW_LENGTH(size));
    base64_encode_raw(stpcpy(url, prefix), size, bytes);
    for (const JobType *const *type = job_types; *type; type++)
        FOR_EACH_PARAM (param, (*type)->params)
            if (param->kind == PARAM_INPUT)
                try_param(*type, param, url);
    free(url);
    return 0;
}
