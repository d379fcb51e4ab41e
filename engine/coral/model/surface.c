#include "engine/coral/model/surface.h"

#include "engine/coral/model/body.h"
#include "engine/coral/model/cube_cases.h"
#include "engine/scene/mesh_edit.h"
#include "kernels/coral_model/hollows.h"
#include "kernels/runtime/primitives.h"

// Sets the counts of the mesh.
static MarchingArgs count_cells(Context *context, const Volume *volume, CoralPaint paint) {
    size_t slices = (size_t)volume->brick_count * BRICK_SIDE;
    MarchingArgs args = {*volume, cube_cases_make(context), paint};
    args.marks = CONTEXT_NEW(context, uint16_t, slices * SLICE_VOXELS);
    args.first_vertex = CONTEXT_NEW(context, uint32_t, slices);
    args.first_triangle = CONTEXT_NEW(context, uint32_t, slices);
    marching_count(context, slices, &args);
    args.mesh.vertex_count = primitive_scan(context, args.first_vertex, slices);
    args.mesh.triangle_count = primitive_scan(context, args.first_triangle, slices);
    return args;
}

uint32_t surface_count_triangles(Context *context, const Volume *volume) {
    uint64_t mark = context_mark(context);
    uint32_t count = count_cells(context, volume, (CoralPaint){0}).mesh.triangle_count;
    context_release(context, mark);
    return count;
}

static MarchingArgs start_marching(Context *context, const Volume *volume, CoralPaint paint) {
    MarchingArgs args = count_cells(context, volume, paint);
    scene_check_size(context, args.mesh.triangle_count);
    args.mesh = mesh_allocate(context, args.mesh.vertex_count, args.mesh.triangle_count, true);
    return args;
}

static void finish_marching(Context *context, const MarchingArgs *args) {
    marching_emit(context, (size_t)args->volume.brick_count * BRICK_SIDE, args);
    marching_paint(context, args->mesh.vertex_count, args);
    const void *scratch[] = {args->cases, args->marks, args->first_vertex, args->first_triangle};
    for (size_t i = 0; i < COUNT_OF(scratch); i++)
        context_free(context, scratch[i]);
    volume_free(context, &args->volume);
}

Mesh surface_with_hollows(Context *context, const Volume *volume, CoralPaint paint) {
    MarchingArgs args = start_marching(context, volume, paint);
    finish_marching(context, &args);
    return args.mesh;
}

// Says which vertices are not a hollow's, and returns the number of their shells.
static uint32_t find_outer_shells(Context *context, const MarchingArgs *marched, uint8_t *keeps_vertex) {
    uint32_t count = marched->mesh.vertex_count, piece_count;
    uint64_t mark = context_mark(context);
    HollowArgs args = {marched->mesh, marched->crossings, .keeps_vertex = keeps_vertex};
    args.shells = CONTEXT_NEW(context, uint32_t, count);
    args.least_crossings = CONTEXT_NEW(context, uint32_t, count);
    args.piece_count = CONTEXT_NEW_ZEROED(context, uint32_t, 1);
    hollows_start(context, count, &args);
    hollows_join_shells(context, marched->mesh.triangle_count, &args);
    hollows_find_sides(context, count, &args);
    hollows_mark(context, count, &args);
    context_download(context, &piece_count, args.piece_count, sizeof piece_count);
    context_release(context, mark);
    return piece_count;
}

CoralSurface surface_of_solid(Context *context, const Volume *volume, CoralPaint paint) {
    MarchingArgs args = start_marching(context, volume, paint);
    args.crossings = CONTEXT_NEW(context, uint32_t, args.mesh.vertex_count);
    finish_marching(context, &args);
    uint8_t *keeps_vertex = CONTEXT_NEW(context, uint8_t, args.mesh.vertex_count);
    CoralSurface surface = {args.mesh, find_outer_shells(context, &args, keeps_vertex)};
    context_free(context, args.crossings);
    mesh_keep_vertices(context, &surface.mesh, keeps_vertex);
    context_free(context, keeps_vertex);
    return surface;
}
