// The context's status and warnings, and the two things that interrupt it: a cancel and the deadline.
#include "kernels/runtime/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool context_fail(Context *context, Status status, const char *format, ...) {
    // A lost device outranks what came before it, because the owner must end the process.
    if (context->status != STATUS_OK && status != STATUS_DEVICE_LOST)
        return false;
    context->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->message, sizeof context->message, format, arguments);
    va_end(arguments);
    return false;
}

bool context_interrupted(const Context *context) {
    return context->cancel || (context->deadline_ms > 0 && clock_ms() > context->deadline_ms);
}

bool context_ok(Context *context) {
    if (context->status != STATUS_OK)
        return false;
    if (!context_interrupted(context))
        return true;
    if (context->cancel)
        return context_fail(context, STATUS_CANCELED, "the job was canceled");
    return context_fail(context, STATUS_TIMED_OUT, "the work took longer than the job timeout");
}

static void add_warning(Context *context, const char *code, const char *format, va_list arguments) {
    Warnings *list = context->warnings;
    if (!list)
        return;
    if (list->count == list->room) {
        Warning *larger = realloc(list->items, (2 * list->room + 1) * sizeof *larger);
        if (!larger) {
            context_fail(context, STATUS_OUT_OF_MEMORY, "the host has no memory left for a warning");
            return;
        }
        *list = (Warnings){larger, list->count, 2 * list->room + 1};
    }
    Warning *warning = &list->items[list->count++];
    warning->code = code;
    vsnprintf(warning->detail, sizeof warning->detail, format, arguments);
}

void context_warn(Context *context, const char *code, const char *format, ...) {
    for (size_t i = 0; context->warnings && i < context->warnings->count; i++)
        if (strcmp(context->warnings->items[i].code, code) == 0)
            return;
    va_list arguments;
    va_start(arguments, format);
    add_warning(context, code, format, arguments);
    va_end(arguments);
}

void context_warn_each(Context *context, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_warning(context, code, format, arguments);
    va_end(arguments);
}
