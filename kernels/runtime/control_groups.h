// The limits that Linux's control groups, of version 1 or 2, put on this process. Containers and systemd
// both set their limits this way.
#pragma once

#include <stdint.h>

// Each is the tightest limit on the process's own group or any group above it, or 0 if there is none.
typedef struct {
    int64_t processors; // the CPU quota, rounded up
    int64_t memory;     // bytes
} GroupLimits;

// `root` is the folder that holds proc/ and sys/. It is "" but in tests.
GroupLimits control_group_limits(const char *root);
