#include "server/store/data_folder.h"

#include "server/system/log.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// Room for the longest name that the server puts under the folder.
#define MAX_FOLDER_LENGTH (PATH_MAX - 256)

static bool make_folders(const char *path) {
    if (strlen(path) > MAX_FOLDER_LENGTH) {
        errno = ENAMETOOLONG;
        return false;
    }
    char above[PATH_MAX];
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        snprintf(above, sizeof above, "%.*s", (int)(slash - path), path);
        if (slash[1])
            mkdir(above, 0777);
    }
    return mkdir(path, 0700) == 0 || errno == EEXIST;
}

int data_folder_lock(const char *path) {
    char lock_path[PATH_MAX];
    snprintf(lock_path, sizeof lock_path, "%s/lock", path);
    int lock = make_folders(path) ? open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0)
        return lock;
    if (errno == EWOULDBLOCK)
        log_message("error", "start",
                    "the data folder %s is in use by another server; give each its own --data", path);
    else
        log_message("error", "start", "cannot use the data folder %s: %m", path);
    if (lock >= 0)
        close(lock);
    return -1;
}

bool data_folder_was_left_cleanly(int lock) {
    return lseek(lock, 0, SEEK_END) == 0;
}

void data_folder_mark_in_use(int lock) {
    char text[32];
    int length = snprintf(text, sizeof text, "%d\n", (int)getpid());
    // A lock file that is not empty marks the folder as in use. The length is set first, because that works
    // even on a full disk.
    if (ftruncate(lock, length) != 0 || pwrite(lock, text, (size_t)length, 0) != length || fsync(lock) != 0)
        log_message("warn", "start", "cannot write the lock file: %m");
}

void data_folder_mark_clean(int lock) {
    if (ftruncate(lock, 0) != 0 || fsync(lock) != 0)
        log_message("warn", "stop", "cannot empty the lock file: %m");
}

bool folder_reset(const char *path) {
    if (mkdir(path, 0700) != 0 && errno != EEXIST)
        return false;
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0); // fails harmlessly on "." and ".."
    closedir(folder);
    return true;
}
