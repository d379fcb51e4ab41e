#include "tests/bench/point_sets.h"

#define NPY_HEADER_SIZE 128
#define HALVINGS 1076

static Point3 reshaped(const PointSet *set, uint32_t i, Point3 point) {
    uint32_t side = set->dimensions == 2 ? 1000 : 100, row = i / side, layer = row / side;
    uint64_t cluster = i % 100;
    double scale = wide_value((Wide){1, (int)hash_below(random_mix(i), 2000)}, -1000);
    switch (set->kind) {
    case SET_HALVING:
        math_sincos(wide_value((Wide){MATH_PI, -(int)(i % HALVINGS)}, 0), &point.y, &point.x);
        return point;
    case SET_CLUSTERED:
        return (Point3){random_unit(cluster, 0) + point.x * 1e-6, random_unit(cluster, 1) + point.y * 1e-6,
                        random_unit(cluster, 2) + point.z * 1e-6};
    case SET_LATTICE:
        return (Point3){i % side, row % side, layer};
    case SET_MIXED:
        return (Point3){point.x * scale, point.y * scale, point.z * scale};
    default:
        return point;
    }
}

static Points make(Context *context, const PointSet *set) {
    Points points =
        points_fetch(context, &(PointSource){{NULL, set->count, set->dimensions}, set->distribution, 0});
    for (uint32_t i = 0; points.coordinates && set->kind != SET_DRAWN && i < set->count; i++)
        point_store((double *)points.coordinates, set->dimensions, i, reshaped(set, i, point_at(&points, i)));
    return points;
}

static void write_npy_header(Sink *sink, uint32_t rows, int columns) {
    sink_write(sink, "\x93NUMPY\1\0\x76\0", 10);
    sink_printf(sink, "{'descr': '<f8', 'fortran_order': False, 'shape': (%u, %d)}", rows, columns);
    while (sink->used < NPY_HEADER_SIZE)
        sink_char(sink, sink->used + 1 < NPY_HEADER_SIZE ? ' ' : '\n');
}

void point_set_npy(Sink *sink, const void *set) {
    Points points = make(sink->context, set);
    write_npy_header(sink, points.count, points.dimensions);
    if (sink_ok(sink))
        sink_write(sink, points.coordinates, sizeof(double) * points.count * (size_t)points.dimensions);
}

// The groups come in no order, and their places will do for longitudes and latitudes.
void point_set_grouped(Sink *sink, const void *argument) {
    const PointSet *set = argument;
    Points points = make(sink->context, set);
    write_npy_header(sink, points.count, points.dimensions + 1);
    for (uint32_t i = 0; i < points.count && sink_ok(sink); i++) {
        uint32_t group = set->has_huge_group && i % 2 ? 0 : hash_below(random_mix(i), set->groups);
        Point3 point = point_at(&points, i);
        double row[] = {point.x / 4 + 170 * random_signed(group, 0),
                        point.y / 4 + 80 * random_signed(group, 1),
                        point.z / 4 + 80 * random_signed(group, 2), 0};
        row[points.dimensions] = group;
        sink_write(sink, row, sizeof(double) * ((size_t)points.dimensions + 1));
    }
}

void point_set_csv(Sink *sink, const void *set) {
    Points points = make(sink->context, set);
    size_t dimensions = (size_t)points.dimensions;
    sink_text(sink, dimensions == 2 ? "x,y\n" : "x,y,z\n");
    for (size_t i = 0; i < points.count * dimensions && sink_ok(sink); i++) {
        sink_number(sink, points.coordinates[i], -1);
        sink_char(sink, (i + 1) % dimensions ? ',' : '\n');
    }
}
