// What the files in this folder share.
#pragma once

#include "server/store/records/records.h"

#include <stdatomic.h>

struct Records {
    Database *database;
    int64_t retention;
    _Atomic int64_t last_created_at;
    char secret[3 * ID_LENGTH + 1];
};

// Ends a transaction, committing only if `verdict` is STORE_OK. A database failure outranks the verdict.
StoreStatus records_end(Sql *sql, StoreStatus verdict);

// An SqlRow that adds the first column to a NameBatch.
void records_keep_name(void *batch, const SqlValue *columns);

// files.c

void records_count_usage(Sql *sql, const char *owner, int64_t bytes);

// False if the blob is gone or about to go.
bool records_hold(Sql *sql, const char *holder, const char *name, const char *blob);
void records_release_holds(Sql *sql, const char *holder);
bool records_insert_file(Sql *sql, const char *owner, const char *id, int64_t expires_at);

// jobs.c

// The columns that records_read_job expects, in its order.
#define JOB_COLUMNS                                                                                          \
    "id, owner, type, label, params, device, outcome, fingerprint, status, attempt, crashes, created_at,"    \
    " started_at, finished_at, expires_at"
#define JOB_COLUMN_COUNT 15

// An SqlRow that fills in the Job at `user`, all but its place in the queue.
void records_read_job(void *user, const SqlValue *column);

// Ends a transaction that has filled in `job`, and leaves `job` empty on any failure.
StoreStatus records_end_with_job(Sql *sql, bool found, Job *job);

// Ends a job that is running in the given attempt. With an attempt of 0, ends any job that has not ended.
bool records_end_job(const Records *records, Sql *sql, const char *id, int64_t attempt, JobStatus status,
                     const char *outcome);
