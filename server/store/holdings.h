// Puts blobs into the store and takes them out again, keeping the records and the bytes in step. Every
// function here may wait for the database and the blob store.
#pragma once

#include "api/request/input.h"
#include "server/store/spool.h"
#include "server/store/store.h"

// Stores the spool as a durable blob. The caller must then either record a job or a file that holds the blob,
// or call records_abandon_blob.
bool holdings_keep(Store *store, Spool *spool, const char *key, Problem *problem);

// Finds the blob that `holder` holds as `name`, with its hash. A file holds its bytes, and a job its result,
// under its own id. Fails as holdings_open does.
bool holdings_find(Store *store, const char *holder, const char *name, BlobRecord *blob, Problem *problem);

// Opens that blob, once it is verified to be what was stored. Returns a descriptor, or -1 with a problem:
// 404 if it is no longer held, 500 `damaged`, or 503 if the store is failing. `blob` may be NULL.
int holdings_open(Store *store, const char *holder, const char *name, BlobRecord *blob, Problem *problem);

// Removes the blobs that are no longer held. It also removes new blobs that were never held, if their grace
// period ends before `time`.
void holdings_sweep(Store *store, int64_t time);

// Opens the inputs that a job holds.
typedef struct {
    InputSource base;
    Store *store;
    const char *job;
    Problem problem; // why an input could not be opened
} HeldSource;

HeldSource held_source(Store *store, const char *job);

// A request whose input cannot be opened is refused as invalid. If the fault was the store's, this replaces
// that `problem` by the true one. It returns false.
bool held_source_blame(const HeldSource *source, Problem *problem);
