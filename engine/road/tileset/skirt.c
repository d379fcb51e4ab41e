#include "engine/road/tileset/skirt.h"

#include "engine/road/street_model/sheets.h"

#define DEEP_WATER_COLOR 0x35616fffU // as it looks over its bed
#define SKIRT_ROUGHNESS 0.95

TileLand tile_land(const StreetWorld *world) {
    TileLand land = {*world};
    for (int sheet = 0; sheet < SHEET_ROADS; sheet++)
        land.sheet_colors[sheet] = sheet == SHEET_WATER ? DEEP_WATER_COLOR : street_sheet_color(sheet);
    return land;
}

// Returns how many posts they have.
static uint32_t plan_sides(SkirtArgs *args, const Terrain *far_ground) {
    const StreetWorld *world = &args->land.world;
    const double size[] = {world->city.width, world->city.height};
    uint32_t posts = 0;
    for (int number = 0; number < 4; number++) {
        SkirtSide side = {number % 2, number / 2 == 1, GROUND_STEP, .first_post = posts};
        int across = 1 - side.axis;
        if (side.is_high ? world->window.high[across] >= size[across] : world->window.low[across] <= 0)
            continue;
        side.posts = 1 + (uint32_t)ceil(extent_side(world->window, side.axis) / GROUND_STEP);
        if (far_ground) {
            side.step = side.axis == 0 ? far_ground->step_x : far_ground->step_y;
            side.posts = 1 + (uint32_t)(side.axis == 0 ? far_ground->columns : far_ground->rows);
        }
        args->sides[args->side_count++] = side;
        posts += side.posts;
    }
    return posts;
}

void skirt_add(Context *context, Scene *scene, const TileLand *land, const Terrain *far_ground,
               double floor) {
    SkirtArgs args = {*land, far_ground != NULL, (float)floor};
    uint32_t posts = plan_sides(&args, far_ground);
    args.mesh = mesh_allocate(context, 2 * posts, 2 * (posts - (uint32_t)args.side_count), true);
    args.mesh.normals = CONTEXT_NEW(context, Vec3, args.mesh.vertex_count);
    tile_hang_skirt(context, posts, &args);
    scene_add(context, scene, &(ScenePart){SKIRT_NAME, args.mesh, {LAND_COLOR, SKIRT_ROUGHNESS}});
}
