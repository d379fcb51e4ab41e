// Formats that have been written, as local files. Any of them can be written again, so the least
// recently used go whenever space is wanted, and all go at a restart.
#pragma once

#include "server/store/checksum.h"
#include "server/system/id.h"

#define CACHE_NAME_SIZE 64

typedef struct Cache Cache;

// Each shelf has its own limit on files, so a flood of tiles pushes out no other format. For space, tiles go
// first.
typedef enum {
    CACHE_TILES,
    CACHE_FORMATS,
    CACHE_SHELF_COUNT,
} CacheShelf;

Cache *cache_create(const char *path); // NULL sets errno
void cache_destroy(Cache *cache);

// Returns a descriptor that stays good if the entry is evicted, or -1 if there is no such entry. The file is
// verified first, and a damaged one is evicted.
int cache_open(Cache *cache, CacheShelf shelf, const char *name);

// Moves the finished file at `path` into the cache.
void cache_add(Cache *cache, CacheShelf which, const char *name, const char *job, const char *path,
               const Checksum *checksum);

void cache_trim(Cache *cache, int64_t max_bytes);
void cache_forget_job(Cache *cache, const char *job);
int64_t cache_bytes(Cache *cache);
