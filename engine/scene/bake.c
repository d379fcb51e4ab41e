#include "engine/scene/bake.h"

#include "kernels/runtime/primitives.h"
#include "kernels/scene/charts.h"

#define TEXELS_IN_A_SPACING 12.0F
#define CELL_SPACINGS 8.0F // along the side of a cell that charts are cut by
#define MOST_PACKINGS 4
#define SIDE_STEP 16     // texels
#define SHELF_WASTE 1.06 // about
#define BYTES_FOR_A_TRIANGLE 190
#define BYTES_FOR_A_TEXEL 10

// Returns how many charts there are.
static uint32_t cut_into_charts(Context *context, ChartArgs *args) {
    uint32_t triangles = args->whole.triangle_count;
    size_t corners = 3 * (size_t)triangles;
    args->kinds = CONTEXT_NEW(context, uint32_t, triangles);
    args->sets = CONTEXT_NEW(context, uint32_t, triangles);
    args->charts = CONTEXT_NEW(context, uint32_t, triangles);
    args->vertices = CONTEXT_NEW(context, uint64_t, corners);
    args->corners = CONTEXT_NEW(context, uint32_t, corners);
    charts_sort_triangles(context, triangles, args);
    primitive_sort(context, args->vertices, args->corners, corners, bits_needed(args->whole.vertex_count));
    args->numbers = CONTEXT_NEW(context, uint32_t, corners);
    charts_join(context, corners, args);
    charts_find_roots(context, triangles, args);

    uint32_t vertices = primitive_scan(context, args->numbers, corners);
    args->cut = mesh_allocate(context, vertices, triangles, true);
    args->cut.normals = CONTEXT_NEW(context, Vec3, vertices);
    args->cut.tangents = CONTEXT_NEW(context, Vec3, vertices);
    args->cut.uvs = CONTEXT_NEW(context, Uv, vertices);
    args->owners = CONTEXT_NEW(context, uint32_t, vertices);
    charts_copy_vertices(context, corners, args);
    const void *const spent[] = {args->vertices, args->corners, args->numbers};
    for (size_t i = 0; i < COUNT_OF(spent); i++)
        context_free(context, spent[i]);
    mesh_free(context, &args->whole);
    return primitive_scan(context, args->charts, triangles);
}

static int32_t side_of(const ChartBox *box, int side) {
    return box->high[side] - box->low[side];
}

// Fills in the host's `boxes`, and returns their area.
static double measure_charts(Context *context, ChartArgs *args, ChartBox *boxes, uint32_t count) {
    charts_clear_boxes(context, count, args);
    charts_measure(context, args->cut.vertex_count, args);
    context_download(context, boxes, args->boxes, count * sizeof *boxes);
    double area = 0;
    for (uint32_t chart = 0; chart < count && context->status == STATUS_OK; chart++)
        area += (double)side_of(&boxes[chart], 0) * side_of(&boxes[chart], 1);
    return area;
}

// The charts from the tallest down.
static uint32_t *order_by_height(Context *context, const ChartBox *boxes, uint32_t count) {
    enum {
        HEIGHTS = 1024 // any that are taller count alike
    };
    uint32_t starts[HEIGHTS + 1] = {0}, *order = CONTEXT_NEW_HOST(context, uint32_t, count);
    for (uint32_t chart = 0; chart < count && order; chart++)
        starts[MAX(HEIGHTS - side_of(&boxes[chart], 1), 1)]++;
    for (int height = 0; height < HEIGHTS; height++)
        starts[height + 1] += starts[height];
    for (uint32_t chart = 0; chart < count && order; chart++)
        order[starts[MAX(HEIGHTS - side_of(&boxes[chart], 1), 1) - 1]++] = chart;
    return order;
}

static int32_t whole_steps(double texels) {
    return SIDE_STEP * (int32_t)ceil(texels / SIDE_STEP);
}

// Lays the charts on shelves, and sets the texture's size.
static const int32_t *pack_charts(Context *context, const ChartBox *boxes, uint32_t count, double area,
                                  Texture *texture) {
    uint32_t *order = order_by_height(context, boxes, count);
    int32_t *shifts = CONTEXT_NEW_HOST(context, int32_t, 2 * (size_t)count), across = 0, down = 0, bottom = 0;
    if (!context_ok(context))
        return NULL;
    texture->width = whole_steps(sqrt(SHELF_WASTE * area));
    for (uint32_t chart = 0; chart < count; chart++)
        texture->width = MAX(texture->width, side_of(&boxes[chart], 0));
    for (uint32_t at = 0; at < count; at++) {
        const ChartBox *box = &boxes[order[at]];
        if (across + side_of(box, 0) > texture->width) {
            across = 0;
            down = bottom;
        }
        shifts[2 * (size_t)order[at]] = across - box->low[0];
        shifts[2 * (size_t)order[at] + 1] = down - box->low[1];
        across += side_of(box, 0);
        bottom = MAX(bottom, down + side_of(box, 1));
    }
    texture->height = whole_steps(bottom);
    context_free(context, order);
    return shifts;
}

static void lay_out(Context *context, ChartArgs *args, uint32_t count, double most_texels) {
    const double slack = 0.95, least_step = 0.4;
    uint64_t mark = context_mark(context);
    args->boxes = CONTEXT_NEW(context, ChartBox, count);
    ChartBox *boxes = CONTEXT_NEW_HOST(context, ChartBox, count);
    double area = measure_charts(context, args, boxes, count);
    for (int packing = 1; packing < MOST_PACKINGS && SHELF_WASTE * area > most_texels; packing++) {
        args->density *= (float)MAX(sqrt(slack * most_texels / (SHELF_WASTE * area)), least_step);
        area = measure_charts(context, args, boxes, count);
    }
    args->shifts = context_import(context, pack_charts(context, boxes, count, area, &args->texture),
                                  2 * (size_t)count * sizeof(int32_t));
    charts_place(context, args->cut.vertex_count, args);
    context_release(context, mark);
}

void part_bake_skin(Context *context, ScenePart *part, double most_texels) {
    const Skin *skin = &part->material.skin;
    ChartArgs args = {part->mesh, .cell_side = CELL_SPACINGS * skin->spacing,
                      .density = TEXELS_IN_A_SPACING / skin->spacing, .skin = *skin};
    if (skin->kind == SKIN_NONE || part->mesh.triangle_count == 0)
        return;
    lay_out(context, &args, cut_into_charts(context, &args), MIN(most_texels, BAKE_MOST_TEXELS));
    size_t texels = (size_t)args.texture.width * (size_t)args.texture.height;
    args.painters = context_alloc_filled(context, texels, sizeof *args.painters, UINT8_MAX);
    args.texture.pixels = CONTEXT_NEW(context, uint8_t, 4 * texels);
    charts_claim_texels(context, args.cut.triangle_count, &args);
    charts_bake(context, texels, &args);
    const void *const spent[] = {args.painters, args.owners, args.charts, args.sets, args.kinds};
    for (size_t i = 0; i < COUNT_OF(spent); i++)
        context_free(context, spent[i]);
    part->mesh = args.cut;
    part->material.normal_map = args.texture;
}

size_t bake_memory(double triangle_count, double texels) {
    return (size_t)(BYTES_FOR_A_TRIANGLE * triangle_count + BYTES_FOR_A_TEXEL * texels);
}
