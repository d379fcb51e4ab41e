// Blobs as files in a folder. The folder is opened anew for each call, so that one that has gone is
// noticed, and one that has been put back is used again.
#include "server/store/blobs.h"

#include "api/io/allocate.h"
#include "api/io/disk_full.h"
#include "server/store/flush.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_FLAGS (O_RDONLY | O_DIRECTORY | O_CLOEXEC)
#define COPY_STEP ((size_t)1 << 30)

typedef struct {
    Blobs base;
    char *path;
} FolderBlobs;

// `action` continues the sentence "the blob folder cannot ...".
static bool fail_with_errno(BlobFailure *failure, const char *action) {
    return blob_fail(failure, errno_is_disk_full() ? BLOB_STORE_FULL : BLOB_STORE_FAILING,
                     "the blob folder cannot %s: %m", action);
}

static int open_folder(const Blobs *blobs, BlobFailure *failure) {
    int folder = open(((const FolderBlobs *)blobs)->path, FOLDER_FLAGS);
    if (folder < 0)
        fail_with_errno(failure, "be opened");
    return folder;
}

static const char *partial_name(const char *key, char name[NAME_MAX]) {
    snprintf(name, NAME_MAX, "%s.part", key);
    return name;
}

// A file cannot be renamed into a folder on another file system, so it is copied there.
static bool copy_into(int folder, const char *key, int file) {
    char name[NAME_MAX];
    int copy = openat(folder, partial_name(key, name), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (copy < 0)
        return false;
    off_t done = 0;
    ssize_t sent;
    while ((sent = sendfile(copy, file, &done, COPY_STEP)) > 0)
        continue;
    bool is_whole = sent == 0 && flush_whole(copy);
    int cause = errno;
    close(copy);
    errno = cause;
    return is_whole && renameat(folder, name, folder, key) == 0;
}

// The bytes reach the disk before the name does, so a blob is never seen half written.
static bool folder_put(Blobs *blobs, const char *key, int file, const char *path, BlobFailure *failure) {
    int folder = open_folder(blobs, failure);
    if (folder < 0)
        return false;
    bool is_moved = flush_whole(file) && renameat(AT_FDCWD, path, folder, key) == 0;
    bool is_stored = (is_moved || (errno == EXDEV && copy_into(folder, key, file))) && fsync(folder) == 0;
    if (!is_stored)
        fail_with_errno(failure, "be written to");
    close(folder);
    return is_stored;
}

static int folder_open(Blobs *blobs, const char *key, BlobFailure *failure) {
    int folder = open_folder(blobs, failure);
    if (folder < 0)
        return -1;
    int file = openat(folder, key, O_RDONLY | O_CLOEXEC);
    if (file < 0 && errno == ENOENT)
        blob_fail(failure, BLOB_MISSING, "the blob folder has no such file");
    else if (file < 0)
        fail_with_errno(failure, "be read from");
    close(folder);
    return file;
}

static bool folder_remove(Blobs *blobs, const char *key, BlobFailure *failure) {
    int folder = open_folder(blobs, failure);
    if (folder < 0)
        return false;
    char name[NAME_MAX];
    unlinkat(folder, partial_name(key, name), 0);
    bool is_gone = unlinkat(folder, key, 0) == 0 || errno == ENOENT;
    if (!is_gone)
        fail_with_errno(failure, "have a file removed");
    close(folder);
    return is_gone;
}

static void folder_close(Blobs *blobs) {
    free(((FolderBlobs *)blobs)->path);
    free(blobs);
}

Blobs *blobs_in_folder(const char *path) {
    if (mkdir(path, 0700) != 0 && errno != EEXIST)
        return NULL;
    int folder = open(path, FOLDER_FLAGS);
    if (folder < 0)
        return NULL;
    close(folder);
    FolderBlobs *blobs = allocate(sizeof *blobs);
    *blobs = (FolderBlobs){{folder_put, folder_open, folder_remove, folder_close, .flushes_files = true},
                           copy_text(path)};
    return &blobs->base;
}
