#include "server/store/blob_failure.h"

#include "server/system/log.h"

#include <stdarg.h>
#include <stdio.h>

bool blob_fail(BlobFailure *failure, BlobFailureKind kind, const char *format, ...) {
    failure->kind = kind;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->reason, sizeof failure->reason, format, arguments);
    va_end(arguments);
    if (kind != BLOB_MISSING)
        log_message("error", "blobs", "%s", failure->reason);
    return false;
}
