#include "engine/road/model/soup.h"

#include "engine/road/model/parts.h"
#include "kernels/runtime/primitives.h"

#define COLLISION_COLOR 0xb0b0b0ffU
#define SLOTS_FOR_A_TRIANGLE 4 // more than its corners, so the table is never full

// Leaves the corners and their sheets in `weld`.
static void pour(Context *context, SoupWeldArgs *weld, size_t index_count, SoupFiller *fill,
                 const void *state) {
    Soup *soup = &weld->soup;
    soup->runs = CONTEXT_NEW_ZEROED(context, uint32_t, index_count);
    if (!context_ok(context))
        return;
    fill(context, *soup, state);
    uint32_t count = primitive_scan(context, soup->runs, index_count);
    if (count > 0 && scene_check_size(context, count)) {
        weld->triangle_count = count;
        soup->corners = CONTEXT_NEW(context, PackedVertex, 3 * (size_t)count);
        soup->sheets = CONTEXT_NEW(context, uint64_t, count);
        fill(context, *soup, state);
    }
    context_free(context, soup->runs);
}

static void weld_corners(Context *context, SoupWeldArgs *weld) {
    size_t triangles = weld->triangle_count, corners = 3 * triangles;
    weld->order = CONTEXT_NEW(context, uint32_t, triangles);
    soup_number_triangles(context, triangles, weld);
    if (!weld->soup.is_plain)
        primitive_sort(context, weld->soup.sheets, weld->order, triangles, SOUP_SHEET_BITS);
    weld->table_size = SLOTS_FOR_A_TRIANGLE * weld->triangle_count;
    weld->table = context_alloc_filled(context, weld->table_size, sizeof(uint32_t), UINT8_MAX);
    weld->firsts = CONTEXT_NEW(context, uint32_t, corners);
    weld->vertices = CONTEXT_NEW(context, uint32_t, corners + 1);
    soup_hash_corners(context, corners, weld);
    soup_find_firsts(context, corners, weld);
    context_free(context, weld->table);
    primitive_scan(context, weld->vertices, corners + 1);
}

Sheets sheets_make(Context *context, Soup soup, size_t index_count, SoupFiller *fill, const void *state) {
    Sheets sheets = {{soup}};
    SoupWeldArgs *weld = &sheets.weld;
    pour(context, weld, index_count, fill, state);
    if (weld->triangle_count == 0)
        return sheets;
    weld_corners(context, weld);
    weld->starts = CONTEXT_NEW(context, SheetStart, COUNT_OF(sheets.starts));
    soup_find_sheets(context, COUNT_OF(sheets.starts), weld);
    context_download(context, sheets.starts, weld->starts, sizeof sheets.starts);
    context_free(context, weld->starts);
    context_free(context, weld->soup.sheets);
    return sheets;
}

Mesh sheets_mesh(Context *context, const Sheets *sheets, int sheet, SheetLayout layout) {
    if (!sheets_have(sheets, sheet))
        return (Mesh){0};
    SoupWeldArgs args = sheets->weld;
    SheetStart end = sheets->starts[sheet + 1];
    args.start = sheets->starts[sheet];
    args.uv_scale = layout.uv_scale;
    uint32_t vertices = end.vertex - args.start.vertex;
    args.mesh = mesh_allocate(context, vertices, end.triangle - args.start.triangle, layout.has_colors);
    args.mesh.normals = layout.has_normals ? CONTEXT_NEW(context, Vec3, vertices) : NULL;
    args.mesh.uvs = layout.uv_scale > 0 ? CONTEXT_NEW(context, Uv, vertices) : NULL;
    soup_copy_sheet(context, 3 * (size_t)args.mesh.triangle_count, &args);
    return args.mesh;
}

void sheets_free(Context *context, const Sheets *sheets) {
    context_free(context, sheets->weld.soup.corners);
    context_free(context, sheets->weld.order);
    context_free(context, sheets->weld.firsts);
    context_free(context, sheets->weld.vertices);
}

void sheets_add_collision(Context *context, Scene *scene, Sheets sheets) {
    scene_add(context, scene,
              &(ScenePart){model_part_names[MODEL_COLLISION],
                           sheets_mesh(context, &sheets, 0, (SheetLayout){0}),
                           material_plain(COLLISION_COLOR)});
    sheets_free(context, &sheets);
}
