#include "tests/unit/coral/solid.h"

#include "kernels/math/math.h"

#include <stdlib.h>

static int compare_points(const void *a, const void *b) {
    return memcmp(a, b, 3 * sizeof(float));
}

static int compare_edges(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static const char *corner_in_stl(const SinkMemory *stl, size_t corner) {
    return stl->bytes + 84 + corner / 3 * 50 + 12 + corner % 3 * 12;
}

Solid solid_read(TestJob *job, const char *query) {
    SinkMemory stl = test_write(job, "stl", query);
    uint32_t count;
    memcpy(&count, stl.bytes + 80, sizeof count);
    assert_int_equal(stl.size, 84 + 50 * (size_t)count);
    Solid solid = {malloc(count * 36), malloc(count * 12),   0, count,
                   {1e9F, 1e9F, 1e9F}, {-1e9F, -1e9F, -1e9F}};
    for (size_t corner = 0; corner < 3 * solid.triangle_count; corner++)
        memcpy(solid.points[corner], corner_in_stl(&stl, corner), 12);
    qsort(solid.points, 3 * solid.triangle_count, 12, compare_points);
    for (size_t corner = 0; corner < 3 * solid.triangle_count; corner++)
        if (corner == 0 || compare_points(solid.points[corner], solid.points[solid.point_count - 1]) != 0)
            memmove(solid.points[solid.point_count++], solid.points[corner], 12);
    for (size_t corner = 0; corner < 3 * solid.triangle_count; corner++) {
        float(*point)[3] =
            bsearch(corner_in_stl(&stl, corner), solid.points, solid.point_count, 12, compare_points);
        solid.triangles[corner / 3][corner % 3] = (uint32_t)(point - solid.points);
        for (int axis = 0; axis < 3; axis++) {
            solid.low[axis] = MIN(solid.low[axis], (*point)[axis]);
            solid.high[axis] = MAX(solid.high[axis], (*point)[axis]);
        }
    }
    free(stl.bytes);
    return solid;
}

void solid_free(Solid *solid) {
    free(solid->points);
    free(solid->triangles);
}

void assert_closed_manifold(const uint32_t *corners, size_t triangle_count) {
    size_t count = 3 * triangle_count;
    uint64_t *edges = malloc(count * sizeof *edges);
    for (size_t i = 0; i < count; i++)
        edges[i] = (uint64_t)corners[i] << 32 | corners[i - i % 3 + (i + 1) % 3];
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count; i++) {
        uint64_t reverse = edges[i] << 32 | edges[i] >> 32;
        assert_true(reverse != edges[i] && (i == 0 || edges[i] != edges[i - 1]));
        assert_non_null(bsearch(&reverse, edges, count, sizeof *edges, compare_edges));
    }
    free(edges);
}

static uint32_t root_of(uint32_t *links, uint32_t point) {
    while (links[point] != point)
        point = links[point] = links[links[point]];
    return point;
}

size_t solid_count_pieces(const Solid *solid) {
    uint32_t *links = malloc(solid->point_count * sizeof *links);
    size_t pieces = solid->point_count;
    for (uint32_t point = 0; point < solid->point_count; point++)
        links[point] = point;
    for (size_t i = 0; i < solid->triangle_count; i++) {
        for (int corner = 1; corner < 3; corner++) {
            uint32_t a = root_of(links, solid->triangles[i][0]),
                     b = root_of(links, solid->triangles[i][corner]);
            pieces -= a != b;
            links[a] = b;
        }
    }
    free(links);
    return pieces;
}

double solid_volume(const Solid *solid) {
    double volume = 0;
    for (size_t i = 0; i < solid->triangle_count; i++) {
        const uint32_t *corners = solid->triangles[i];
        const float *a = solid->points[corners[0]], *b = solid->points[corners[1]],
                    *c = solid->points[corners[2]];
        for (int x = 0, y = 1, z = 2; x < 3; x++, y = (y + 1) % 3, z = (z + 1) % 3)
            volume += a[x] * ((double)b[y] * c[z] - (double)b[z] * c[y]) / 6;
    }
    return volume;
}

float solid_longest_side(const Solid *solid) {
    return MAX(solid->high[0] - solid->low[0],
               MAX(solid->high[1] - solid->low[1], solid->high[2] - solid->low[2]));
}

void assert_underside_reaches(const Solid *solid, float reach) {
    float west = 0, east = 0;
    for (size_t i = 0; i < solid->point_count; i++) {
        if (solid->points[i][2] == solid->low[2]) {
            west = MIN(west, solid->points[i][0]);
            east = MAX(east, solid->points[i][0]);
        }
    }
    assert_true(west < -reach && east > reach);
}

Solid solid_read_printable(TestJob *job, const char *query, size_t pieces) {
    Solid solid = solid_read(job, query);
    assert_closed_manifold(solid.triangles[0], solid.triangle_count);
    assert_int_equal(solid_count_pieces(&solid), pieces);
    assert_true(solid_volume(&solid) > 0);
    return solid;
}
