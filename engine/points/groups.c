#include "engine/points/groups.h"

#include "kernels/runtime/primitives.h"

PointGroups groups_count(Context *context, const uint32_t *ids, uint32_t point_count, uint32_t group_count) {
    uint32_t *starts = CONTEXT_NEW_HOST(context, uint32_t, (size_t)group_count + 1);
    PointGroups groups = {ids, starts, group_count};
    if (!starts)
        return groups;
    memset(starts, 0, ((size_t)group_count + 1) * sizeof *starts);
    starts[1] = ids ? 0 : point_count;
    for (uint32_t i = 0; ids && i < point_count; i++)
        starts[ids[i] + 1]++;
    for (uint32_t group = 0; group < group_count; group++) {
        groups.largest = MAX(groups.largest, starts[group + 1]);
        starts[group + 1] += starts[group];
    }
    return groups;
}

PointGroups groups_import(Context *context, const PointGroups *groups, uint32_t point_count) {
    PointGroups imported = *groups;
    imported.ids = context_import(context, groups->ids, point_count * sizeof(uint32_t));
    imported.starts = context_import(context, groups->starts, ((size_t)groups->count + 1) * sizeof(uint32_t));
    return imported;
}

GroupedPoints groups_gather(Context *context, const Points *points, const PointGroups *groups) {
    uint32_t count = points->count;
    MemberArgs args = {*groups, CONTEXT_NEW(context, uint64_t, count), CONTEXT_NEW(context, uint32_t, count)};
    groups_key_members(context, count, &args);
    primitive_sort(context, args.keys, args.members, count, bits_needed(groups->count - 1));
    context_free(context, args.keys);
    if (!groups->ids)
        return (GroupedPoints){*points, *groups, args.members};
    uint32_t *ids = CONTEXT_NEW(context, uint32_t, count);
    points_look_up(context, count, &(LookUpArgs){groups->ids, args.members, ids});
    GroupedPoints grouped = {points_gather(context, points, args.members, count), *groups, args.members};
    grouped.groups.ids = ids;
    return grouped;
}
