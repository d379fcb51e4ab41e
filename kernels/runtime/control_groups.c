// /proc/self/cgroup names the process's group in each hierarchy, and /proc/self/mountinfo says where each
// hierarchy is mounted. Version 2 has one hierarchy for everything. Version 1 has one for each controller,
// or for a few together, as in "cpu,cpuacct". See the manual pages cgroups(7) and proc(5).
#include "kernels/runtime/control_groups.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VERSION_2 ""                       // stands for its controllers, which /proc/self/cgroup leaves empty
#define UNLIMITED_BYTES ((int64_t)1 << 62) // version 1 writes "no limit" as a number above this

// Reads one group's own limit; 0 if it has none.
typedef int64_t LimitReader(const char *folder);

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path ? fopen(path, "re") : NULL;
}

// The number at `index` on a file's first line. It is 0 for a missing file, and for a line that begins "max".
static int64_t read_number(const char *folder, const char *name, int index) {
    FILE *file = open_in(folder, name);
    if (!file)
        return 0;
    char line[64];
    char *rest = fgets(line, sizeof line, file);
    fclose(file);
    int64_t number = 0;
    for (int i = 0; rest && i <= index; i++)
        number = strtoll(rest, &rest, 10);
    return number;
}

static int64_t tighter(int64_t limit, int64_t other) {
    return other > 0 && (limit == 0 || other < limit) ? other : limit;
}

static int64_t processors_of(int64_t quota, int64_t period) {
    return quota > 0 && period > 0 ? (quota - 1) / period + 1 : 0;
}

static int64_t read_processors_v1(const char *folder) {
    return processors_of(read_number(folder, "cpu.cfs_quota_us", 0),
                         read_number(folder, "cpu.cfs_period_us", 0));
}

static int64_t read_processors_v2(const char *folder) {
    return processors_of(read_number(folder, "cpu.max", 0), read_number(folder, "cpu.max", 1));
}

static int64_t read_memory_v1(const char *folder) {
    int64_t bytes = read_number(folder, "memory.limit_in_bytes", 0);
    return bytes < UNLIMITED_BYTES ? bytes : 0;
}

// Above memory.high a process is not killed, but it is slowed to a crawl.
static int64_t read_memory_v2(const char *folder) {
    return tighter(read_number(folder, "memory.max", 0), read_number(folder, "memory.high", 0));
}

static bool list_holds(const char *list, const char *name) {
    for (;; list++) {
        size_t length = strcspn(list, ",");
        if (length == strlen(name) && strncmp(list, name, length) == 0)
            return true;
        list += length;
        if (*list == '\0')
            return false;
    }
}

// Finds the process's group, among lines such as "4:cpu,cpuacct:/system.slice/sprawl.service".
static bool find_group(const char *root, const char *controller, char group[PATH_MAX]) {
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file)
        return false;
    bool found = false;
    char line[PATH_MAX];
    while (!found && fgets(line, sizeof line, file)) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":"), *path = strsep(&rest, "\n");
        found = path && list_holds(controllers, controller);
        if (found)
            snprintf(group, PATH_MAX, "%s", path);
    }
    fclose(file);
    return found;
}

// These point into a line of mountinfo.
typedef struct {
    const char *top_group; // the group that appears at the mount point; in a container, often its own
    const char *point;
    const char *type, *options;
} Mount;

// A line reads "ID PARENT DEVICE TOP_GROUP POINT FLAGS [TAGS] - TYPE SOURCE OPTIONS".
static bool read_mount(char *line, Mount *mount) {
    char *tail = strstr(line, " - ");
    if (!tail)
        return false;
    tail += strlen(" - ");
    for (int skipped = 0; skipped < 3; skipped++)
        strsep(&line, " ");
    mount->top_group = strsep(&line, " ");
    mount->point = strsep(&line, " ");
    mount->type = strsep(&tail, " ");
    strsep(&tail, " ");
    mount->options = strsep(&tail, "\n");
    return mount->point && mount->options;
}

static bool mount_serves(const Mount *mount, const char *controller) {
    if (strcmp(controller, VERSION_2) == 0)
        return strcmp(mount->type, "cgroup2") == 0;
    return strcmp(mount->type, "cgroup") == 0 && list_holds(mount->options, controller);
}

// The rest of the group's path below `top_group`. If it is not below it, only the top can be seen.
static const char *path_below(const char *top_group, const char *group) {
    size_t length = strcmp(top_group, "/") == 0 ? 0 : strlen(top_group);
    bool is_below = strncmp(group, top_group, length) == 0 && group[length] == '/';
    return is_below && !strstr(group, "/..") ? group + length : "";
}

// Walks from the group's folder up to the mount point.
static int64_t limit_in_mount(const char *root, const Mount *mount, const char *group, LimitReader *read) {
    char folder[PATH_MAX];
    size_t top_length = strlen(root) + strlen(mount->point);
    const char *below = path_below(mount->top_group, group);
    if (snprintf(folder, sizeof folder, "%s%s%s", root, mount->point, below) >= (int)sizeof folder)
        return 0;
    int64_t limit = tighter(0, read(folder));
    while (strlen(folder) > top_length) {
        *strrchr(folder, '/') = '\0';
        limit = tighter(limit, read(folder));
    }
    return limit;
}

static int64_t limit_of(const char *root, const char *controller, LimitReader *read) {
    char group[PATH_MAX];
    FILE *mounts = find_group(root, controller, group) ? open_in(root, "proc/self/mountinfo") : NULL;
    if (!mounts)
        return 0;
    int64_t limit = 0;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, mounts) > 0) {
        Mount mount;
        if (read_mount(line, &mount) && mount_serves(&mount, controller))
            limit = tighter(limit, limit_in_mount(root, &mount, group, read));
    }
    free(line);
    fclose(mounts);
    return limit;
}

GroupLimits control_group_limits(const char *root) {
    return (GroupLimits){
        .processors =
            tighter(limit_of(root, "cpu", read_processors_v1), limit_of(root, VERSION_2, read_processors_v2)),
        .memory =
            tighter(limit_of(root, "memory", read_memory_v1), limit_of(root, VERSION_2, read_memory_v2)),
    };
}
