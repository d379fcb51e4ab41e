// Why the blob store could not do what it was asked.
#pragma once

#include <stdbool.h>

#define BLOB_REASON_SIZE 400

typedef enum {
    BLOB_STORE_FAILING, // nothing is known about the blob, and a later try may succeed
    BLOB_STORE_FULL,
    BLOB_MISSING, // the store works, and certainly has no such blob
} BlobFailureKind;

typedef struct {
    BlobFailureKind kind;
    // The store's own words, such as "S3 answered 400 ExpiredToken: The provided token has expired."
    // They hold no secret, so they may be shown to a client.
    char reason[BLOB_REASON_SIZE];
} BlobFailure;

// Fills in `failure` and logs it, unless its kind is BLOB_MISSING. Always returns false.
bool blob_fail(BlobFailure *failure, BlobFailureKind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
