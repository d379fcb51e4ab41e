#include "server/blobs.h"

#include "api/allocate.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Blobs base;
    int folder;
} FolderBlobs;

static int folder_of(const Blobs *blobs) {
    return ((const FolderBlobs *)blobs)->folder;
}

// The bytes reach the disk before the name does, so a blob is never seen half written.
static bool folder_put(Blobs *blobs, const char *key, int file, const char *path) {
    return fdatasync(file) == 0 && renameat(AT_FDCWD, path, folder_of(blobs), key) == 0 &&
           fsync(folder_of(blobs)) == 0;
}

static int folder_open(Blobs *blobs, const char *key) {
    return openat(folder_of(blobs), key, O_RDONLY | O_CLOEXEC);
}

static bool folder_remove(Blobs *blobs, const char *key) {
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
