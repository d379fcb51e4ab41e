// What went wrong, in the form that the user gets: an RFC 9457 problem document.
#pragma once

#include "kernels/runtime/context.h"

#include <jansson.h>

#define PROBLEM_DETAIL_SIZE 1024

// A zeroed Problem means that nothing has gone wrong.
typedef struct {
    int status;
    const char *code; // a string constant
    char detail[PROBLEM_DETAIL_SIZE];
    json_t *errors; // [{"pointer", "detail"}], or NULL
} Problem;

// Replaces whatever `problem` held. Always returns false, so that a caller can return it.
bool problem_set(Problem *problem, int status, const char *code, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

// The same for the failure that a context has recorded.
bool problem_from_context(Problem *problem, const Context *context);

json_t *problem_to_json(const Problem *problem);
void problem_clear(Problem *problem);
