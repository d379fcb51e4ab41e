#include "server/store/flush.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define STEPS_UNDER_WAY 2

// The kernel reports a failed write only once, so this must not be left to fdatasync. Other errors mean only
// that the file system cannot sync a range.
static bool await_step(int file, int64_t at) {
    const unsigned to_the_end =
        SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER;
    return sync_file_range(file, at, FLUSH_STEP, to_the_end) == 0 || (errno != EIO && errno != ENOSPC);
}

bool flush_steps(int file, int64_t *sent, int64_t size) {
    for (; *sent + FLUSH_STEP <= size; *sent += FLUSH_STEP) {
        int64_t oldest = *sent - STEPS_UNDER_WAY * FLUSH_STEP;
        if (oldest >= 0 && !await_step(file, oldest))
            return false;
        sync_file_range(file, *sent, FLUSH_STEP, SYNC_FILE_RANGE_WRITE);
    }
    return true;
}

bool flush_whole(int file) {
    return flush_steps(file, &(int64_t){0}, lseek(file, 0, SEEK_END)) && fdatasync(file) == 0;
}
