#include "server/machine.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define CGROUP_ROOT "/sys/fs/cgroup"

// The number at `index` on the first line of a file; 0 if there is none, as when it says "max".
static int64_t read_number(const char *folder, const char *name, int index) {
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    char line[256];
    char *at = fgets(line, sizeof line, file);
    fclose(file);
    int64_t number = 0;
    for (int i = 0; at && i <= index; i++)
        number = strtoll(at, &at, 10);
    return number;
}

static int64_t tighter(int64_t limit, int64_t other) {
    return other > 0 && other < limit ? other : limit;
}

// Applies the limits of our control group (version 2) and of all groups above it.
static int64_t within_groups(int64_t limit) {
    char group[PATH_MAX] = CGROUP_ROOT;
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (file) {
        char line[1024];
        while (fgets(line, sizeof line, file)) {
            if (strncmp(line, "0::", 3) == 0)
                snprintf(group, sizeof group, CGROUP_ROOT "%.*s", (int)strcspn(line + 3, "\n"), line + 3);
        }
        fclose(file);
    }
    while (strlen(group) >= strlen(CGROUP_ROOT)) {
        limit = tighter(limit, read_number(group, "memory.max", 0));
        *strrchr(group, '/') = '\0';
    }
    return limit;
}

int64_t machine_memory(void) {
    int64_t memory = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    memory = tighter(memory, read_number(CGROUP_ROOT, "memory/memory.limit_in_bytes", 0));
    return within_groups(memory);
}

int64_t machine_resident(void) {
    return read_number("/proc/self", "statm", 1) * sysconf(_SC_PAGESIZE);
}

int64_t machine_free_disk(const char *path) {
    struct statvfs disk;
    return statvfs(path, &disk) == 0 ? (int64_t)(disk.f_bavail * disk.f_frsize) : 0;
}

int64_t machine_open_files(void) {
    struct rlimit limit = {1024, 1024};
    getrlimit(RLIMIT_NOFILE, &limit);
    struct rlimit raised = {limit.rlim_max, limit.rlim_max};
    rlim_t files = setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
    return files > INT_MAX ? INT_MAX : (int64_t)files;
}
