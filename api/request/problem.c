#include "api/request/problem.h"

#include "api/io/json.h"
#include "kernels/math/math.h"

#include <stdarg.h>
#include <stdio.h>

bool problem_set(Problem *problem, int status, const char *code, const char *format, ...) {
    problem_clear(problem);
    problem->status = status;
    problem->code = code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->detail, sizeof problem->detail, format, arguments);
    va_end(arguments);
    return false;
}

bool problem_from_context(Problem *problem, const Context *context) {
    static const struct {
        int status;
        const char *code;
    } kinds[] = {
        [STATUS_OK] = {500, "internal_error"},        [STATUS_INVALID] = {422, "invalid_input"},
        [STATUS_TOO_LARGE] = {422, "limit_exceeded"}, [STATUS_OUT_OF_MEMORY] = {422, "out_of_memory"},
        [STATUS_CANCELED] = {409, "job_canceled"},    [STATUS_TIMED_OUT] = {422, "timed_out"},
        [STATUS_NO_SPACE] = {507, "storage_full"},    [STATUS_DEVICE_LOST] = {500, "device_lost"},
        [STATUS_INTERNAL] = {500, "internal_error"},
    };
    return problem_set(problem, kinds[context->status].status, kinds[context->status].code, "%s%s",
                       context->message, context->status == STATUS_TIMED_OUT ? " (--job-timeout)" : "");
}

static const char *title_of(int status) {
    static const struct {
        int status;
        const char *title;
    } titles[] = {
        {400, "Bad Request"},       {401, "Unauthorized"},          {403, "Forbidden"},
        {404, "Not Found"},         {405, "Method Not Allowed"},    {409, "Conflict"},
        {413, "Content Too Large"}, {416, "Range Not Satisfiable"}, {422, "Unprocessable Content"},
        {429, "Too Many Requests"}, {503, "Service Unavailable"},   {507, "Insufficient Storage"},
    };
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (titles[i].status == status)
            return titles[i].title;
    return "Internal Server Error";
}

json_t *problem_to_json(const Problem *problem) {
    return json_pack("{ss ss si ss so sO*}", "type", "about:blank", "title", title_of(problem->status),
                     "status", problem->status, "code", problem->code, "detail",
                     json_lossy_string(problem->detail), "errors", problem->errors);
}

void problem_clear(Problem *problem) {
    json_decref(problem->errors);
    problem->errors = NULL;
    problem->status = 0;
}
