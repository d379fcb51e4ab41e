// Control groups' limits, read from made-up /proc and /sys trees.
#include "tests/unit/support.h"

#include "kernels/runtime/control_groups.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define OTHER_MOUNT "22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw\n"
#define V2_MOUNT "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
#define V1_MOUNT(top, controllers)                                                                           \
    "31 22 0:27 " top " /sys/fs/cgroup/" controllers " rw - cgroup cgroup rw," controllers "\n"

typedef struct {
    const char *path, *text; // a NULL path ends a tree
} TreeFile;

static void write_file(const char *root, const TreeFile *file) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, file->path);
    for (char *slash = strchr(path + strlen(root), '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *stream = fopen(path, "we");
    assert_non_null(stream);
    fputs(file->text, stream);
    fclose(stream);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    return remove(path);
}

static void assert_limits(const TreeFile *tree, int64_t processors, int64_t memory) {
    char root[] = "/tmp/sprawl-groups-XXXXXX";
    assert_non_null(mkdtemp(root));
    for (const TreeFile *file = tree; file->path; file++)
        write_file(root, file);
    GroupLimits limits = control_group_limits(root);
    nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    assert_int_equal(limits.processors, processors);
    assert_int_equal(limits.memory, memory);
}

static void a_container_of_version_2(void **state) {
    const TreeFile tree[] = {
        {"proc/self/cgroup", "0::/\n"},
        {"proc/self/mountinfo", OTHER_MOUNT V2_MOUNT},
        {"sys/fs/cgroup/cpu.max", "150000 100000\n"},
        {"sys/fs/cgroup/memory.max", "536870912\n"},
        {0},
    };
    assert_limits(tree, 2, 536870912);
}

static void a_systemd_service_within_a_limited_slice(void **state) {
    const TreeFile tree[] = {
        {"proc/self/cgroup", "0::/web.slice/sprawl.service\n"},
        {"proc/self/mountinfo", V2_MOUNT},
        {"sys/fs/cgroup/web.slice/cpu.max", "300000 100000\n"},
        {"sys/fs/cgroup/web.slice/memory.max", "9000\n"},
        {"sys/fs/cgroup/web.slice/sprawl.service/cpu.max", "max 100000\n"},
        {"sys/fs/cgroup/web.slice/sprawl.service/memory.max", "max\n"},
        {"sys/fs/cgroup/web.slice/sprawl.service/memory.high", "7000\n"},
        {"sys/fs/cgroup/web.slice/other.service/cpu.max", "100000 100000\n"},
        {0},
    };
    assert_limits(tree, 3, 7000);
}

// Docker mounts the container's own group, which /proc names by its path on the host.
static void a_container_of_version_1(void **state) {
    const TreeFile tree[] = {
        {"proc/self/cgroup", "7:cpuset:/elsewhere\n5:memory:/docker/f00\n4:cpu,cpuacct:/docker/f00/inner\n"},
        {"proc/self/mountinfo", V1_MOUNT("/docker/f00", "cpu,cpuacct") V1_MOUNT("/docker/f00", "memory")},
        {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "800000\n"},
        {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
        {"sys/fs/cgroup/cpu,cpuacct/inner/cpu.cfs_quota_us", "10000\n"},
        {"sys/fs/cgroup/cpu,cpuacct/inner/cpu.cfs_period_us", "50000\n"},
        {"sys/fs/cgroup/memory/memory.limit_in_bytes", "1073741824\n"},
        {0},
    };
    assert_limits(tree, 1, 1073741824);
}

static void a_systemd_service_with_both_versions_mounted(void **state) {
    const TreeFile tree[] = {
        {"proc/self/cgroup", "5:memory:/a.slice/b\n4:cpuacct,cpu:/a.slice/b\n0::/a.slice/b\n"},
        {"proc/self/mountinfo",
         V1_MOUNT("/", "cpuacct,cpu")
             V1_MOUNT("/", "memory") "33 22 0:29 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n"},
        {"sys/fs/cgroup/cpuacct,cpu/a.slice/cpu.cfs_quota_us", "400000\n"},
        {"sys/fs/cgroup/cpuacct,cpu/a.slice/cpu.cfs_period_us", "100000\n"},
        {"sys/fs/cgroup/cpuacct,cpu/a.slice/b/cpu.cfs_quota_us", "-1\n"},
        {"sys/fs/cgroup/cpuacct,cpu/a.slice/b/cpu.cfs_period_us", "100000\n"},
        {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
        {"sys/fs/cgroup/memory/a.slice/b/memory.limit_in_bytes", "9223372036854771712\n"},
        {0},
    };
    assert_limits(tree, 4, 0);
}

static void missing_or_garbled_files_set_no_limit(void **state) {
    assert_limits((TreeFile[]){{0}}, 0, 0);
    const TreeFile tree[] = {
        {"proc/self/cgroup", "\nnonsense\n1:\n0::/../outside\n"},
        {"proc/self/mountinfo", "\n - \n1 2 - cgroup2\n" V2_MOUNT},
        {"sys/fs/outside/cpu.max", "100000 100000\n"},
        {"sys/fs/cgroup/cpu.max", "100000 0\n"},
        {"sys/fs/cgroup/memory.max", ""},
        {0},
    };
    assert_limits(tree, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_container_of_version_2),
        cmocka_unit_test(a_systemd_service_within_a_limited_slice),
        cmocka_unit_test(a_container_of_version_1),
        cmocka_unit_test(a_systemd_service_with_both_versions_mounted),
        cmocka_unit_test(missing_or_garbled_files_set_no_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
