// The street model's buildings, trees and lamps, against brute force.
#include "tests/unit/support.h"

#include "engine/road/model/parts.h"
#include "engine/road/street_model/model.h"
#include "engine/road/street_model/town.h"
#include "engine/road/street_model/world.h"
#include "kernels/street_model/plot.h"
#include "kernels/street_model/town.h"

#include <stdlib.h>

#define CITY(params) "{\"type\": \"road\", \"params\": {\"buildings\": true, " params "}}"
#define RIVER_TOWN CITY("\"seed\": 3, \"world_width\": 2000, \"landscape\": \"river\"")
#define TOWN_PARTS (1U << MODEL_BUILDINGS | 1U << MODEL_TREES | 1U << MODEL_LAMPS)

static const char *const REQUESTS[] = {
    RIVER_TOWN,
    CITY("\"seed\": 5, \"world_width\": 2000, \"landscape\": \"valley\", \"pattern\": \"natural\""),
    CITY("\"world_width\": 700, \"street_length\": 25, \"max_building_height\": 4"),
};

typedef struct {
    TestJob *job;
    Context context;
    City city;
    StreetWorld world;
    Scene scene;
} Town;

typedef struct {
    Vec3 corners[3];
    Uv uv; // of its middle
    const char *material;
} Face;

typedef struct {
    Face *items;
    size_t count;
} FaceList;

static void town_open(Town *town, const char *request, bool is_of_0_1_0) {
    town->job = test_run(2, "%s", request);
    context_open(&town->context, backend_cpu(), 2);
    town->city = city_of(town->job->result);
    if (is_of_0_1_0)
        town->city.building_uses = town->city.building_levels = town->city.classes = NULL;
    town->world = street_world(&town->context, &town->city, city_extent(&town->city));
    town->scene = street_scene_of_world(&town->context, &town->world, TOWN_PARTS, NULL);
    assert_true(context_ok(&town->context) && town->city.buildings.count > 100);
}

static void town_close(Town *town) {
    context_close(&town->context);
    test_job_free(town->job);
}

static Vec3 face_normal(const Face *face) {
    return vec3_cross(vec3_sub(face->corners[1], face->corners[0]),
                      vec3_sub(face->corners[2], face->corners[0]));
}

// Also demands that it is of one building, and that its normals are on its outer side.
static Face read_face(const ScenePart *part, size_t triangle, uint32_t *id) {
    const Mesh *mesh = &part->mesh;
    const uint32_t *corners = &mesh->triangles[3 * triangle];
    Face face = {.material = part->material.name};
    *id = mesh->ids[corners[0]];
    for (int at = 0; at < 3; at++) {
        assert_int_equal(mesh->ids[corners[at]], *id);
        assert_float_equal(vec3_length(mesh->normals[corners[at]]), 1, 1e-4);
        face.corners[at] = mesh->positions[corners[at]];
        face.uv = (Uv){face.uv.u + mesh->uvs[corners[at]].u / 3, face.uv.v + mesh->uvs[corners[at]].v / 3};
    }
    if (strstr(face.material, "wall") || strcmp(face.material, "roof_tiles") == 0)
        assert_true(vec3_dot(face_normal(&face), mesh->normals[corners[0]]) > -1e-2F);
    return face;
}

static FaceList *faces_by_building(const Town *town) {
    FaceList *all = calloc(town->city.buildings.count, sizeof *all);
    for (const ScenePart *part = town->scene.parts; part < town->scene.parts + town->scene.part_count;
         part++) {
        for (size_t triangle = 0; part->mesh.ids && triangle < part->mesh.triangle_count; triangle++) {
            uint32_t id;
            Face face = read_face(part, triangle, &id);
            assert_true(id < town->city.buildings.count);
            Face *items = realloc(all[id].items, (all[id].count + 1) * sizeof face);
            assert_non_null(items);
            all[id].items = items;
            items[all[id].count++] = face;
        }
    }
    return all;
}

// Its cell of MATERIAL_FRONTS, or -1.
static int front_cell(const Face *face) {
    int cell = (int)(FRONT_COLUMNS * face->uv.u) + FRONT_COLUMNS * (int)(FRONT_COLUMNS * (1 - face->uv.v));
    return strcmp(face->material, "fronts") == 0 ? cell : -1;
}

// Whether a segment meets the outer side of a face.
static bool is_stopped(const FaceList *faces, Vec3 from, Vec3 to) {
    Vec3 way = vec3_sub(to, from);
    for (const Face *face = faces->items; face < faces->items + faces->count; face++) {
        Vec3 normal = face_normal(face);
        float share = vec3_dot(normal, vec3_sub(face->corners[0], from)) / vec3_dot(normal, way);
        bool is_inside = vec3_dot(normal, way) < 0 && share >= 0 && share < 1;
        for (int at = 0; at < 3 && is_inside; at++) {
            Vec3 side = vec3_sub(face->corners[(at + 1) % 3], face->corners[at]);
            Vec3 point = vec3_step(vec3_sub(from, face->corners[at]), way, share);
            is_inside =
                vec3_dot(vec3_cross(side, point), normal) >= -1e-3F * vec3_length(side) * vec3_length(normal);
        }
        if (is_inside)
            return true;
    }
    return false;
}

static Vec footprint_middle(const City *city, size_t building) {
    uint32_t count;
    const double *corners = polygon_corners(&city->buildings, building, &count);
    Vec sum = {0, 0};
    for (size_t at = 0; at < count; at++)
        sum = vec_add(sum, vec((float)corners[2 * at], (float)corners[2 * at + 1]));
    return vec_scale(sum, 1 / (float)count);
}

static bool has_sharp_corner(const City *city, uint32_t building) {
    uint32_t count;
    const double *corners = polygon_corners(&city->buildings, building, &count);
    Polygon outline = {.count = (int)count};
    for (size_t at = 0; at < count; at++)
        outline.corners[at] = vec((float)corners[2 * at], (float)corners[2 * at + 1]);
    bool is_sharp = false;
    for (int side = 0; side < outline.count; side++)
        is_sharp |= vec_dot(outline_direction(&outline, side),
                            outline_direction(&outline, outline_before(&outline, side))) < -SHARP_COSINE;
    return is_sharp;
}

// Looks at its middle from all round: from the sky, and from just above the ground at the wall, where a
// missing foundation would show. A ray that the hill stops proves nothing, nor a low one where a corner is
// cut off.
static void check_closed(const Town *town, uint32_t building, const FaceList *faces) {
    Vec middle = footprint_middle(&town->city, building);
    float level = world_height(&town->world, middle.x, middle.y);
    for (int ray = has_sharp_corner(&town->city, building) ? 9 : 0; ray < 24; ray++) {
        Vec out = vec_of_angle(2.4 * ray), wall = middle;
        while (footprint_distance(&town->city.buildings, building, wall.x, wall.y) == 0)
            wall = vec_step(wall, out, 0.1F);
        float ground = world_height(&town->world, wall.x, wall.y), rise = 0.1F * (float)MAX(ray - 8, 0);
        Vec3 to = vec3(middle.x, rise > 0 ? level + 1 : ground + 0.1F, -middle.y);
        bool is_clear = ground < (rise > 0 ? to.y + rise * vec_length(vec_sub(wall, middle)) : level + 1);
        if (is_clear && !is_stopped(faces, vec3_step(to, vec3(out.x, rise, -out.y), 150), to))
            fail_msg("ray %d sees into building %u", ray, building);
    }
}

static void check_size(const Town *town, size_t building, const FaceList *faces) {
    for (const Face *face = faces->items; face < faces->items + faces->count; face++) {
        bool is_garden = strcmp(face->material, "hedge") == 0 || strcmp(face->material, "concrete") == 0;
        for (int at = 0; at < 3; at++)
            assert_true(footprint_distance(&town->city.buildings, (uint32_t)building, face->corners[at].x,
                                           -face->corners[at].z) < (is_garden ? 13 : 1.6F));
    }
}

// Metres to the nearest kerb, and negative on a road.
static double gap_to_roads(const City *city, Vec place) {
    double least = INFINITY;
    for (uint32_t edge = 0; edge < city->edge_count; edge++) {
        const double *from = city_tail(city, 2 * edge), *to = city_tail(city, 2 * edge + 1);
        Vec nearest =
            segment_nearest(vec((float)from[0], (float)from[1]), vec((float)to[0], (float)to[1]), place);
        least = fmin(least, vec_length(vec_sub(nearest, place)) - city_half_width(city, edge));
    }
    return least;
}

// Demands a door, in a shop if the use is commercial. Returns whether some door faces a road.
static bool check_doors(const Town *town, size_t building, const FaceList *faces) {
    bool has_door = false, has_shop = false, faces_road = false;
    for (const Face *face = faces->items; face < faces->items + faces->count; face++) {
        int cell = front_cell(face);
        if (cell < 0 || cell >= FRONT_STRIPS)
            continue;
        has_door = true;
        has_shop |= cell >= FRONT_SHOPS && cell < FRONT_LOBBY;
        Vec3 at = vec3_scale(vec3_add(face->corners[0], face->corners[2]), 0.5F);
        Vec3 out = vec3_step(at, vec3_unit(face_normal(face), at), 0.5F);
        faces_road = faces_road || gap_to_roads(&town->city, vec(out.x, -out.z)) <
                                       gap_to_roads(&town->city, vec(at.x, -at.z)) - 0.3;
    }
    assert_true(has_door);
    assert_int_equal(has_shop, city_building_use(&town->city, building) == USE_COMMERCIAL);
    return faces_road;
}

static void buildings_are_closed_and_face_their_streets(void **state) {
    for (size_t i = 0; i <= COUNT_OF(REQUESTS); i++) {
        Town town;
        town_open(&town, REQUESTS[i % COUNT_OF(REQUESTS)], i == COUNT_OF(REQUESTS));
        FaceList *all = faces_by_building(&town);
        size_t count = town.city.buildings.count, facing = 0;
        for (size_t building = 0; building < count; building++) {
            check_closed(&town, (uint32_t)building, &all[building]);
            check_size(&town, building, &all[building]);
            facing += check_doors(&town, building, &all[building]);
            free(all[building].items);
        }
        // The rest stand far back in their grounds, nearer to another road than to their own.
        assert_in_range(facing, 97 * count / 100, count);
        free(all);
        town_close(&town);
    }
}

static void check_foot(const Town *town, Vec3 foot, float depth) {
    Vec place = vec(foot.x, -foot.z);
    assert_true(gap_to_roads(&town->city, place) > 0.25);
    assert_false(ground_is_wet(&town->city.ground, place));
    for (uint32_t building = 0; building < town->city.buildings.count; building++)
        if (footprint_distance(&town->city.buildings, building, place.x, place.y) < 0.45F)
            fail_msg("something stands in building %u", building);
    float ground = world_height(&town->world, place.x, place.y);
    if (gap_to_roads(&town->city, place) > 1)
        assert_float_equal(foot.y, ground, depth);
}

static void trees_and_lamps_stand_on_free_dry_ground(void **state) {
    size_t lamps = 0, trees = 0, groves = 0;
    for (size_t i = 0; i < COUNT_OF(REQUESTS); i++) {
        Town town;
        town_open(&town, REQUESTS[i], false);
        for (const ScenePart *part = town.scene.parts; part < town.scene.parts + town.scene.part_count;
             part++) {
            if (!part->instances)
                continue;
            bool is_grove = strstr(part->shape_name, "grove");
            *(is_grove                           ? &groves
              : strcmp(part->name, "lamps") == 0 ? &lamps
                                                 : &trees) += part->instance_count;
            for (const Instance *one = part->instances; one < part->instances + part->instance_count; one++)
                for (int tree = 0; tree < (is_grove ? GROVE_TREES : 1); tree++) {
                    Vec trunk = is_grove ? grove_trunk(tree) : vec(0, 0);
                    check_foot(&town, instance_place(one, vec3(trunk.x, 0, -trunk.y)),
                               is_grove ? 2.5F * one->scale.y : 0.01F);
                }
        }
        town_close(&town);
    }
    assert_true(lamps > 300 && trees > 1000 && groves > 50);
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at++)
        hash = random_hash(hash, ((const uint8_t *)bytes)[at]);
    return hash;
}

// A sum, so that it does not depend on the order or on how things are shared among scenes.
static uint64_t sum_of_things(const Scene *scene) {
    uint64_t sum = 0;
    for (const ScenePart *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        const char *name = part->instances ? part->shape_name : part->material.name;
        uint64_t kind = hash_bytes(0, name, strlen(name));
        for (size_t at = 0; part->instances && at < part->instance_count; at++)
            sum += hash_bytes(kind, &part->instances[at], sizeof(Instance));
        for (size_t at = 0; !part->instances && at < part->mesh.vertex_count; at++)
            sum += hash_bytes(kind + part->mesh.ids[at] + part->mesh.colors[at], &part->mesh.positions[at],
                              sizeof(Vec3));
    }
    return sum;
}

static void windows_share_out_the_whole_town(void **state) {
    const double cuts[] = {0, 633.3, 1000, 2000};
    Town town;
    town_open(&town, RIVER_TOWN, false);
    uint64_t sum = 0;
    for (int window = 0; window < 9; window++) {
        const double *x = &cuts[window % 3], *y = &cuts[window / 3];
        Scene scene =
            street_scene(&town.context, &town.city, (Extent){{x[0], y[0]}, {x[1], y[1]}}, TOWN_PARTS);
        sum += sum_of_things(&scene);
    }
    assert_int_equal(sum, sum_of_things(&town.scene));
    Scene trees = street_scene(&town.context, &town.city, city_extent(&town.city), 1U << MODEL_TREES);
    Scene rest =
        street_scene(&town.context, &town.city, city_extent(&town.city), TOWN_PARTS ^ 1U << MODEL_TREES);
    assert_int_equal(sum, sum_of_things(&trees) + sum_of_things(&rest));
    town_close(&town);
}

static void plain_buildings_have_their_index_too(void **state) {
    TestJob *job = test_run(2, RIVER_TOWN);
    City city = city_of(job->result);
    const char *const queries[] = {"", "bbox=700,700,1400,1400", "max_triangles=5000"};
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        Context context;
        context_open(&context, backend_cpu(), 2);
        Scene scene = test_scene(&context, job, "glb", queries[i]);
        const ScenePart *part = &scene.parts[scene.part_count - 1];
        assert_string_equal(part->id_name, "_BUILDING");
        for (size_t at = 0; at < part->mesh.vertex_count; at++)
            assert_true(footprint_distance(&city.buildings, part->mesh.ids[at], part->mesh.positions[at].x,
                                           -part->mesh.positions[at].z) < 0.01F);
        context_close(&context);
    }
    test_job_free(job);
}

static void the_mask_of_trees_is_set_under_each(void **state) {
    const int side = 2001; // a sample a metre
    Town town;
    town_open(&town, RIVER_TOWN, false);
    SampleSheet sheet = {
        side, side, {2000, 2000}, CONTEXT_NEW_ZEROED(&town.context, uint32_t, (size_t)side * side)};
    town_sample_trees(&town.context, &town.world, &sheet);
    double crowns = 0, covered = 0;
    for (const ScenePart *part = town.scene.parts; part < town.scene.parts + town.scene.part_count; part++) {
        for (size_t at = 0; strcmp(part->name, "trees") == 0 && at < part->instance_count; at++) {
            bool is_grove = strstr(part->shape_name, "grove");
            Vec trunk = is_grove ? grove_trunk(0) : vec(0, 0);
            Vec3 foot = instance_place(&part->instances[at], vec3(trunk.x, 0, -trunk.y));
            assert_int_equal(sheet.values[(side - 1 + math_round(foot.z)) * side + math_round(foot.x)],
                             MASK_SET);
            crowns += is_grove ? GROVE_TREES : 1;
        }
    }
    for (int at = 0; at < side * side; at++)
        covered += sheet.values[at] != 0;
    assert_in_range(covered / crowns, 10, 100); // square metres
    town_close(&town);
}

static void files_are_the_same_everywhere_and_fit_their_memory(void **state) {
    TestJob *job = test_run(2, RIVER_TOWN);
    const char *const views[][2] = {{"glb", "detail=streets&bbox=700,700,1300,1300"},
                                    {"glb", "detail=streets&parts=buildings,trees,lamps&compress=true"},
                                    {"obj", "detail=streets&bbox=900,900,1100,1100"},
                                    {"png", "channel=trees&width=257&height=257"}};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        test_format_is_same_everywhere(job, views[i][0], views[i][1]);
        test_format_memory_suffices(job, views[i][0], views[i][1]);
    }
    test_job_free(job);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buildings_are_closed_and_face_their_streets),
        cmocka_unit_test(trees_and_lamps_stand_on_free_dry_ground),
        cmocka_unit_test(windows_share_out_the_whole_town),
        cmocka_unit_test(plain_buildings_have_their_index_too),
        cmocka_unit_test(the_mask_of_trees_is_set_under_each),
        cmocka_unit_test(files_are_the_same_everywhere_and_fit_their_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
