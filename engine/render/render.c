#include "engine/render/render.h"

#include "engine/scene/measure.h"
#include "kernels/render/ground_cover.h"
#include "kernels/runtime/primitives.h"

// A GPU has threads to spare, and a CPU gains from long rows.
#define GPU_TILE_SIDE 8
#define GPU_TEXTURED_TILE_SIDE 4 // a launch lasts as long as its slowest thread, and texels are slow
#define CPU_TILE_SIDE 128
#define TILES_AT_ONCE ((uint64_t)1 << 26)
#define SKY_REACH 0.11 // how far occluders are looked for, as a share of the picture's shorter side
#define GROUND_BLUR_PASSES 6
#define GROUND_PLACES ((size_t)GROUND_SIDE * GROUND_SIDE)
#define GLOSSY_ROUGHNESS 0.35          // out of doors, anything smoother mirrors the sky
#define MIPMAP_BYTES ((size_t)6 << 20) // for a texture of 2048 pixels a side
#define PIXEL_MS 1.2e-4
#define TRIANGLE_MS 8e-5

static size_t pixel_count(const RenderView *view) {
    return (size_t)view->width * (size_t)view->height;
}

static size_t sample_count(const Camera *camera) {
    return (size_t)camera->width * (size_t)camera->height;
}

size_t render_memory(const RenderView *view) {
    size_t oversampling = (size_t)aim_oversampling(view), side = (size_t)aim_shadow_side(view);
    size_t per_pixel = 4 + sizeof(PixelProbe) + oversampling * oversampling * sizeof(uint64_t);
    size_t shadow_maps = view->perspective.fov > 0 ? MAX_SHADOW_MAPS : 1;
    return pixel_count(view) * per_pixel + shadow_maps * side * side * sizeof(uint32_t) +
           (RASTER_BATCH + 1) * sizeof(uint64_t) + sizeof(LightTables) +
           (view->is_outdoors ? MIPMAP_BYTES : 0) + 2 * GROUND_PLACES * sizeof(float);
}

double render_cpu_ms(const RenderView *view, double triangle_count) {
    return PIXEL_MS * (double)pixel_count(view) + TRIANGLE_MS * triangle_count;
}

static LightArgs plan_light(const RenderView *view, const RenderAim *aim) {
    const Camera *eye = &aim->eye;
    int oversampling = aim_oversampling(view);
    float pixel = (float)oversampling / eye->scale;
    Vec3 to_sun = axes_measure(&eye->axes, vec3_scale(aim->suns[0].axes.z, -1));
    return (LightArgs){
        .eye = *eye,
        .shadow_count = aim->sun_count,
        .width = view->width,
        .height = view->height,
        .oversampling = oversampling,
        .pixel_side = eye->has_perspective ? 0 : pixel,
        .pixel_spread = eye->has_perspective ? pixel : 0,
        .sky_reach = (float)(2 + SKY_REACH * MIN(view->width, view->height)),
        .to_sun = to_sun,
        .up = axes_measure(&eye->axes, vec3(0, 1, 0)),
        .halfway = vec3_unit(vec3_sub(to_sun, vec3(0, 0, 1)), to_sun),
        .background = view->background,
        .is_outdoors = view->is_outdoors,
        .water_size = view->is_under_water ? box3_diagonal(aim->seen) : 0,
        .ground_level = aim->seen.low.y,
    };
}

Renderer render_open(Context *context, const RenderView *view, const RenderAim *aim) {
    Renderer renderer = {context, plan_light(view, aim), .has_ground_shadow = view->ground_shadow};
    LightArgs *light = &renderer.light;
    light->pixels = CONTEXT_NEW(context, uint8_t, 4 * pixel_count(view));
    renderer.mark = context_mark(context);
    light->samples = context_alloc_filled(context, sample_count(&aim->eye), sizeof(uint64_t), 0xff);
    for (int i = 0; i < aim->sun_count; i++) {
        uint32_t *depths = context_alloc_filled(context, sample_count(&aim->suns[i]), sizeof *depths, 0xff);
        light->shadows[i] = (ShadowMap){aim->suns[i], depths};
    }
    renderer.raster.tile_side = context->backend->is_gpu ? GPU_TILE_SIDE : CPU_TILE_SIDE;
    renderer.raster.tally = CONTEXT_NEW(context, uint64_t, 1);
    renderer.raster.large = CONTEXT_NEW(context, uint64_t, RASTER_BATCH);
    return renderer;
}

static void draw_batch(Context *context, RasterArgs *args, size_t triangle_count) {
    uint64_t tally;
    context_fill(context, args->tally, 0, sizeof tally);
    render_triangles(context, triangle_count, args);
    context_download(context, &tally, args->tally, sizeof tally);
    args->large_count = tally & RASTER_TRIANGLE_MASK;
    uint64_t tile_count = tally >> RASTER_TRIANGLE_BITS;
    for (args->first_tile = 0; args->first_tile < tile_count; args->first_tile += TILES_AT_ONCE)
        render_tiles(context, MIN(tile_count - args->first_tile, TILES_AT_ONCE), args);
}

static Mipmap make_mipmap(Context *context, Texture texture) {
    Mipmap mipmap = {{texture}, texture.pixels != NULL};
    while (texture.pixels && mipmap.count < MOST_MIP_LEVELS && texture.width % 2 == 0 &&
           texture.height % 2 == 0) {
        HalveArgs args = {texture, {texture.width / 2, texture.height / 2}};
        size_t texels = (size_t)args.to.width * (size_t)args.to.height;
        args.to.pixels = CONTEXT_NEW(context, uint8_t, 4 * texels);
        render_halve_texture(context, texels, &args);
        mipmap.levels[mipmap.count++] = texture = args.to;
    }
    return mipmap;
}

static float glossy_alpha_of(const Material *material) {
    if (material->alpha_use == ALPHA_ROUGHNESS)
        return (float)(UINT8_MAX * GLOSSY_ROUGHNESS / material->roughness);
    return material->roughness < GLOSSY_ROUGHNESS ? INFINITY : 0;
}

// Lists the instances that a camera may see, and returns how many there are.
static uint32_t choose_instances(Context *context, const ScenePart *part, Box3 bounds, RasterArgs *args) {
    InstanceSightArgs sight = {args->camera, part->instances, box3_middle(bounds), box3_diagonal(bounds) / 2,
                               CONTEXT_NEW(context, uint8_t, part->instance_count)};
    uint32_t *chosen = CONTEXT_NEW(context, uint32_t, part->instance_count);
    render_find_instances(context, part->instance_count, &sight);
    args->chosen = chosen;
    return primitive_compact(context, sight.is_seen, part->instance_count, chosen);
}

static void draw_for_camera(Context *context, const ScenePart *part, Box3 bounds, RasterArgs args) {
    uint64_t mark = context_mark(context);
    uint64_t copies = part->instances ? choose_instances(context, part, bounds, &args) : 1;
    bool is_textured = args.samples ? args.texture.count > 0 || args.skin.kind != SKIN_NONE : args.has_holes;
    if (context->backend->is_gpu && is_textured)
        args.tile_side = GPU_TEXTURED_TILE_SIDE;
    uint64_t count = copies * part->mesh.triangle_count;
    for (; args.first_triangle < count && context_ok(context); args.first_triangle += RASTER_BATCH)
        draw_batch(context, &args, MIN(count - args.first_triangle, RASTER_BATCH));
    context_release(context, mark);
}

void render_draw(Renderer *renderer, const ScenePart *part) {
    Context *context = renderer->context;
    const LightArgs *light = &renderer->light;
    uint64_t mark = context_mark(context);
    RasterArgs args = renderer->raster;
    args.mesh = part->mesh;
    args.instances = part->instances;
    args.color = part->material.color;
    args.texture = make_mipmap(context, part->material.texture);
    args.skin = part->material.skin;
    args.is_closed = part->is_closed;
    args.is_outdoors = light->is_outdoors;
    args.is_tinted = part->material.is_pattern && part->mesh.colors;
    args.has_holes = part->material.alpha_use == ALPHA_CUTOUT;
    args.glossy_alpha = glossy_alpha_of(&part->material);
    Box3 bounds = part->instances ? mesh_bounds(context, &part->mesh) : (Box3){0};
    args.camera = light->eye;
    args.samples = light->samples;
    draw_for_camera(context, part, bounds, args);
    args.samples = NULL;
    for (int i = 0; i < light->shadow_count; i++) {
        args.camera = light->shadows[i].camera;
        args.shadows = light->shadows[i].depths;
        draw_for_camera(context, part, bounds, args);
    }
    context_release(context, mark);
}

// What the sun sees of the scene, blurred.
static const float *find_ground_cover(Context *context, const ShadowMap *shadow) {
    float *covers[] = {CONTEXT_NEW(context, float, GROUND_PLACES),
                       CONTEXT_NEW(context, float, GROUND_PLACES)};
    render_find_cover(context, GROUND_PLACES, &(GroundCoverArgs){*shadow, .to = covers[0]});
    for (int pass = 0; pass < GROUND_BLUR_PASSES; pass++)
        render_blur_cover(context, GROUND_PLACES,
                          &(GroundCoverArgs){.from = covers[pass % 2], .to = covers[1 - pass % 2]});
    return covers[GROUND_BLUR_PASSES % 2];
}

Picture render_finish(Renderer *renderer) {
    Context *context = renderer->context;
    LightArgs *light = &renderer->light;
    size_t pixels = (size_t)light->width * (size_t)light->height;
    light->tables = CONTEXT_NEW(context, LightTables, 1);
    light->probes = CONTEXT_NEW(context, PixelProbe, pixels);
    if (renderer->has_ground_shadow)
        light->ground_cover = find_ground_cover(context, &light->shadows[light->shadow_count - 1]);
    render_make_tables(context, TONES, light);
    render_find_nearest(context, pixels, light);
    render_probe(context, pixels, light);
    render_shade(context, pixels, light);
    context_release(context, renderer->mark);
    return (Picture){light->width, light->height, light->pixels};
}

static RenderAim aim_at_scene(Context *context, const Scene *scene, const RenderView *view) {
    Vec3 *outline = CONTEXT_NEW(context, Vec3, scene_vertex_count(scene));
    size_t count = 0;
    for (size_t i = 0; i < scene->part_count && outline; i++) {
        const ScenePart *part = &scene->parts[i];
        PlaceArgs args = {part->mesh.positions, part->mesh.vertex_count, part->instances, outline + count};
        size_t vertices = part_copies(part) * args.vertex_count;
        if (part->instances)
            scene_place_vertices(context, vertices, &args);
        else
            context_copy(context, args.placed, args.positions, vertices * sizeof(Vec3));
        count += vertices;
    }
    RenderAim aim = aim_at_outline(context, view, outline, count);
    context_free(context, outline);
    return aim;
}

Picture render_scene(Context *context, const Scene *scene, const RenderView *view) {
    RenderAim aim = aim_at_scene(context, scene, view);
    Renderer renderer = render_open(context, view, &aim);
    for (size_t i = 0; i < scene->part_count; i++)
        render_draw(&renderer, &scene->parts[i]);
    return render_finish(&renderer);
}
