// Places trees and lamps. Each follows from a square of the map or from an edge, and from the seed, and
// belongs to the window that holds its foot.
#include "kernels/street_model/town.h"

#define SEED_PLANTING 43
// All metres.
#define TRUNK_CLEARANCE 1.2F // from a pavement and from water
#define GROVE_RELIEF 2.2F    // that the ground under a grove may stray from its middle
#define CLUMP_SIZE 90.0F     // of the stands in a park
#define STAND_SIZE 260.0F    // of the patches of one kind in a wood
#define AVENUE_SIZE 220.0F   // of the quarters whose streets are lined with trees
#define STREET_TREE_SPACING 15.0F
#define KERB_CLEARANCE 0.3F
#define LEAST_BUILDING_GAP 0.5F

#define CROWN_OVERLAP 0.8F // a wall may be as near as this share of a crown's radius
#define MOST_PROPS_OF_AN_EDGE 4096

enum {
    PLANT_DRAW_X,
    PLANT_DRAW_Y,
    PLANT_DRAW_VACANCY,
    PLANT_DRAW_KIND,
    PLANT_DRAW_TURN,
    PLANT_DRAW_SIZE,
    PLANT_DRAW_HEIGHT,
    PLANT_DRAW_SPOTS, // and those after it
};

typedef struct {
    const PlantingArgs *args;
    uint32_t next[PROP_COUNT];
} Planter;

typedef struct {
    PropKind kind;
    double x, y;
    float height; // of its foot
    Vec heading;  // that its east is turned to
    float size, stretch;
} Prop;

KERNEL_FN void planter_add(Planter *planter, const Prop *prop) {
    const PlantingArgs *a = planter->args;
    if (!world_holds(&a->world, prop->x, prop->y))
        return;
    uint32_t at = planter->next[prop->kind]++;
    if (a->is_counting)
        return;
    Vec half = vec_halve_angle(prop->heading);
    Instance instance = {vec3((float)prop->x, prop->height, (float)(0 - prop->y)), vec3(0, half.y, 0), half.x,
                         vec3(prop->size, prop->size * prop->stretch, prop->size)};
    a->instances[prop->kind][at] = instance;
}

// Its foot's height is still to be found.
KERNEL_FN Prop tree_at(PropKind kind, double x, double y, uint64_t key) {
    Prop tree = {kind,
                 x,
                 y,
                 0,
                 vec_of_angle(MATH_TAU * random_unit(key, PLANT_DRAW_TURN)),
                 (float)math_mix(0.75, 1.15, random_unit(key, PLANT_DRAW_SIZE)),
                 (float)math_mix(0.88, 1.15, random_unit(key, PLANT_DRAW_HEIGHT))};
    return tree;
}

// From -1 to 1, in patches of about `size` metres.
KERNEL_FN float patchiness(const PlantingArgs *a, double x, double y, float size) {
    return noise_2d((uint32_t)a->world.city.seed + (uint32_t)size, (float)x / size, (float)y / size);
}

KERNEL_FN bool is_dry_land(const StreetWorld *world, double x, double y) {
    return x >= 0 && y >= 0 && x <= world->city.width && y <= world->city.height &&
           world_cover(world, x, y) != GROUND_SHORE &&
           !ground_is_wet(&world->city.ground, vec((float)x, (float)y));
}

// Whether a tree of this radius has room here. A crown may hang over a pavement, but hardly over the road.
KERNEL_FN bool tree_has_room(const PlantingArgs *a, double x, double y, float radius) {
    RoadGaps gaps = world_road_gaps(&a->world, x, y);
    return gaps.to_back >= TRUNK_CLEARANCE && gaps.to_kerb >= CROWN_OVERLAP * radius &&
           footprints_gap(&a->footprints, x, y, ROAD_NONE) >= MIN(CROWN_OVERLAP * radius, FOOTPRINT_REACH) &&
           is_dry_land(&a->world, x, y);
}

KERNEL_FN bool wood_is_coniferous(const PlantingArgs *a, double x, double y, uint64_t key) {
    const float mixing = 0.45F, rarity = 0.15F;
    return patchiness(a, x, y, STAND_SIZE) + mixing * (float)random_signed(key, PLANT_DRAW_KIND) > rarity;
}

KERNEL_FN bool plant_grove(Planter *planter, double x, double y, uint64_t key) {
    const PlantingArgs *a = planter->args;
    if (world_cover(&a->world, x, y) != GROUND_WOODS)
        return false;
    Prop grove = tree_at(wood_is_coniferous(a, x, y, key) ? PROP_SPRUCE_GROVE : PROP_OAK_GROVE, x, y, key);
    grove.size = (1 + grove.size) / 2;
    grove.height = world_height(&a->world, x, y);
    for (int tree = 0; tree < GROVE_TREES; tree++) {
        Vec away = vec_scale(vec_rotate(grove_trunk(tree), grove.heading), grove.size);
        double east = x + away.x, north = y + away.y;
        if (world_cover(&a->world, east, north) != GROUND_WOODS ||
            !tree_has_room(a, east, north, grove.size * prop_radius(grove.kind)) ||
            fabsf(world_height(&a->world, east, north) - grove.height) >
                GROVE_RELIEF * grove.size * grove.stretch)
            return false;
    }
    planter_add(planter, &grove);
    return true;
}

// The share of the spots here that have a tree.
KERNEL_FN float tree_share(const PlantingArgs *a, GroundCover cover, double x, double y) {
    const float shares[] = {0.1F, 0.24F, 0.0015F, 0.7F, 0.02F, 0}; // in the order of GroundCover
    if (cover != GROUND_GRASS)
        return shares[cover];
    float clump = patchiness(a, x, y, CLUMP_SIZE);
    return shares[cover] * (world_use(&a->world, x, y) == USE_PARK ? 2.5F + 4 * clump : 0.6F + 1.5F * clump);
}

KERNEL_FN PropKind tree_kind(const PlantingArgs *a, GroundCover cover, double x, double y, uint64_t key) {
    const PropKind garden[] = {PROP_OAK,  PROP_OAK,    PROP_LIME, PROP_LIME,
                               PROP_LIME, PROP_SPRUCE, PROP_BUSH, PROP_BUSH};
    const PropKind park[] = {PROP_OAK,  PROP_OAK,  PROP_OAK,    PROP_OAK,
                             PROP_LIME, PROP_LIME, PROP_SPRUCE, PROP_BUSH};
    if (cover == GROUND_WOODS)
        return wood_is_coniferous(a, x, y, key) ? PROP_SPRUCE : PROP_OAK;
    uint64_t luck = random_hash(key, PLANT_DRAW_KIND);
    return cover == GROUND_GARDEN  ? garden[luck % COUNT_OF(garden)]
           : cover == GROUND_GRASS ? park[luck % COUNT_OF(park)]
           : cover == GROUND_FIELD ? PROP_OAK
                                   : PROP_LIME;
}

// Where a tree has no room, a bush may.
KERNEL_FN void plant_spot(Planter *planter, double x, double y, uint64_t key) {
    const PlantingArgs *a = planter->args;
    GroundCover cover = world_cover(&a->world, x, y);
    if (random_unit(key, PLANT_DRAW_VACANCY) >= tree_share(a, cover, x, y))
        return;
    Prop tree = tree_at(tree_kind(a, cover, x, y, key), x, y, key);
    if (!tree_has_room(a, x, y, tree.size * prop_radius(tree.kind))) {
        tree.kind = PROP_BUSH;
        if (cover == GROUND_PAVED || !tree_has_room(a, x, y, tree.size * prop_radius(tree.kind)))
            return;
    }
    tree.height = world_height(&a->world, x, y);
    planter_add(planter, &tree);
}

// A square has a grove near its middle, or else a spot for one tree in each quarter.
KERNEL_FN void plant_square(Planter *planter, int32_t column, int32_t row) {
    const double jitter = 0.18; // of the side
    uint64_t key = random_hash(planter->args->world.city.seed + SEED_PLANTING, spot_key(spot(column, row)));
    if (plant_grove(planter, PLANTING_SQUARE * (column + 0.5 + jitter / 2 * random_signed(key, PLANT_DRAW_X)),
                    PLANTING_SQUARE * (row + 0.5 + jitter / 2 * random_signed(key, PLANT_DRAW_Y)), key))
        return;
    for (int quarter = 0; quarter < 4; quarter++) {
        uint64_t own = random_hash(key, (uint64_t)PLANT_DRAW_SPOTS + (uint64_t)quarter);
        double east = column + (quarter & 1 ? 0.75 : 0.25) + jitter * random_signed(own, PLANT_DRAW_X);
        double north = row + (quarter & 2 ? 0.75 : 0.25) + jitter * random_signed(own, PLANT_DRAW_Y);
        plant_spot(planter, PLANTING_SQUARE * east, PLANTING_SQUARE * north, own);
    }
}

// Sets a prop on an arm's left pavement, facing the road. Returns false if another road or a wall is in the
// way.
KERNEL_FN bool stand_on_pavement(const PlantingArgs *a, const Arm *arm, float along, float from_kerb,
                                 float room, Prop *prop) {
    Vec away = vec_rotate(vec(along, arm->half_width + from_kerb), arm->direction);
    prop->x = arm->x + away.x;
    prop->y = arm->y + away.y;
    prop->height = arm_height(arm, along) + arm->kerb;
    return from_kerb < arm->side_width &&
           world_road_gaps(&a->world, prop->x, prop->y).to_kerb >= KERB_CLEARANCE &&
           footprints_gap(&a->footprints, prop->x, prop->y, ROAD_NONE) >= room &&
           is_dry_land(&a->world, prop->x, prop->y);
}

KERNEL_FN void plant_lamp(Planter *planter, const Arm *arm, float along) {
    const float from_kerb = 0.45F; // metres
    const float side_street_size = 0.8F, main_road_size = 1.1F;
    Prop lamp = {PROP_LAMP,
                 0,
                 0,
                 0,
                 vec(arm->direction.y, -arm->direction.x),
                 arm->road_class < CLASS_TERTIARY ? side_street_size : main_road_size,
                 1};
    if (stand_on_pavement(planter->args, arm, along, from_kerb, LEAST_BUILDING_GAP, &lamp))
        planter_add(planter, &lamp);
}

// Main roads are avenues more often than side streets. Beside a wall the tree is a narrow one.
KERNEL_FN void plant_street_tree(Planter *planter, const Arm *arm, float along, uint64_t key) {
    const float from_kerb = 0.6F, least_gap = 1.4F; // metres
    const float narrow_size = 0.62F;
    const PlantingArgs *a = planter->args;
    float least_patchiness = arm->road_class >= CLASS_TERTIARY ? -0.1F : 0.35F;
    Prop tree = tree_at(PROP_LIME, 0, 0, key);
    if (patchiness(a, arm->x, arm->y, AVENUE_SIZE) < least_patchiness ||
        !stand_on_pavement(a, arm, along, from_kerb, least_gap, &tree))
        return;
    float fitting =
        footprints_gap(&a->footprints, tree.x, tree.y, ROAD_NONE) / (CROWN_OVERLAP * prop_radius(PROP_LIME));
    float size = CLAMP(fitting, narrow_size, tree.size);
    tree.stretch *= (1 + tree.size / size) / 2;
    tree.size = size;
    planter_add(planter, &tree);
}

// An edge is cut into even stretches. The middle of each has a tree on both sides, or now and then a lamp on
// one. A short edge, as in a curve, has one stretch or none by chance.
KERNEL_FN void plant_edge(Planter *planter, uint32_t edge) {
    const PlantingArgs *a = planter->args;
    const Arm *arms = &a->world.arms[2 * (size_t)edge];
    float usable = arms[0].length - arms[0].trim - arms[1].trim;
    if (arms[0].degree == 0 || arms[0].flags & EDGE_BRIDGE || usable <= 0)
        return;
    // In centimetres. The key follows from the place, since each window numbers the edges anew.
    Spot middle = spot(math_round(50 * (arms[0].x + arms[1].x)), math_round(50 * (arms[0].y + arms[1].y)));
    uint64_t key = random_hash(a->world.city.seed + SEED_PLANTING + 1, spot_key(middle));
    int stretches =
        (int)MIN(usable / STREET_TREE_SPACING + (float)random_unit(key, 0), (float)MOST_PROPS_OF_AN_EDGE);
    for (int at = 0; at < stretches; at++) {
        for (int side = 0; side < 2; side++) {
            const Arm *arm = &arms[side];
            float along =
                arm->trim + usable * ((float)(side ? stretches - 1 - at : at) + 0.5F) / (float)stretches;
            // Lamps are at every other stretch, on each side in turn.
            bool is_lamp = ((key >> 32) + (uint64_t)(at + 2 * side)) % 4 == 0;
            if (arm->kerb == 0 || arms[1 - side].kerb == 0)
                continue;
            if (is_lamp && a->has_lamps)
                plant_lamp(planter, arm, along);
            if (!is_lamp && a->has_trees)
                plant_street_tree(planter, arm, along,
                                  random_hash(key, 1 + 2 * (uint64_t)at + (uint64_t)side));
        }
    }
}

KERNEL_HEAVY(street_place_props, PlantingArgs) {
    Planter planter = {a, {0}};
    bool has_work = a->is_counting;
    for (uint32_t kind = 0; kind < PROP_COUNT && !a->is_counting; kind++) {
        planter.next[kind] = tally_start(&a->tally, kind, i);
        has_work = has_work || tally_start(&a->tally, kind, i + 1) > planter.next[kind];
    }
    if (!has_work)
        return;
    uint32_t columns = (uint32_t)(a->squares.east - a->squares.west + 1);
    if (i < a->square_count)
        plant_square(&planter, a->squares.west + (int32_t)(i % columns),
                     a->squares.south + (int32_t)(i / columns));
    else
        plant_edge(&planter, i - a->square_count);
    for (uint32_t kind = 0; kind < PROP_COUNT && a->is_counting; kind++)
        *tally_at(&a->tally, kind, i) = planter.next[kind];
}

KERNEL_HEAVY(street_sample_trees, CrownArgs) {
    const Instance *instance = &a->instances[i];
    PropKind kind = a->kind;
    bool is_grove = kind >= PROP_OAK_GROVE;
    for (int tree = 0; tree < (is_grove ? GROVE_TREES : 1); tree++) {
        Vec trunk = is_grove ? grove_trunk(tree) : vec(0, 0);
        Vec3 foot = instance_place(instance, vec3(trunk.x, 0, -trunk.y));
        samples_set_disc(&a->sheet, foot.x, -foot.z, instance->scale.x * prop_radius(kind));
    }
}
