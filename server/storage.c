#include "server/storage.h"

#include "api/allocate.h"
#include "kernels/math.h"
#include "server/folder.h"
#include "server/log.h"
#include "server/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

// Left free on the disk, for the database to go on recording what happens.
#define DISK_HEADROOM ((int64_t)8 << 20)
#define MAX_CACHE ((int64_t)16 << 30)
#define MAX_APPROVAL ((int64_t)4 << 20)

struct Storage {
    StorageSetup setup;
    char *folder;
    pthread_mutex_t mutex;
    LIST_HEAD(, Spool) spools;
    pthread_mutex_t sweep_mutex;
};

Storage *storage_create(const StorageSetup *setup) {
    if (!folder_reset(setup->scratch_folder))
        return NULL;
    Storage *storage = allocate(sizeof *storage);
    storage->setup = *setup;
    storage->folder = copy_text(setup->scratch_folder);
    pthread_mutex_init(&storage->mutex, NULL);
    pthread_mutex_init(&storage->sweep_mutex, NULL);
    return storage;
}

void storage_destroy(Storage *storage) {
    if (storage)
        free(storage->folder);
    free(storage);
}

int64_t storage_limit(const Storage *storage) {
    return storage->setup.limit;
}

static bool disk_is_full(Problem *problem) {
    return problem_set(problem, 507, "storage_full",
                       "the server's disk is full; delete jobs or files, or try later");
}

bool store_problem(Problem *problem, StoreStatus status) {
    if (status == STORE_DISK_FULL)
        return disk_is_full(problem);
    return problem_set(problem, 503, "store_unavailable", "the job store does not answer; try again shortly");
}

static bool file_problem(Problem *problem) {
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)
        return disk_is_full(problem);
    log_message("error", "storage", "cannot write a file: %m");
    return problem_set(problem, 503, "store_unavailable",
                       "the server cannot write to its storage; try again shortly");
}

typedef struct {
    int64_t kept;    // everyone's blobs and jobs, and the spools that may become such
    int64_t owned;   // the part of that which is one owner's
    int64_t formats; // being written
} Usage;

static StoreStatus measure(Storage *storage, const char *owner, Usage *usage) {
    *usage = (Usage){0};
    StoreStatus status = store_usage(storage->setup.store, owner ? owner : "", &usage->kept, &usage->owned);
    const Spool *spool;
    LIST_FOREACH (spool, &storage->spools, link) {
        *(spool->owner ? &usage->kept : &usage->formats) += spool->approved;
        if (owner && spool->owner && strcmp(spool->owner, owner) == 0)
            usage->owned += spool->approved;
    }
    return status;
}

static void trim_cache(Storage *storage, const Usage *usage, int64_t wanted) {
    int64_t limit = storage->setup.limit, share = MIN(limit / 2, MAX_CACHE);
    cache_trim(storage->setup.cache, MIN(share, limit - usage->kept - usage->formats - wanted));
}

static bool make_room_on_disk(Storage *storage, int64_t bytes) {
    int64_t lacking = bytes + DISK_HEADROOM - machine_free_disk(storage->folder);
    if (lacking <= 0)
        return true;
    cache_trim(storage->setup.cache, cache_bytes(storage->setup.cache) - lacking);
    return machine_free_disk(storage->folder) >= bytes + DISK_HEADROOM;
}

static bool over_limit(Problem *problem, const char *whose, int64_t used, int64_t limit, int64_t bytes) {
    return problem_set(
        problem, 507, "storage_full",
        "%lld more bytes do not fit: %s %lld of the %lld that --max-storage allows; delete jobs "
        "or files, or wait for them to expire",
        (long long)bytes, whose, (long long)used, (long long)limit);
}

// A format may be written even when results fill the storage, or they could not be fetched to be deleted.
static bool make_room(Storage *storage, const char *owner, int64_t bytes, Problem *problem) {
    Usage usage;
    StoreStatus status = measure(storage, owner, &usage);
    int64_t limit = storage->setup.limit;
    if (status != STORE_OK)
        return store_problem(problem, status);
    if (!owner && bytes > limit - usage.formats)
        return over_limit(problem, "formats being written take", usage.formats, limit, bytes);
    if (owner && storage->setup.shared && bytes > limit / 2 - usage.owned)
        return over_limit(problem, "this key uses", usage.owned, limit / 2, bytes);
    if (owner && bytes > limit - usage.kept)
        return over_limit(problem, "the server uses", usage.kept, limit, bytes);
    trim_cache(storage, &usage, bytes);
    return make_room_on_disk(storage, bytes) || disk_is_full(problem);
}

bool storage_has_room(Storage *storage, const char *owner, int64_t bytes, Problem *problem) {
    pthread_mutex_lock(&storage->mutex);
    bool fits = make_room(storage, owner, bytes, problem);
    pthread_mutex_unlock(&storage->mutex);
    return fits;
}

void storage_sweep(Storage *storage, int64_t time) {
    Blobs *blobs = storage->setup.blobs;
    NameBatch unheld, removed;
    pthread_mutex_lock(&storage->sweep_mutex);
    while (store_unheld_blobs(storage->setup.store, time, &unheld) == STORE_OK) {
        removed.count = 0;
        for (int i = 0; i < unheld.count; i++)
            if (blobs->remove(blobs, unheld.names[i]))
                memcpy(removed.names[removed.count++], unheld.names[i], BLOB_KEY_SIZE);
        if (removed.count == 0 || store_forget_blobs(storage->setup.store, &removed) != STORE_OK ||
            unheld.count < STORE_BATCH)
            break;
    }
    pthread_mutex_unlock(&storage->sweep_mutex);
}

Spool *spool_open(Storage *storage, const char *owner, Problem *problem) {
    char id[ID_SIZE], *path;
    id_make(id);
    if (asprintf(&path, "%s/%s", storage->folder, id) < 0)
        out_of_memory();
    int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0) {
        file_problem(problem);
        free(path);
        return NULL;
    }
    Spool *spool = allocate(sizeof *spool);
    *spool = (Spool){.storage = storage, .owner = owner, .path = path, .file = file};
    pthread_mutex_lock(&storage->mutex);
    LIST_INSERT_HEAD(&storage->spools, spool, link);
    pthread_mutex_unlock(&storage->mutex);
    return spool;
}

// Asks for a little more than is needed, so as to ask less often; but never fails for that extra.
static bool approve(Spool *spool, int64_t needed, Problem *problem) {
    int64_t extra = MIN(spool->size / 16, MAX_APPROVAL);
    Problem ignored = {0};
    pthread_mutex_lock(&spool->storage->mutex);
    if (extra > 0 && !make_room(spool->storage, spool->owner, needed + extra, &ignored))
        extra = 0;
    bool fits = extra > 0 || make_room(spool->storage, spool->owner, needed, problem);
    if (fits)
        spool->approved += needed + extra;
    pthread_mutex_unlock(&spool->storage->mutex);
    return fits;
}

bool spool_write(Spool *spool, const void *bytes, size_t size, Problem *problem) {
    int64_t needed = spool->size + (int64_t)size - spool->approved;
    if (needed > 0 && !approve(spool, needed, problem))
        return false;
    for (size_t done = 0; done < size;) {
        ssize_t written = write(spool->file, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return file_problem(problem);
        done += written > 0 ? (size_t)written : 0;
    }
    spool->size += (int64_t)size;
    return true;
}

void spool_drain(Context *context, void *target, const void *bytes, size_t size) {
    Spool *spool = target;
    if (!spool_write(spool, bytes, size, &spool->problem))
        context_fail(context, STATUS_NO_SPACE, "%.500s", spool->problem.detail);
}

bool spool_keep(Spool *spool, const char *key, Problem *problem) {
    const StorageSetup *setup = &spool->storage->setup;
    StoreStatus status = store_add_blob(setup->store, key, spool->owner, spool->size);
    if (status != STORE_OK)
        return store_problem(problem, status);
    pthread_mutex_lock(&spool->storage->mutex);
    spool->approved = 0; // the store counts these bytes now
    pthread_mutex_unlock(&spool->storage->mutex);
    if (setup->blobs->put(setup->blobs, key, spool->file, spool->path))
        return true;
    file_problem(problem);
    store_abandon_blob(setup->store, key);
    return false;
}

void spool_cache(Spool *spool, const char *name, const char *job) {
    Storage *storage = spool->storage;
    Usage usage;
    pthread_mutex_lock(&storage->mutex);
    spool->approved = 0;
    if (measure(storage, NULL, &usage) == STORE_OK) {
        cache_add(storage->setup.cache, name, job, spool->path, spool->size);
        trim_cache(storage, &usage, 0);
    }
    pthread_mutex_unlock(&storage->mutex);
}

void spool_close(Spool *spool) {
    if (!spool)
        return;
    unlink(spool->path);
    close(spool->file);
    pthread_mutex_lock(&spool->storage->mutex);
    LIST_REMOVE(spool, link);
    pthread_mutex_unlock(&spool->storage->mutex);
    free(spool->path);
    free(spool);
}
