#include "engine/hull/facets.h"

#include "kernels/runtime/primitives.h"

Facets facets_find(Context *context, HullSurface surface, uint32_t face_count, uint32_t point_count) {
    uint32_t *live = CONTEXT_NEW(context, uint32_t, face_count);
    FacetArgs args = {.surface = surface,
                      .live = live,
                      .is_live = CONTEXT_NEW(context, uint8_t, face_count),
                      .parents = CONTEXT_NEW(context, uint32_t, face_count),
                      .hubs = CONTEXT_NEW(context, uint32_t, face_count),
                      .degrees = CONTEXT_NEW_ZEROED(context, uint32_t, point_count),
                      .numbers = CONTEXT_NEW_ZEROED(context, uint32_t, (size_t)point_count + 1),
                      .fan_size = CONTEXT_NEW_ZEROED(context, uint32_t, 1)};
    facet_find_live(context, face_count, &args);
    uint32_t live_count = primitive_compact(context, args.is_live, face_count, live);
    args.creases = args.is_live;
    facet_find_creases(context, live_count, &args);
    facet_join(context, live_count, &args);
    facet_mark_vertices(context, point_count, &args);
    return (Facets){args, live_count, point_count};
}

void facets_cut(Context *context, Facets *facets, uint32_t vertex_count, uint32_t triangle_count) {
    FacetArgs *args = &facets->args;
    args->number_bits = bits_needed(vertex_count);
    args->indices = CONTEXT_NEW(context, uint32_t, vertex_count);
    args->keys = CONTEXT_NEW(context, uint64_t, triangle_count);
    args->thirds = CONTEXT_NEW(context, uint32_t, triangle_count);
    facet_list_vertices(context, facets->point_count, args);
    facet_find_hubs(context, facets->live_count, args);
    facet_fan(context, facets->live_count, args);
    context_free(context, args->surface.faces);
    primitive_sort(context, args->keys, args->thirds, triangle_count, 2 * args->number_bits);
    args->triangles = CONTEXT_NEW(context, uint32_t, 3 * (size_t)triangle_count);
    facet_unpack(context, triangle_count, args);
}
