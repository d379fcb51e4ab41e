// Tells a lack of room from a file's other failures.
#pragma once

#include <errno.h>
#include <stdbool.h>

// A quota or a limit on the size of files counts too.
static inline bool errno_is_disk_full(void) {
    return errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
}
