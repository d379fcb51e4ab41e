#include "server/blobs.h"

#include "api/allocate.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Blobs base;
    int folder;
} FolderBlobs;

static int folder_of(const Blobs *blobs) {
    return ((const FolderBlobs *)blobs)->folder;
}

static const char *partial_name(const char *key, char name[NAME_MAX]) {
    snprintf(name, NAME_MAX, "%s.part", key);
    return name;
}

// For a folder on another file system.
static bool copy_into(int folder, const char *key, int file) {
    char name[NAME_MAX];
    int copy = openat(folder, partial_name(key, name), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (copy < 0)
        return false;
    off_t done = 0;
    ssize_t sent;
    while ((sent = sendfile(copy, file, &done, (size_t)1 << 30)) > 0)
        continue;
    bool is_whole = sent == 0 && fdatasync(copy) == 0;
    int cause = errno;
    close(copy);
    errno = cause;
    return is_whole && renameat(folder, name, folder, key) == 0;
}

// The bytes reach the disk before the name does, so a blob is never seen half written.
static bool folder_put(Blobs *blobs, const char *key, int file, const char *path) {
    int folder = folder_of(blobs);
    bool is_moved = fdatasync(file) == 0 && renameat(AT_FDCWD, path, folder, key) == 0;
    return (is_moved || (errno == EXDEV && copy_into(folder, key, file))) && fsync(folder) == 0;
}

static int folder_open(Blobs *blobs, const char *key) {
    return openat(folder_of(blobs), key, O_RDONLY | O_CLOEXEC);
}

static bool folder_remove(Blobs *blobs, const char *key) {
    char name[NAME_MAX];
    unlinkat(folder_of(blobs), partial_name(key, name), 0);
    return unlinkat(folder_of(blobs), key, 0) == 0 || errno == ENOENT;
}

static void folder_close(Blobs *blobs) {
    close(folder_of(blobs));
    free(blobs);
}

Blobs *blobs_in_folder(const char *path) {
    if (mkdir(path, 0700) != 0 && errno != EEXIST)
        return NULL;
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return NULL;
    FolderBlobs *blobs = allocate(sizeof *blobs);
    *blobs = (FolderBlobs){{folder_put, folder_open, folder_remove, folder_close}, folder};
    return &blobs->base;
}
