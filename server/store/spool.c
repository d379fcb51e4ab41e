#include "server/store/spool.h"

#include "api/io/allocate.h"
#include "api/io/disk_full.h"
#include "kernels/math/math.h"
#include "server/store/flush.h"
#include "server/store/problems.h"
#include "server/system/log.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define MAX_EXTRA_ROOM ((int64_t)4 << 20)

static bool file_problem(Problem *problem) {
    if (errno_is_disk_full())
        return disk_full_problem(problem);
    problem_set(problem, 503, "store_unavailable", "the server cannot write a scratch file: %m");
    log_message("error", "storage", "%s", problem->detail);
    return false;
}

Spool *spool_open(Quota *quota, const char *owner, Problem *problem) {
    char id[ID_SIZE], *path;
    id_make(id);
    if (asprintf(&path, "%s/%s", quota_scratch_folder(quota), id) < 0)
        out_of_memory();
    int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0) {
        file_problem(problem);
        free(path);
        return NULL;
    }
    Spool *spool = allocate(sizeof *spool);
    *spool = (Spool){.quota = quota, .owner = owner, .path = path, .file = file};
    return spool;
}

void spool_close(Spool *spool) {
    if (!spool)
        return;
    unlink(spool->path);
    close(spool->file);
    spool_give_up_room(spool);
    free(spool->path);
    free(spool);
}

static bool take_room(Spool *spool, int64_t bytes, Problem *problem) {
    if (!quota_take(spool->quota, spool->owner, bytes, problem))
        return false;
    spool->room += bytes;
    return true;
}

// Asks for a little more than is needed, so as to ask less often, but does not fail for lack of the extra.
static bool grow_room(Spool *spool, int64_t needed, Problem *problem) {
    int64_t extra = MIN(spool->size / 16, MAX_EXTRA_ROOM);
    return (extra > 0 && take_room(spool, needed + extra, &(Problem){0})) ||
           take_room(spool, needed, problem);
}

static bool write_at(Spool *spool, int64_t offset, const char *bytes, size_t size, Problem *problem) {
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(spool->file, bytes + done, size - done, offset + (off_t)done);
        if (written < 0 && errno != EINTR)
            return file_problem(problem);
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

bool spool_write(Spool *spool, const void *bytes, size_t size, Problem *problem) {
    int64_t needed = spool->size + (int64_t)size - spool->room;
    if (needed > 0 && !grow_room(spool, needed, problem))
        return false;
    if (!write_at(spool, spool->size, bytes, size, problem))
        return false;
    spool->size += (int64_t)size;
    return !spool->flushes_early || flush_steps(spool->file, &spool->flushed, spool->size) ||
           file_problem(problem);
}

bool spool_rewrite_start(Spool *spool, const void *bytes, size_t size, Problem *problem) {
    assert((int64_t)size <= spool->size);
    return write_at(spool, 0, bytes, size, problem);
}

void spool_drain(Context *context, void *target, const void *bytes, size_t size) {
    Spool *spool = target;
    if (!spool_write(spool, bytes, size, &spool->problem))
        context_fail(context, STATUS_NO_SPACE, "%.500s", spool->problem.detail);
}

bool spool_checksum(const Spool *spool, Checksum *checksum, Problem *problem) {
    return checksum_of_file(spool->file, checksum) || file_problem(problem);
}

void spool_give_up_room(Spool *spool) {
    quota_give(spool->quota, spool->owner, spool->room);
    spool->room = 0;
}
