// Says which parameter a reader's fault is in.
#pragma once

#include "kernels/runtime/context.h"

#include <stdio.h>
#include <string.h>

// A reader's messages continue the sentence "params.NAME ...". If it has failed, this begins that sentence.
static inline void input_name_fault(Context *context, const char *name) {
    if (context->status != STATUS_INVALID && context->status != STATUS_TOO_LARGE)
        return;
    char fault[CONTEXT_TEXT_SIZE];
    memcpy(fault, context->message, sizeof fault);
    snprintf(context->message, sizeof context->message, "params.%.40s %.460s", name, fault);
}
