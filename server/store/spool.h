// A scratch file that asks the quota for room as it grows. Every byte on its way to the disk goes through
// a spool, which becomes a blob or a cached format only once it is whole.
#pragma once

#include "api/io/sink.h"
#include "server/store/quota.h"

typedef struct {
    Quota *quota;
    const char *owner; // outlives the spool; NULL for a format, which counts against nobody
    char *path;
    int file;
    int64_t size;
    int64_t room;    // bytes that the quota has set aside for it
    Problem problem; // why spool_drain failed
    // If this is set, the disk takes the bytes while more are written, and writing waits for it.
    bool flushes_early;
    int64_t flushed;
} Spool;

Spool *spool_open(Quota *quota, const char *owner, Problem *problem);
void spool_close(Spool *spool); // takes NULL

bool spool_write(Spool *spool, const void *bytes, size_t size, Problem *problem);
SinkDrain spool_drain; // `target` is the spool

// Replaces the first bytes that were written.
bool spool_rewrite_start(Spool *spool, const void *bytes, size_t size, Problem *problem);

bool spool_checksum(const Spool *spool, Checksum *checksum, Problem *problem);

// Gives its room back to the quota, once its bytes are counted somewhere else.
void spool_give_up_room(Spool *spool);
