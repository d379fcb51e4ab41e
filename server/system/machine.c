#include "server/system/machine.h"

#include "kernels/runtime/control_groups.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

int64_t machine_memory(void) {
    int64_t installed = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    int64_t limit = control_group_limits("").memory;
    return limit > 0 && limit < installed ? limit : installed;
}

// The file holds counts of pages: the whole address space first, and then the resident part.
int64_t machine_resident(void) {
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file)
        return 0;
    char line[256];
    const char *resident = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    fclose(file);
    return resident ? strtoll(resident, NULL, 10) * sysconf(_SC_PAGESIZE) : 0;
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
