// Drives the kernels of kernels/road/faces.h.
#include "engine/road/grow/stages.h"

#include "kernels/runtime/primitives.h"

static size_t half_edges(const FaceArgs *args) {
    return 2 * (size_t)args->graph.edge_count;
}

// Doubles the stretches until none of them finds a lesser half-edge, which means that each has seen its whole
// cycle. Each pass swaps two arrays, and the short cycles' answers are only in the first. So the passes come
// in pairs.
static void follow_links(Context *context, FaceArgs *args, const uint32_t *links) {
    const int passes_between_looks = 2;
    args->links = links;
    road_walk_links(context, half_edges(args), args);
    uint32_t unfinished = primitive_compact(context, args->chosen, half_edges(args), args->unfinished);
    uint32_t changed = unfinished > 0;
    for (args->stretch_length = FIRST_STRETCH; changed;) {
        for (int pass = 0; pass < passes_between_looks; pass++, args->stretch_length *= 2) {
            context_fill(context, args->changed, 0, sizeof changed);
            road_double_stretches(context, unfinished, args);
            CycleStretch *doubled = args->doubled;
            args->doubled = args->stretches;
            args->stretches = doubled;
        }
        context_download(context, &changed, args->changed, sizeof changed);
    }
}

static void find_rings(Context *context, FaceArgs *args) {
    size_t halves = half_edges(args), nodes = args->graph.node_count;
    args->fan_starts = CONTEXT_NEW_ZEROED(context, uint32_t, nodes + 1);
    args->fan_filled = CONTEXT_NEW_ZEROED(context, uint32_t, nodes);
    args->fans = CONTEXT_NEW(context, uint32_t, halves);
    args->stretches = CONTEXT_NEW(context, CycleStretch, halves);
    args->doubled = CONTEXT_NEW(context, CycleStretch, halves);
    args->chosen = CONTEXT_NEW(context, uint8_t, halves);
    args->unfinished = CONTEXT_NEW(context, uint32_t, halves);
    args->ring_next = CONTEXT_NEW(context, uint32_t, halves);
    args->changed = CONTEXT_NEW(context, uint32_t, 1);
    args->ring_areas = CONTEXT_NEW_ZEROED(context, uint64_t, halves);
    road_count_fans(context, halves, args);
    primitive_scan(context, args->fan_starts, nodes + 1);
    road_fill_fans(context, halves, args);
    road_link_cycles(context, halves, args);
    follow_links(context, args, args->next);
    road_name_cycles(context, halves, args);
    road_link_rings(context, halves, args);
    follow_links(context, args, args->ring_next);
    road_measure_rings(context, halves, args);
}

static void number_faces(Context *context, FaceArgs *args, Faces *faces) {
    size_t halves = half_edges(args);
    args->cycle_faces = context_alloc_filled(context, halves, sizeof(uint32_t), 0xff);
    // These three lists share one block. Each is finished with before the next is made, and none is longer
    // than the list of edges.
    args->outlines = args->components = args->rings = CONTEXT_NEW(context, uint32_t, args->graph.edge_count);
    road_choose_outlines(context, halves, args);
    faces->count = primitive_compact(context, args->chosen, halves, args->outlines);
    road_number_faces(context, faces->count, args);

    road_choose_components(context, halves, args);
    faces->component_count = primitive_compact(context, args->chosen, halves, args->components);
    args->component_count = faces->component_count;
    if (faces->component_count < 2)
        return;
    args->sightings = context_alloc_filled(context, faces->component_count, sizeof(uint64_t), 0xff);
    road_cast_rays(context, args->graph.edge_count, args);
    road_place_components(context, faces->component_count, args);
}

static void list_rings(Context *context, FaceArgs *args, Faces *faces) {
    road_choose_rings(context, half_edges(args), args);
    faces->ring_count = primitive_compact(context, args->chosen, half_edges(args), args->rings);
    size_t rings = faces->ring_count;
    args->ring_keys = CONTEXT_NEW(context, uint64_t, rings);
    road_key_rings(context, rings, args);
    primitive_sort(context, args->ring_keys, args->rings, rings, bits_needed(faces->count) + 1);

    faces->starts = args->face_starts = CONTEXT_NEW(context, uint32_t, faces->count + 1);
    faces->areas = args->face_areas = CONTEXT_NEW_ZEROED(context, uint64_t, faces->count);
    faces->ring_starts = args->ring_starts = CONTEXT_NEW_ZEROED(context, uint32_t, rings + 1);
    if (!context_ok(context))
        return;
    context_upload(context, faces->starts + faces->count, &faces->ring_count, sizeof(uint32_t));
    road_size_rings(context, rings, args);
    faces->ring_node_count = primitive_scan(context, args->ring_starts, rings + 1);
    faces->ring_nodes = args->ring_nodes = CONTEXT_NEW(context, uint32_t, faces->ring_node_count);
    args->ring_numbers = args->unfinished; // which is no longer needed
    road_place_rings(context, rings, args);
    road_list_rings(context, half_edges(args), args);
}

Faces road_find_faces(Context *context, Graph graph) {
    FaceArgs args = {.graph = graph};
    Faces faces = {0};
    args.next = CONTEXT_NEW(context, uint32_t, half_edges(&args));
    args.cycle = CONTEXT_NEW(context, uint32_t, half_edges(&args));
    args.face_of = args.cycle; // the last kernel replaces each half-edge's cycle by its face
    faces.next = args.next;
    faces.face_of = args.face_of;
    find_rings(context, &args);
    number_faces(context, &args, &faces);
    list_rings(context, &args, &faces);
    const void *scratch[] = {args.fan_starts,  args.fan_filled, args.fans,       args.stretches,
                             args.doubled,     args.changed,    args.ring_areas, args.chosen,
                             args.cycle_faces, args.rings,      args.sightings,  args.ring_keys,
                             args.unfinished,  args.ring_next};
    for (size_t i = 0; i < COUNT_OF(scratch); i++)
        context_free(context, scratch[i]);
    return faces;
}

void road_free_faces(Context *context, Faces *faces) {
    const void *blocks[] = {faces->starts, faces->ring_starts, faces->ring_nodes,
                            faces->areas,  faces->next,        faces->face_of};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        context_free(context, blocks[i]);
}
