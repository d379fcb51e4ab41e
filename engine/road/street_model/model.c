#include "engine/road/street_model/model.h"

#include "engine/road/model/soup.h"
#include "engine/road/street_model/sheets.h"
#include "engine/road/street_model/town.h"

#define DECIMALS 3
#define MS_FOR_A_TRIANGLE 6e-4
#define MS_FOR_A_SQUARE_METRE 1.5e-5

Scene street_scene_of_world(Context *context, const StreetWorld *world, unsigned parts,
                            const MaterialFiles *files) {
    Scene scene = {.decimals = DECIMALS, .is_upright = true, .is_detailed = true};
    Materials materials = {world->city.seed, files};
    street_add_ground(context, &scene, world, parts, &materials);
    town_add(context, &scene, world, parts, &materials);
    if (model_has(parts, MODEL_COLLISION))
        street_add_collision(context, &scene, world);
    return scene;
}

Scene street_scene(Context *context, const City *city, Extent window, unsigned parts) {
    StreetWorld world = street_world(context, city, window);
    return context_ok(context) ? street_scene_of_world(context, &world, parts, NULL) : (Scene){0};
}

static double count_sheets(const City *city, Extent window, unsigned parts) {
    return street_ground_triangles(city, window) * (model_has(parts, MODEL_COLLISION) ? 2 : 1);
}

double street_scene_triangles(const City *city, Extent window, unsigned parts) {
    return count_sheets(city, window, parts) + town_estimate(city, window, parts).triangles;
}

size_t street_scene_memory(const City *city, Extent window, unsigned parts) {
    return street_world_memory(city, window) + materials_memory() + town_memory(city, window, parts) +
           (size_t)(SOUP_BYTES_FOR_A_TRIANGLE * count_sheets(city, window, parts));
}

double street_scene_cpu_ms(const City *city, Extent window, unsigned parts) {
    return materials_cpu_ms() + MS_FOR_A_SQUARE_METRE * extent_area(window) +
           town_cpu_ms(city, window, parts) + MS_FOR_A_TRIANGLE * count_sheets(city, window, parts);
}
