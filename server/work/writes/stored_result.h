// A job's result, verified and mapped into memory.
#pragma once

#include "api/formats/arrays/safetensors.h"
#include "api/io/mapping.h"
#include "server/store/store.h"

#include <time.h>

// It starts zeroed.
typedef struct {
    bool is_open;
    Mapping mapping;
    Result result;
    ResultLabel label;
    int file;
    struct timespec written_at;
} StoredResult;

// It may wait for the database and the blob store, and fails as holdings_open does.
bool stored_result_open(StoredResult *stored, Store *store, const char *job, Problem *problem);
void stored_result_close(StoredResult *stored); // also one that is not open

// Whether its file has been written to since it was verified.
bool stored_result_has_changed(const StoredResult *stored);
