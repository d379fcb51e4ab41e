// Requests. A refusal must make a problem document, and accepted params must read back as themselves.
#include "tests/fuzz/fuzz.h"

#include "api/io/json.h"
#include "api/request/body.h"
#include "api/request/request.h"

static int open_nothing(InputSource *source, ReferenceKind kind, const char *name, char why[INPUT_WHY_SIZE]) {
    snprintf(why, INPUT_WHY_SIZE, "names nothing");
    return -1;
}

static char *params_text(const Request *request) {
    json_t *params = request_params(request);
    char *text = json_text(params);
    json_decref(params);
    return text;
}

static void check_repeatable(const Request *request, InputSource *source) {
    Problem problem = {0};
    Request again;
    char *first = params_text(request);
    REQUIRE(request_restore(&again, request->type->name, first, source, &problem));
    char *second = params_text(&again);
    REQUIRE(strcmp(first, second) == 0);
    request_free(&again);
    free(first);
    free(second);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    InputSource source = {open_nothing};
    Problem problem = {0};
    Request request = {0};
    Placement placement;
    json_t *body = json_parse((const char *)bytes, size, &problem);
    if (body && request_read(&request, body, &source, &problem) &&
        request_place(&request, &(Hardware){.memory = (size_t)1 << 32}, &placement, &problem)) {
        check_repeatable(&request, &source);
    } else {
        json_t *document = problem_to_json(&problem);
        REQUIRE(document && (problem.status == 400 || problem.status == 422));
        json_decref(document);
    }
    request_free(&request);
    problem_clear(&problem);
    json_decref(body);
    return 0;
}
