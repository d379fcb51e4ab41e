// What is built on a lot: its use, its size on the ground and its height.
//
// Lengths on the ground are metres beside streets of 60 m or more, and shrink with shorter ones.
#pragma once

#include "kernels/blocks/land_use.h"
#include "kernels/blocks/setting.h"
#include "kernels/math/random.h"
#include "kernels/road/road_class.h"

#define HOME_STOREY 3.0   // metres
#define OFFICE_STOREY 3.5 // metres, with room for ducts
#define ROOF_HEIGHT 1.0   // metres above the top storey
#define LOWEST_SHED 6.0   // metres
#define HIGHEST_SHED 12.0

// Houses stand free below the first density, and fill their frontage above the second.
#define GARDEN_DENSITY 0.2
#define TERRACE_DENSITY 0.55
#define TERRACED_SHARE 0.7F // of the way between those, from which houses follow the shape of their lots

#define GROUNDS_DEPTH_SHARE 0.36F // of the side of a square block
#define DEEPEST_LOT 140.0F

#define VILLAGE_LEVELS 2.0
#define LEVELS_PER_GROWTH 1.7 // more levels in the densest streets, each time that a town is e times as large
#define SHOP_SHARE 0.5        // of the terraced houses on a main road
#define VILLAGE_CORE 0.3F     // the remoteness within which a village has its church, its inn and its shops
#define VILLAGE_CORE_SHARE 0.1 // of the buildings there, for each of the two uses

// Towers stand in the dense middle of a city, and are taller in a larger one.
#define TOWER_SHARE 0.45 // of the commercial lots in the very centre
#define TOWER_REMOTENESS 0.25
#define TOWER_DENSITY 0.6
#define TOWER_AREA 350.0F   // square metres: the least that has room for lifts
#define TOWER_LEVELS 16.0   // of the tallest in the smallest city
#define TOWER_EXPONENT 0.42 // which gives a city of a million 56
#define MOST_LEVELS 90

// The numbers that are drawn from a lot's key.
enum {
    DRAW_SIDE,
    DRAW_VACANCY,
    DRAW_DEPTH,
    DRAW_FRONT,
    DRAW_WIDTH,
    DRAW_LEVELS,
    DRAW_TOWER,
    DRAW_USE,
};

// What the lots of one frontage share.
typedef struct {
    LandUse use; // of the block
    RoadClass road_class;
    Setting setting;
    float density;
    float terraced; // from 0 where houses stand in gardens to 1 where they touch
} Neighbourhood;

typedef struct {
    float lot_width, lot_depth;
    float margin;                  // that a building keeps from its lot's sides
    float least_depth, most_depth; // of the building
    float least_width; // of one that stands free, if its lot has the room; 0 for one that fills its frontage
    float least_area;  // a lot with less room stays empty
    float most_recess; // how much further from the road it may stand
} LotForm;

typedef struct {
    uint8_t use, levels;
    double height;
} Building;

KERNEL_FN Neighbourhood neighbourhood_of(LandUse use, RoadClass road_class, Setting setting, float density) {
    double town = math_smoothstep(TOWN_PEOPLE / 2.0, 2.0 * TOWN_PEOPLE, setting.stature);
    Neighbourhood around = {use, road_class, setting, density,
                            (float)(town * math_smoothstep(GARDEN_DENSITY, TERRACE_DENSITY, density))};
    return around;
}

// The lots of a works or a campus reach deeper into a larger block. Sheds grow with them, while a campus's
// buildings stand further back.
KERNEL_FN LotForm grounds_form(LandUse use, float block_area) {
    const LotForm works = {66, 72, 2, 32, 64, 48, 200, 0}, campus = {64, 60, 4, 18, 44, 38, 200, 0};
    LotForm form = use == USE_INDUSTRIAL ? works : campus;
    float more = CLAMP(GROUNDS_DEPTH_SHARE * sqrtf(block_area), form.lot_depth, DEEPEST_LOT) - form.lot_depth;
    form.lot_depth += more;
    if (use == USE_INDUSTRIAL)
        form.most_depth += more;
    else
        form.most_recess = more;
    return form;
}

// `block_area` is as it would be beside streets of full size.
KERNEL_FN LotForm lot_form(const Neighbourhood *around, float block_area) {
    const LotForm garden = {22, 38, 2.5F, 8, 13, 9.5F, 45, 0}, terrace = {24, 38, 0.15F, 12, 19, 24, 45, 0};
    const LotForm shops = {32, 38, 0.15F, 18, 32, 0, 45, 0};
    if (around->use == USE_COMMERCIAL)
        return shops;
    if (around->use == USE_INDUSTRIAL || around->use == USE_CIVIC)
        return grounds_form(around->use, block_area);
    float share = around->terraced;
    LotForm form = {(float)math_mix(garden.lot_width, terrace.lot_width, share),
                    garden.lot_depth,
                    (float)math_mix(garden.margin, terrace.margin, share),
                    (float)math_mix(garden.least_depth, terrace.least_depth, share),
                    (float)math_mix(garden.most_depth, terrace.most_depth, share),
                    share < TERRACED_SHARE ? (float)math_mix(garden.least_width, terrace.least_width, share)
                                           : 0,
                    garden.least_area,
                    0};
    return form;
}

// Whether the block is of homes, or is fields or woods with homes along their edge.
KERNEL_FN bool has_homes(const Neighbourhood *around) {
    return around->use == USE_RESIDENTIAL || around->use == USE_FARMLAND || around->use == USE_FOREST;
}

KERNEL_FN LandUse building_use(const Neighbourhood *around, uint64_t key) {
    if (!has_homes(around))
        return around->use;
    double chance = random_unit(key, DRAW_USE);
    Setting setting = around->setting;
    bool is_village = setting.people >= (float)VILLAGE_PEOPLE && setting.stature < (float)TOWN_PEOPLE;
    if (is_village && setting.remoteness < VILLAGE_CORE && chance < 2 * VILLAGE_CORE_SHARE)
        return chance < VILLAGE_CORE_SHARE ? USE_CIVIC : USE_COMMERCIAL;
    return around->road_class >= CLASS_SECONDARY && chance < SHOP_SHARE * around->terraced ? USE_COMMERCIAL
                                                                                           : USE_RESIDENTIAL;
}

// One or two anywhere, and more with the density and the size of the town.
KERNEL_FN double usual_levels(const Neighbourhood *around, uint64_t key) {
    double chance = random_unit(key, DRAW_LEVELS), size = around->setting.stature / (float)TOWN_PEOPLE;
    double more = size >= 1 ? 1 + LEVELS_PER_GROWTH * math_log(size) : 0;
    double crowding = around->density * sqrtf(around->density);
    return math_mix(1.2, VILLAGE_LEVELS + 0.2, chance) + more * crowding * math_mix(0.6, 1.1, chance);
}

// 0 if it is no tower. Most towers are far lower than the tallest.
KERNEL_FN double tower_levels(const Neighbourhood *around, uint64_t key) {
    Setting setting = around->setting;
    double share = TOWER_SHARE * (1 - math_smoothstep(0, TOWER_REMOTENESS, setting.remoteness));
    double luck = random_unit(key, DRAW_TOWER);
    if (setting.people < (float)CITY_PEOPLE || around->density < TOWER_DENSITY || luck >= share)
        return 0;
    double tallest = TOWER_LEVELS * math_pow(setting.people / (float)CITY_PEOPLE, TOWER_EXPONENT);
    double rank = (share - luck) / TOWER_SHARE;
    return tallest * math_mix(0.5, 1.15, rank * rank);
}

// `area` is that of its footprint, as it would be beside streets of full size.
KERNEL_FN Building building_design(const Neighbourhood *around, float area, double max_height, uint64_t key) {
    LandUse use = building_use(around, key);
    double storey = use == USE_RESIDENTIAL ? HOME_STOREY : OFFICE_STOREY, levels = usual_levels(around, key);
    if (use == USE_INDUSTRIAL) {
        levels = 1;
        storey = math_round(math_mix(LOWEST_SHED, HIGHEST_SHED, random_unit(key, DRAW_LEVELS))) - ROOF_HEIGHT;
    } else if (use == USE_CIVIC) {
        levels = 1 + levels / 2; // schools and halls are low and wide
    } else if (around->use == USE_COMMERCIAL && area >= TOWER_AREA) {
        double tower = tower_levels(around, key);
        levels = MAX(levels, tower);
    }
    double most = MIN((max_height - ROOF_HEIGHT) / storey, (double)MOST_LEVELS);
    int32_t whole = MAX(MIN(math_round(levels), math_floor(most)), 1);
    Building building = {(uint8_t)use, (uint8_t)whole, MIN(whole * storey + ROOF_HEIGHT, max_height)};
    return building;
}
