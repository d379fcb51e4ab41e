// What store.c, store_jobs.c and store_files.c share.
#pragma once

#include "server/store.h"

#include <stdatomic.h>

struct Store {
    Database *database;
    int64_t retention;
    _Atomic int64_t last_created_at;
    char secret[3 * ID_LENGTH + 1];
};

// Ends a transaction, committing only if `verdict` is STORE_OK. A database failure outranks the verdict.
StoreStatus store_end(Sql *sql, StoreStatus verdict);

void store_keep_name(void *batch, const SqlValue *columns);
void store_count_usage(Sql *sql, const char *owner, int64_t bytes);

// False if the blob is gone or about to go.
bool store_hold(Sql *sql, const char *holder, const char *name, const char *blob);
void store_release_holds(Sql *sql, const char *holder);
bool store_insert_file(Sql *sql, const char *owner, const char *id, const char *blob, int64_t expires_at);
