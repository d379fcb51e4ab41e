#include "kernels/hull/facets.h"

#include "kernels/math/disjoint_sets.h"

KERNEL_FN bool is_crease(const FacetArgs *a, uint32_t edge) {
    return a->creases[edge / 4] >> edge % 4 & 1;
}

KERNEL_FN bool is_extreme(const FacetArgs *a, uint32_t point) {
    return a->degrees[point] >= 3;
}

KERNEL_FN uint32_t number_of(const FacetArgs *a, uint32_t point) {
    return a->numbers[a->surface.lowest[point]];
}

KERNEL(facet_find_live, FacetArgs) {
    a->is_live[i] = a->surface.faces[i].cone == 0;
}

KERNEL(facet_find_creases, FacetArgs) {
    const Face *faces = a->surface.faces;
    uint32_t face = a->live[i], creases = 0;
    for (uint32_t side = 0; side < 3; side++) {
        uint32_t beyond = edge_start(faces, edge_next(edge_next(faces[face].twins[side])));
        if (face_height(&a->surface, face, a->surface.points[beyond]) == 0)
            continue;
        creases |= 1U << side;
        uint32_t *degree = &a->degrees[faces[face].corners[side]];
        if (shared_u32(degree) < 3)
            atomic_add_u32(degree, 1);
    }
    a->creases[face] = (uint8_t)creases;
    a->parents[face] = face;
    a->hubs[face] = POINT_NONE;
}

KERNEL(facet_join, FacetArgs) {
    uint32_t face = a->live[i];
    for (uint32_t edge = 4 * face; edge < 4 * face + 3; edge++)
        if (!is_crease(a, edge))
            sets_join(a->parents, face, edge_twin(a->surface.faces, edge) / 4);
}

KERNEL(facet_mark_vertices, FacetArgs) {
    if (is_extreme(a, i))
        a->numbers[a->surface.lowest[i]] = 1;
}

KERNEL(facet_list_vertices, FacetArgs) {
    if (is_extreme(a, i))
        a->indices[number_of(a, i)] = a->surface.lowest[i];
}

KERNEL(facet_find_hubs, FacetArgs) {
    uint32_t face = a->live[i], hub = POINT_NONE;
    for (int side = 0; side < 3; side++) {
        uint32_t corner = a->surface.faces[face].corners[side];
        if (is_extreme(a, corner))
            hub = MIN(hub, number_of(a, corner));
    }
    lower_u32(&a->hubs[sets_root(a->parents, face)], hub);
}

// Follows a crease along its facet's rim to the next extreme vertex.
KERNEL_FN uint32_t crease_end(const FacetArgs *a, uint32_t edge) {
    const Face *faces = a->surface.faces;
    for (edge = edge_next(edge); !is_extreme(a, edge_start(faces, edge)); edge = edge_next(edge))
        while (!is_crease(a, edge))
            edge = edge_next(edge_twin(faces, edge));
    return edge_start(faces, edge);
}

// Each side of a facet that does not touch the hub makes a triangle with it. They are sorted afterwards.
KERNEL(facet_fan, FacetArgs) {
    uint32_t face = a->live[i], hub = a->hubs[sets_root(a->parents, face)];
    for (uint32_t edge = 4 * face; edge < 4 * face + 3; edge++) {
        uint32_t start = edge_start(a->surface.faces, edge);
        if (!is_crease(a, edge) || !is_extreme(a, start) || number_of(a, start) == hub)
            continue;
        uint32_t third = number_of(a, crease_end(a, edge));
        if (third == hub)
            continue;
        uint32_t place = atomic_add_u32(a->fan_size, 1);
        a->keys[place] = (uint64_t)hub << a->number_bits | number_of(a, start);
        a->thirds[place] = third;
    }
}

KERNEL(facet_unpack, FacetArgs) {
    uint32_t *triangle = a->triangles + 3 * (size_t)i;
    triangle[0] = (uint32_t)(a->keys[i] >> a->number_bits);
    triangle[1] = (uint32_t)(a->keys[i] & ((1ULL << a->number_bits) - 1));
    triangle[2] = a->thirds[i];
}

KERNEL(fan_begin_rank, RankArgs) {
    a->keys[i] = a->indices[i];
    a->places[i] = i;
}

KERNEL(fan_end_rank, RankArgs) {
    a->sorted[i] = (uint32_t)a->keys[i];
    a->numbers[a->places[i]] = i;
}

KERNEL(fan_triangles, FanArgs) {
    uint32_t *triangle = a->triangles + 3 * (size_t)i;
    triangle[0] = 0;
    triangle[1] = a->ring[(a->hub + i + 1) % a->count];
    triangle[2] = a->ring[(a->hub + i + 2) % a->count];
}
