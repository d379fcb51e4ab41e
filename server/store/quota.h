// Keeps the disk space in use under --max-storage.
//
// Uploads ask for room from event threads, which must never wait for the database. So the quota decides
// from its own copy of the database's totals, which other threads refresh after each change.
//
// Where an `owner` is NULL the bytes are those of a format being written, and count against nobody.
#pragma once

#include "api/request/problem.h"
#include "server/store/cache.h"
#include "server/store/records/records.h"

typedef struct Quota Quota;

typedef struct {
    Records *records;
    Cache *cache;
    const char *scratch_folder; // outlives the quota
    int64_t limit;              // 0 for 80% of the space that is free on `disk` or already ours
    const char *disk;
    bool is_shared; // among several keys, each of which may then use half
} QuotaSetup;

Quota *quota_create(const QuotaSetup *setup);
void quota_destroy(Quota *quota);

// Reads the totals from the database again. Only this function waits for it.
StoreStatus quota_refresh(Quota *quota);

int64_t quota_limit(const Quota *quota);
int64_t quota_used(Quota *quota); // by uploads, results and job records
const char *quota_scratch_folder(const Quota *quota);

// Whether `bytes` more would fit. It evicts cached formats before it refuses with a 507.
bool quota_has_room(Quota *quota, const char *owner, int64_t bytes, Problem *problem);

// The same, and sets the bytes aside until they are given back.
bool quota_take(Quota *quota, const char *owner, int64_t bytes, Problem *problem);
void quota_give(Quota *quota, const char *owner, int64_t bytes);

// Evicts cached formats until the rest are within their share.
void quota_trim_cache(Quota *quota);
