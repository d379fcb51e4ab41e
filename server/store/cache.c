#include "server/store/cache.h"

#include "api/io/allocate.h"
#include "server/store/data_folder.h"
#include "server/system/log.h"
#include "server/system/metrics.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/queue.h>
#include <unistd.h>

#define MAX_ENTRIES 2048 // on a shelf
#define DISK_BLOCK 4096

typedef struct CacheEntry {
    TAILQ_ENTRY(CacheEntry) link;
    char name[CACHE_NAME_SIZE];
    char job[ID_SIZE];
    Checksum checksum;
    int64_t bytes; // on the disk
} CacheEntry;

typedef struct {
    // Least recently used first, so that it is only walked forwards: TAILQ_LAST breaks strict aliasing.
    TAILQ_HEAD(, CacheEntry) entries;
    int count;
} Shelf;

struct Cache {
    pthread_mutex_t mutex;
    Shelf shelves[CACHE_SHELF_COUNT];
    int64_t bytes;
    int folder;
};

Cache *cache_create(const char *path) {
    int folder = folder_reset(path) ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (folder < 0)
        return NULL;
    Cache *cache = allocate(sizeof *cache);
    pthread_mutex_init(&cache->mutex, NULL);
    for (int shelf = 0; shelf < CACHE_SHELF_COUNT; shelf++)
        TAILQ_INIT(&cache->shelves[shelf].entries);
    cache->folder = folder;
    return cache;
}

static void evict(Cache *cache, Shelf *shelf, CacheEntry *entry) {
    unlinkat(cache->folder, entry->name, 0);
    TAILQ_REMOVE(&shelf->entries, entry, link);
    shelf->count--;
    cache->bytes -= entry->bytes;
    free(entry);
}

static void trim(Cache *cache, int64_t max_bytes) {
    for (Shelf *shelf = cache->shelves; shelf < cache->shelves + CACHE_SHELF_COUNT; shelf++) {
        CacheEntry *oldest = TAILQ_FIRST(&shelf->entries);
        while (oldest && (cache->bytes > max_bytes || shelf->count > MAX_ENTRIES)) {
            CacheEntry *newer = TAILQ_NEXT(oldest, link);
            evict(cache, shelf, oldest);
            oldest = newer;
        }
    }
}

void cache_destroy(Cache *cache) {
    if (!cache)
        return;
    trim(cache, -1);
    close(cache->folder);
    free(cache);
}

static CacheEntry *find(Shelf *shelf, const char *name) {
    CacheEntry *entry;
    TAILQ_FOREACH (entry, &shelf->entries, link)
        if (strcmp(entry->name, name) == 0)
            break;
    return entry;
}

static int open_entry(Cache *cache, Shelf *shelf, const char *name, Checksum *checksum) {
    pthread_mutex_lock(&cache->mutex);
    CacheEntry *entry = find(shelf, name);
    int file = entry ? openat(cache->folder, name, O_RDONLY | O_CLOEXEC) : -1;
    if (file >= 0) {
        *checksum = entry->checksum;
        TAILQ_REMOVE(&shelf->entries, entry, link);
        TAILQ_INSERT_TAIL(&shelf->entries, entry, link);
    } else if (entry) {
        evict(cache, shelf, entry);
    }
    pthread_mutex_unlock(&cache->mutex);
    return file;
}

static void evict_damaged(Cache *cache, Shelf *shelf, const char *name) {
    metrics_add(METRIC_DAMAGED, 1, "kind=\"format\"");
    log_event("warn", "damaged", json_pack("{ss ss}", "kind", "format", "name", name));
    pthread_mutex_lock(&cache->mutex);
    CacheEntry *entry = find(shelf, name);
    if (entry)
        evict(cache, shelf, entry);
    pthread_mutex_unlock(&cache->mutex);
}

int cache_open(Cache *cache, CacheShelf shelf, const char *name) {
    Checksum checksum;
    int file = open_entry(cache, &cache->shelves[shelf], name, &checksum);
    if (file < 0 || checksum_matches(file, &checksum))
        return file;
    close(file);
    evict_damaged(cache, &cache->shelves[shelf], name);
    return -1;
}

void cache_add(Cache *cache, CacheShelf which, const char *name, const char *job, const char *path,
               const Checksum *checksum) {
    Shelf *shelf = &cache->shelves[which];
    pthread_mutex_lock(&cache->mutex);
    if (!find(shelf, name) && renameat(AT_FDCWD, path, cache->folder, name) == 0) {
        CacheEntry *entry = allocate(sizeof *entry);
        snprintf(entry->name, sizeof entry->name, "%s", name);
        snprintf(entry->job, sizeof entry->job, "%s", job);
        entry->checksum = *checksum;
        entry->bytes = (checksum->size / DISK_BLOCK + 1) * DISK_BLOCK;
        TAILQ_INSERT_TAIL(&shelf->entries, entry, link);
        shelf->count++;
        cache->bytes += entry->bytes;
        trim(cache, INT64_MAX);
    }
    pthread_mutex_unlock(&cache->mutex);
}

void cache_trim(Cache *cache, int64_t max_bytes) {
    pthread_mutex_lock(&cache->mutex);
    trim(cache, max_bytes);
    pthread_mutex_unlock(&cache->mutex);
}

void cache_forget_job(Cache *cache, const char *job) {
    pthread_mutex_lock(&cache->mutex);
    for (Shelf *shelf = cache->shelves; shelf < cache->shelves + CACHE_SHELF_COUNT; shelf++) {
        for (CacheEntry *entry = TAILQ_FIRST(&shelf->entries), *next; entry; entry = next) {
            next = TAILQ_NEXT(entry, link);
            if (strcmp(entry->job, job) == 0)
                evict(cache, shelf, entry);
        }
    }
    pthread_mutex_unlock(&cache->mutex);
}

int64_t cache_bytes(Cache *cache) {
    pthread_mutex_lock(&cache->mutex);
    int64_t bytes = cache->bytes;
    pthread_mutex_unlock(&cache->mutex);
    return bytes;
}
