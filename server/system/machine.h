// What this process may use of the machine, a container's limits included.
#pragma once

#include <stdint.h>

int64_t machine_memory(void);
// Bytes of memory that the process holds now.
int64_t machine_resident(void);
// Bytes free on the file system of `path`.
int64_t machine_free_disk(const char *path);
// Raises the limit on open files as far as allowed, and returns it.
int64_t machine_open_files(void);
