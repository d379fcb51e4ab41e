// Only what the camera can see is modelled, and that in batches, each of which is freed once it is drawn.
#include "engine/road/model/picture.h"

#include "engine/render/render.h"
#include "engine/road/model/ground.h"
#include "engine/road/model/items.h"
#include "engine/scene/measure.h"
#include "kernels/city_model/bridges.h"

// Items in a batch. A CPU's batch stays in its cache.
#define CPU_BATCH ((uint32_t)1 << 15)
#define GPU_BATCH ((uint32_t)1 << 20)
#define BYTES_FOR_A_BATCH ((size_t)16 << 20)
#define BYTES_FOR_AN_ITEM 12
#define SIDE_DEPTH 0.015 // of the walls at the world's edge, as a share of its width
#define WINDOW_MARGIN 20 // metres of terrain beyond what is in view
// A perspective's shadows are sharpest up to this many times the eye's height, or this many metres.
#define SHARP_HEIGHTS 4
#define LEAST_SHARP_REACH 120
#define MOST_DISTANT_ITEMS 300000
#define LEAST_DISTANT_SIDE 1           // metres
#define DISTANT_LAND_FILTER 0x7d8f64ff // takes the plain model's pale land to the green of the detailed one
#define MS_FOR_A_TRIANGLE 3e-5         // to model it

// What is to be drawn.
typedef struct {
    RenderAim aim;
    Terrain terrain;
    ItemChoice choice;
} CityShot;

// From so far away that the grid is coarse, draped roads look the same, and have half the triangles.
static Terrain drape_if_far(Terrain plan) {
    plan.is_draped = plan.step_x > TERRAIN_WIDEST_STEP;
    return plan;
}

// The world's box, from its lowest ground to the highest that anything may stand.
static Box3 measure_world(Context *context, const City *city) {
    const Raster *elevation = &city->ground.maps[MAP_ELEVATION];
    size_t count = MAX(raster_pixel_count(elevation), city->buildings.count);
    ItemSightArgs args = {*city, .codes = measure_begin(context)};
    city_measure_heights(context, measure_runs(MAX(count, 1)), &args);
    Box3 heights = measure_end(context, args.codes);
    if (box3_is_empty(heights))
        return (Box3){0};
    return (Box3){
        model_point(0, city->height, heights.low.y - DECK_DEPTH),
        model_point(city->width, 0, heights.high.y + MAX(heights.high.x, MAX_BRIDGE_RISE + DECK_DEPTH))};
}

static float floor_of(const City *city, Box3 world) {
    return world.low.y - (float)(SIDE_DEPTH * city->width);
}

static CityShot shoot_whole(Context *context, const City *city, const RenderView *view, Box3 world) {
    CityShot shot = {.terrain = drape_if_far(terrain_plan_whole(city)), .choice = items_choose_all(city)};
    terrain_lay(context, city, &shot.terrain);
    Vec3 feet[8];
    Box3 base = {world.low, world.high};
    base.low.y = base.high.y = floor_of(city, world);
    for (int corner = 0; corner < 8; corner++)
        feet[corner] = box3_corner(base, corner);
    size_t count = terrain_corner_count(&shot.terrain) + city->buildings.count;
    ItemSightArgs args = {*city, shot.terrain, .outline = CONTEXT_NEW(context, Vec3, count + COUNT_OF(feet))};
    if (!args.outline)
        return shot;
    city_find_outline(context, count, &args);
    context_upload(context, args.outline + count, feet, sizeof feet);
    shot.aim = aim_at_outline(context, view, args.outline, count + COUNT_OF(feet));
    context_free(context, args.outline);
    return shot;
}

// Turns a point of the map, with its height above the ground, into one of the model.
static void stand_on(const Terrain *plan, const City *host, double point[3]) {
    double north = point[1];
    point[1] = point[2] + terrain_foresee_height(plan, host, point[0], north);
    point[2] = 0 - north;
}

static RenderAim aim_over(Context *context, const Terrain *plan, const City *host, const CityView *view,
                          Box3 world) {
    RenderView render = view->render;
    Perspective *perspective = &render.perspective;
    double x = (view->low[0] + view->high[0]) / 2, y = (view->low[1] + view->high[1]) / 2;
    double level = terrain_foresee_height(plan, host, x, y);
    Box3 focus = {model_point(view->low[0], view->high[1], level),
                  model_point(view->high[0], view->low[1], level)};
    if (perspective->fov == 0)
        return aim_within(context, &render, world, focus, 0);
    double sharp_reach = CLAMP(SHARP_HEIGHTS * perspective->eye[2], LEAST_SHARP_REACH,
                               box3_diagonal(world) + LEAST_SHARP_REACH);
    if (isnan(perspective->look_at[0]))
        memcpy(perspective->look_at, (double[]){x, y, 0}, sizeof perspective->look_at);
    stand_on(plan, host, perspective->eye);
    stand_on(plan, host, perspective->look_at);
    return aim_within(context, &render, world, focus, (float)sharp_reach);
}

static Terrain plan_window(const City *city, Box3 seen) {
    if (box3_is_empty(seen))
        seen = (Box3){0};
    double low[] = {seen.low.x - WINDOW_MARGIN, -seen.high.z - WINDOW_MARGIN};
    double high[] = {seen.high.x + WINDOW_MARGIN, -seen.low.z + WINDOW_MARGIN};
    return terrain_plan(city, (double[]){MAX(low[0], 0), MAX(low[1], 0)},
                        (double[]){MIN(high[0], city->width), MIN(high[1], city->height)});
}

// The camera stands on the terrain, and the terrain covers what the camera sees. So the camera is aimed
// twice: over the whole world's grid to find the window, and then over the window's.
static CityShot shoot_part(Context *context, const City *city, const City *host, const CityView *view,
                           Box3 world) {
    Terrain whole = terrain_plan_whole(city);
    CityShot shot = {.terrain =
                         drape_if_far(plan_window(city, aim_over(context, &whole, host, view, world).seen))};
    shot.aim = aim_over(context, &shot.terrain, host, view, world);
    terrain_lay(context, city, &shot.terrain);
    ItemSightArgs args = {*city, shot.terrain, shot.aim.eye,
                          CONTEXT_NEW(context, uint8_t, items_in_city(city))};
    city_find_seen(context, items_in_city(city), &args);
    shot.choice = items_choose(context, city, args.keep);
    return shot;
}

static void draw_and_free(Renderer *renderer, ScenePart part) {
    render_draw(renderer, &part);
    mesh_free(renderer->context, &part.mesh);
}

static void draw_items(Renderer *renderer, const City *city, const CityShot *shot, CityPart part) {
    Context *context = renderer->context;
    uint32_t batch = context->backend->is_gpu ? GPU_BATCH : CPU_BATCH;
    CityItems all = items_of_part(&shot->choice, part);
    for (uint32_t first = 0; first < all.count && context_ok(context); first += batch) {
        CityItems items = {all.chosen, first, MIN(batch, all.count - first)};
        draw_and_free(renderer, items_mesh(context, city, &shot->terrain, part, items));
    }
}

static bool shows_whole(const CityView *view) {
    return !view->is_close && view->render.perspective.fov == 0;
}

// What stands highest is drawn first, so that less of what it hides is shaded in vain.
Picture city_render(Context *context, const City *city, const CityView *view) {
    City imported = city_import(context, city, CITY_MODEL_ARRAYS);
    Box3 world = measure_world(context, &imported);
    CityShot shot = shows_whole(view) ? shoot_whole(context, &imported, &view->render, world)
                                      : shoot_part(context, &imported, city, view, world);
    if (!context_ok(context))
        return (Picture){0};
    Renderer renderer = render_open(context, &view->render, &shot.aim);
    for (CityPart part = PART_COUNT; part-- > 0;)
        draw_items(&renderer, &imported, &shot, part);
    draw_and_free(&renderer, terrain_surface(context, &imported, &shot.terrain, false));
    draw_and_free(&renderer, terrain_surface(context, &imported, &shot.terrain, true));
    draw_and_free(&renderer, terrain_sides(context, &shot.terrain, floor_of(city, world)));
    return render_finish(&renderer);
}

// Copying a large city to a GPU would take longer than all the rest of the picture, so it gets only its land.
static City import_distant(Context *context, const City *city) {
    if (items_in_city(city) <= MOST_DISTANT_ITEMS)
        return city_import(context, city, CITY_MODEL_ARRAYS);
    City land = city_import(context, city, CITY_POPULATION | CITY_WATER | CITY_BLOCKADES | CITY_ELEVATION);
    land.edge_count = land.block_count = land.buildings.count = 0;
    return land;
}

static void draw_distant(Renderer *renderer, const City *city, Extent extent, Material water) {
    Context *context = renderer->context;
    CityShot shot = {.terrain = terrain_plan(city, extent.low, extent.high)};
    shot.terrain.is_draped = true; // it gets no roads
    terrain_lay(context, city, &shot.terrain);
    shot.choice.buildings = items_choose_anchored(context, city, extent);
    draw_items(renderer, city, &shot, PART_BUILDINGS);
    renderer->raster.filter = DISTANT_LAND_FILTER;
    draw_and_free(renderer, terrain_surface(context, city, &shot.terrain, false));
    renderer->raster.filter = 0;
    ScenePart surface = terrain_surface(context, city, &shot.terrain, true);
    surface.material = water;
    draw_and_free(renderer, surface);
    terrain_free(context, &shot.terrain);
    context_free(context, shot.choice.buildings.chosen);
}

void city_draw_beyond(Renderer *renderer, const City *city, Extent window, Extent seen, Material water) {
    seen = extent_within(seen, city_extent(city));
    window = extent_within(window, seen);
    const Extent around[] = {{{seen.low[0], seen.low[1]}, {seen.high[0], window.low[1]}},
                             {{seen.low[0], window.high[1]}, {seen.high[0], seen.high[1]}},
                             {{seen.low[0], window.low[1]}, {window.low[0], window.high[1]}},
                             {{window.high[0], window.low[1]}, {seen.high[0], window.high[1]}}};
    City imported = {0};
    for (size_t side = 0; side < COUNT_OF(around); side++) {
        if (MIN(extent_side(around[side], 0), extent_side(around[side], 1)) < LEAST_DISTANT_SIDE)
            continue;
        if (!imported.figures)
            imported = import_distant(renderer->context, city);
        draw_distant(renderer, &imported, around[side], water);
    }
}

size_t city_render_memory(const City *city, const CityView *view) {
    Terrain plan = terrain_plan_whole(city);
    return render_memory(&view->render) + terrain_memory(&plan) + BYTES_FOR_A_BATCH +
           BYTES_FOR_AN_ITEM * items_in_city(city);
}

double city_render_cpu_ms(const City *city, const CityView *view) {
    const double surroundings = 6; // a close view shows about this many times the area that it is fitted to
    double area =
        (view->high[0] - view->low[0]) * (view->high[1] - view->low[1]) / (city->width * city->height);
    Terrain plan = terrain_plan_whole(city);
    double triangles =
        MIN(surroundings * area, 1) * items_estimate_triangles(city) + 2.0 * terrain_corner_count(&plan);
    return MS_FOR_A_TRIANGLE * triangles + render_cpu_ms(&view->render, triangles);
}
