// A city that has more triangles than its budget gets a coarser ground, which takes a fixed share of the
// budget, or more if all the items still fit. The edges and the buildings that matter most take the rest.
#include "engine/road/model/model.h"

#include "engine/road/model/ground.h"
#include "engine/road/model/items.h"
#include "engine/road/model/texture.h"

#define GROUND_SHARE 0.3
// The least that the edges get of what the ground leaves. Painted roads look like meshed ones, so then their
// share need only hold the bridges.
#define EDGE_SHARE 0.6
#define PAINTED_EDGE_SHARE 0.1
#define MOST_TRIANGLES_OF_A_SQUARE 6
#define LEAST_TRIANGLES_OF_AN_EDGE 2
#define SMALL_SHARE 0.25
#define SQUARES_TOLERANCE 0.02
#define BYTES_FOR_A_TRIANGLE 32 // with its vertices
#define BYTES_FOR_A_DRAPED_TRIANGLE 20
#define BYTES_FOR_AN_ITEM 8
#define BYTES_FOR_A_RANKED_ITEM 32
#define MS_FOR_A_TRIANGLE 4e-5
#define MS_FOR_A_RANKED_ITEM 2e-4
#define DECIMALS 2

typedef struct {
    Context *context;
    City city; // from city_import
    CityBudget budget;
    uint32_t building_triangles; // of all the buildings, once they have been counted
    bool is_draped;              // of a coarser terrain
    Terrain terrain;
    Scene scene;
} CityModel;

// Counts the edges' triangles only if there may be room for them.
static bool all_items_fit(const CityModel *model, const Terrain *plan, uint64_t ground, uint64_t limit) {
    uint64_t others = ground + model->building_triangles;
    return others + LEAST_TRIANGLES_OF_AN_EDGE * model->city.edge_count <= limit &&
           others + items_count_triangles(model->context, &model->city, plan, false) <= limit;
}

static bool whole_fits(const CityModel *model, bool is_draped, uint64_t limit) {
    Terrain plan = terrain_plan_whole(&model->city);
    plan.is_draped = is_draped;
    return all_items_fit(model, &plan, terrain_count_triangles(model->context, &model->city, &plan), limit);
}

static Terrain plan_coarse(const CityModel *model, uint32_t squares) {
    Terrain plan = terrain_plan_coarse(&model->city, squares);
    plan.is_draped = model->is_draped;
    return plan;
}

static bool ground_fits(const CityModel *model, uint32_t squares) {
    Terrain plan = plan_coarse(model, squares);
    uint32_t ground = terrain_count_triangles(model->context, &model->city, &plan);
    return ground <= GROUND_SHARE * model->budget.max_triangles ||
           all_items_fit(model, &plan, ground, model->budget.max_triangles);
}

// The triangles depend on the shore, so the finest grid that fits is found by bisection.
static Terrain plan_within_budget(const CityModel *model) {
    Terrain usual = terrain_plan_whole(&model->city);
    uint32_t budget = model->budget.max_triangles, most = MIN(terrain_square_count(&usual), budget / 2);
    uint32_t fitting = MIN((uint32_t)(GROUND_SHARE * budget / MOST_TRIANGLES_OF_A_SQUARE), most);
    for (uint32_t too_many = most + 1; too_many - fitting > 1 + SQUARES_TOLERANCE * fitting;) {
        uint32_t squares = fitting + (too_many - fitting) / 2;
        if (ground_fits(model, squares))
            fitting = squares;
        else
            too_many = squares;
    }
    return plan_coarse(model, fitting);
}

// `texture` may be NULL.
static void add_ground(CityModel *model, const GroundTexture *texture) {
    terrain_lay(model->context, &model->city, &model->terrain);
    for (int is_water = 0; is_water < 2; is_water++) {
        ScenePart surface = terrain_surface(model->context, &model->city, &model->terrain, is_water);
        if (texture)
            texture_put_on(model->context, texture, &model->terrain, &surface);
        scene_add(model->context, &model->scene, &surface);
    }
}

static void add_items(CityModel *model, CityPart part, CityItems items) {
    ScenePart meshed = items_mesh(model->context, &model->city, &model->terrain, part, items);
    scene_add(model->context, &model->scene, &meshed);
}

static void add_all(CityModel *model) {
    model->terrain = terrain_plan_whole(&model->city);
    add_ground(model, NULL);
    ItemChoice choice = items_choose_all(&model->city);
    for (CityPart part = 0; part < PART_COUNT; part++)
        add_items(model, part, items_of_part(&choice, part));
}

static uint32_t room_left(const CityModel *model) {
    return model->budget.max_triangles - (uint32_t)scene_triangle_count(&model->scene);
}

static void add_best_items(CityModel *model) {
    Context *context = model->context;
    uint32_t room = room_left(model);
    double share = model->budget.may_paint ? PAINTED_EDGE_SHARE : EDGE_SHARE;
    uint32_t edge_room = (uint32_t)MAX(share * room, (double)room - model->building_triangles);
    CityItems edges = items_choose_best(context, &model->city, &model->terrain, false, edge_room);
    for (CityPart part = 0; part < PART_BUILDINGS; part++)
        add_items(model, part, edges);
    add_items(model, PART_BUILDINGS,
              items_choose_best(context, &model->city, &model->terrain, true, room_left(model)));
}

static void add_within_budget(CityModel *model, const City *host) {
    Context *context = model->context;
    CityBudget budget = model->budget;
    // Draped roads may have so few triangles that all of them could not fill the budget.
    model->is_draped = !whole_fits(model, true, budget.max_triangles);
    model->terrain = plan_within_budget(model);
    GroundTexture texture = {0};
    if (budget.may_paint)
        texture = texture_paint(context, host, &model->city, budget.max_triangles);
    add_ground(model, budget.may_paint ? &texture : NULL);
    add_best_items(model);
    if ((double)scene_triangle_count(&model->scene) < SCENE_LEAST_BUDGET_SHARE * budget.max_triangles)
        context_fail(context, STATUS_INVALID,
                     "no mesh of this city comes near %u triangles; try a larger max_triangles",
                     budget.max_triangles);
}

static bool has_limit(CityBudget budget) {
    return budget.max_triangles > 0 && budget.max_triangles <= SCENE_MAX_TRIANGLES;
}

static uint32_t most_triangles(CityBudget budget) {
    return has_limit(budget) ? budget.max_triangles : SCENE_MAX_TRIANGLES;
}

static void count_and_add(CityModel *model, const City *host) {
    model->building_triangles = items_count_triangles(model->context, &model->city, &model->terrain, true);
    if (whole_fits(model, false, most_triangles(model->budget)))
        add_all(model);
    else if (has_limit(model->budget))
        add_within_budget(model, host);
    else
        scene_check_size(model->context, SCENE_MAX_TRIANGLES + 1);
}

// So far below the limit of a file that its triangles need not be counted first.
static bool is_small(const City *city) {
    return city_scene_triangles(city, (CityBudget){0}) < SMALL_SHARE * SCENE_MAX_TRIANGLES;
}

Scene city_scene(Context *context, const City *city, CityBudget budget) {
    CityModel model = {context, city_import(context, city, CITY_MODEL_ARRAYS), budget,
                       .scene = {.decimals = DECIMALS, .is_upright = true}};
    if (!has_limit(budget) && is_small(city))
        add_all(&model);
    else
        count_and_add(&model, city);
    return model.scene;
}

double city_scene_triangles(const City *city, CityBudget budget) {
    Terrain plan = terrain_plan_whole(city);
    double whole = items_estimate_triangles(city) + 2.0 * terrain_corner_count(&plan);
    return MIN(whole, most_triangles(budget));
}

size_t city_scene_memory(const City *city, CityBudget budget) {
    Terrain plan = terrain_plan_whole(city);
    size_t bytes = terrain_memory(&plan) + BYTES_FOR_A_TRIANGLE * (size_t)city_scene_triangles(city, budget);
    if (!has_limit(budget))
        return bytes + BYTES_FOR_AN_ITEM * items_in_city(city);
    bytes += BYTES_FOR_A_RANKED_ITEM * items_in_city(city);
    size_t draped = MIN(budget.max_triangles, 2 * terrain_corner_count(&plan));
    return bytes + (budget.may_paint
                        ? texture_memory(city, budget.max_triangles) + BYTES_FOR_A_DRAPED_TRIANGLE * draped
                        : 0);
}

double city_scene_cpu_ms(const City *city, CityBudget budget) {
    double ms = MS_FOR_A_TRIANGLE * city_scene_triangles(city, budget);
    if (!has_limit(budget))
        return ms;
    return ms + MS_FOR_A_RANKED_ITEM * (double)items_in_city(city) +
           (budget.may_paint ? texture_cpu_ms(city, budget.max_triangles) : 0);
}
