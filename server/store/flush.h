// Sends a file to the disk a step at a time. Syncing a large file at one go would fill the disk's queue, and
// every small job's own sync would wait behind it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define FLUSH_STEP ((int64_t)4 << 20)

// Sends the whole steps between `*sent` and `size`, and moves `*sent` past them. The last few may still be
// under way when it returns. On failure it sets errno.
bool flush_steps(int file, int64_t *sent, int64_t size);

// Returns once all of the file is on the disk. On failure it sets errno.
bool flush_whole(int file);
