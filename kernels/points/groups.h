// Points in groups, and lists that have a stretch for each group.
#pragma once

#include "kernels/points/points.h"

#define POINT_GROUPS_MAX 10000000

// No group is empty.
typedef struct {
    const uint32_t *ids;    // each point's group; NULL if there is only one
    const uint32_t *starts; // for each group and one more, how many points the earlier groups have
    uint32_t count;
    uint32_t largest; // the most points in one
} PointGroups;

KERNEL_FN uint32_t group_of(const PointGroups *groups, uint32_t point) {
    return groups->ids ? groups->ids[point] : 0;
}

// The one of `count` stretches that holds an item. Some of them may be empty.
KERNEL_FN uint32_t stretch_of(const uint32_t *starts, uint32_t count, uint32_t item) {
    uint32_t low = 0, high = count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (starts[middle] <= item)
            low = middle;
        else
            high = middle;
    }
    return low;
}

typedef struct {
    PointGroups groups;
    uint64_t *keys;
    uint32_t *members;
} MemberArgs;

KERNEL_DECLARE(groups_key_members, MemberArgs);
