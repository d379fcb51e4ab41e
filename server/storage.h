// Disk space under --max-storage. Every byte on its way to the disk goes through a spool: a scratch file
// that asks for room as it grows, and becomes a blob or a cached format only once it is whole.
#pragma once

#include "api/problem.h"
#include "api/sink.h"
#include "server/cache.h"
#include "server/store.h"

#include <sys/queue.h>

typedef struct Storage Storage;

typedef struct {
    Store *store;
    Blobs *blobs;
    Cache *cache;
    const char *scratch_folder;
    int64_t limit;
    bool shared; // among several keys, each of which may then use half
} StorageSetup;

Storage *storage_create(const StorageSetup *setup); // NULL sets errno
void storage_destroy(Storage *storage);

int64_t storage_limit(const Storage *storage);

// Whether `owner` may store `bytes` more. Evicts cached formats before it refuses, with a 507.
bool storage_has_room(Storage *storage, const char *owner, int64_t bytes, Problem *problem);

// Removes the blobs that nothing holds, among them any added and still unheld at `time`.
void storage_sweep(Storage *storage, int64_t time);

// The 503 or 507 for a store that has failed. Returns false.
bool store_problem(Problem *problem, StoreStatus status);

typedef struct Spool {
    LIST_ENTRY(Spool) link;
    Storage *storage;
    const char *owner; // outlives the spool; NULL for a format, which counts against no one
    char *path;
    int file;
    int64_t size, approved;
    Problem problem; // of the last failure, for spool_drain
} Spool;

Spool *spool_open(Storage *storage, const char *owner, Problem *problem);
bool spool_write(Spool *spool, const void *bytes, size_t size, Problem *problem);
SinkDrain spool_drain; // `target` is the spool

// Makes the spool a durable blob, which the store must then hold or abandon.
bool spool_keep(Spool *spool, const char *key, Problem *problem);
// Makes it a cached format, if there is room. Its descriptor stays good either way.
void spool_cache(Spool *spool, const char *name, const char *job);

void spool_close(Spool *spool); // takes NULL
