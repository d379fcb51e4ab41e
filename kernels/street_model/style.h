// Chooses a building's walls, roof, colours and levels from its use, its size and its place.
#pragma once

#include "kernels/blocks/building_form.h"
#include "kernels/street_model/pen.h"
#include "kernels/street_model/plot.h"

#define SEED_STYLES 41
#define HOUSE_STOREYS 2
#define TOWER_STOREYS 9
#define MOST_SLENDER 5.0F   // its height over its breadth, unless it is a tower
#define TOWER_BREADTH 9.0F  // metres
#define DEEPEST_GABLE 20.0F // metres that one ridge can span
#define MOST_PITCHED_WALLS 6
#define QUARTER_SIZE 350.0F // metres over which the taste for brick or slate changes
#define DOORSTEP 0.14F      // metres from the ground to the floor
#define PAVEMENT_RISE 0.16F // more where the door is on a pavement, which lies above the ground

typedef enum {
    ROOF_FLAT,
    ROOF_GABLED,
    ROOF_HIPPED,
    ROOF_MANSARD,
} RoofKind;

// The numbers that are drawn from a building's key.
enum {
    STYLE_DRAW_WALL,
    STYLE_DRAW_TINT,
    STYLE_DRAW_ROOF,
    STYLE_DRAW_SLATE,
    STYLE_DRAW_ROOF_TINT,
    STYLE_DRAW_PITCH,
    STYLE_DRAW_DOOR,
    STYLE_DRAW_CHIMNEY,
    STYLE_DRAW_HEDGE,
    STYLE_DRAW_BAY,
    STYLE_DRAW_BASE,
    STYLE_DRAW_WINDOWS,                                  // one for each wall
    STYLE_DRAW_SHOPS = STYLE_DRAW_WINDOWS + MAX_CORNERS, // likewise
};

typedef struct {
    uint64_t key;
    LandUse use;
    bool is_house; // low, and standing free
    MaterialKind wall;
    RoofKind roof;
    Color tint, roof_tint;
    float bay;    // metres, before a wall stretches it
    int door_bay; // of the front
    int storeys;
    float floor, storey; // the height of the ground floor, and from one floor to the next
} Style;

KERNEL_FN float style_chance(const Style *style, int draw) {
    return (float)random_unit(style->key, (uint64_t)draw);
}

KERNEL_FN uint32_t style_pick(const Style *style, int draw, size_t count) {
    return (uint32_t)(random_hash(style->key, (uint64_t)draw) >> 32) % (uint32_t)count;
}

KERNEL_FN float style_level(const Style *style, int storey) {
    return style->floor + (float)storey * style->storey;
}

KERNEL_FN float style_eaves(const Style *style) {
    return style_level(style, style->storeys);
}

// The same stuff as its walls, with no windows.
KERNEL_FN MaterialKind style_blank(const Style *style) {
    return style->wall == MATERIAL_BRICK_WALL  ? MATERIAL_BRICK
           : style->wall == MATERIAL_SHED_WALL ? MATERIAL_SHEET_METAL
                                               : MATERIAL_PLASTER;
}

KERNEL_FN int style_bays(const Style *style, const Wall *wall) {
    return MAX(math_round(wall->length / style->bay), 1);
}

// The height of a floor that is entered through this wall.
KERNEL_FN float floor_behind(const Wall *wall) {
    const float on_pavement = 1; // metres from it
    return wall->high + DOORSTEP + (wall->road_gap < on_pavement ? PAVEMENT_RISE : 0);
}

// From -1 to 1, and alike for neighbours.
KERNEL_FN float quarter_taste(const Plot *plot, uint32_t which) {
    return noise_2d((uint32_t)plot->world->city.seed + which, (float)plot->x / QUARTER_SIZE,
                    (float)plot->y / QUARTER_SIZE);
}

KERNEL_FN MaterialKind style_choose_wall(const Style *style, const Plot *plot) {
    const float glass_share = 0.65F, cottage_share = 0.4F, modern_share = 0.2F;
    float chance = style_chance(style, STYLE_DRAW_WALL), brick_share = 0.28F + 0.2F * quarter_taste(plot, 0);
    if (style->use == USE_INDUSTRIAL)
        return MATERIAL_SHED_WALL;
    if (style->storeys >= TOWER_STOREYS)
        return style->use == USE_COMMERCIAL && chance < glass_share ? MATERIAL_GLASS_WALL
                                                                    : MATERIAL_PANEL_WALL;
    if (chance < brick_share)
        return MATERIAL_BRICK_WALL;
    if (style->is_house)
        return chance > 1 - cottage_share ? MATERIAL_COTTAGE_WALL : MATERIAL_STUCCO_WALL;
    if (chance > 1 - modern_share)
        return MATERIAL_PANEL_WALL;
    return style->use != USE_CIVIC && chance > 1 - 2 * modern_share ? MATERIAL_COTTAGE_WALL
                                                                    : MATERIAL_STUCCO_WALL;
}

KERNEL_FN Color style_choose_tint(const Style *style) {
    const Color plasters[] = {0xffffffff, 0xfff4dcff, 0xfce8bcff, 0xf8dcacff, 0xf8d8c0ff, 0xecc4b0ff,
                              0xe4dcccff, 0xd4dcc8ff, 0xccd8e0ff, 0xfffaecff, 0xe8d4b4ff, 0xd8d4d0ff};
    const Color bricks[] = {0xffffffff, 0xe8dcd8ff, 0xf0ffffff, 0xc8c4c8ff, 0xffeee0ff, 0xd8e4e4ff};
    const Color moderns[] = {0xffffffff, 0xe4e0d8ff, 0xc8d0d8ff, 0xf0e0c8ff, 0xb8c8c4ff, 0xb0b8c8ff};
    if (style->wall == MATERIAL_BRICK_WALL)
        return bricks[style_pick(style, STYLE_DRAW_TINT, COUNT_OF(bricks))];
    if (style->wall >= MATERIAL_PANEL_WALL)
        return moderns[style_pick(style, STYLE_DRAW_TINT, COUNT_OF(moderns))];
    return plasters[style_pick(style, STYLE_DRAW_TINT, COUNT_OF(plasters))];
}

KERNEL_FN RoofKind style_choose_roof(const Style *style, const Plot *plot) {
    const float flat_shed_share = 0.35F, hipped_share = 0.35F, flat_block_share = 0.3F, mansard_share = 0.3F;
    float chance = style_chance(style, STYLE_DRAW_ROOF);
    if (plot->outline.count > MOST_PITCHED_WALLS || style->wall == MATERIAL_GLASS_WALL ||
        style->wall == MATERIAL_PANEL_WALL)
        return ROOF_FLAT;
    if (style->wall == MATERIAL_SHED_WALL)
        return chance < flat_shed_share ? ROOF_FLAT : ROOF_GABLED;
    if (style->use == USE_CIVIC)
        return ROOF_HIPPED;
    Vec depth = outline_span(&plot->outline, plot->walls[plot->front].outward);
    if (depth.y - depth.x > DEEPEST_GABLE)
        return chance < flat_block_share    ? ROOF_FLAT
               : chance > 1 - mansard_share ? ROOF_MANSARD
                                            : ROOF_HIPPED;
    return chance < hipped_share || plot->outline.count != 4 ? ROOF_HIPPED : ROOF_GABLED;
}

KERNEL_FN Color style_choose_roof_tint(const Style *style, const Plot *plot) {
    float shade = style_chance(style, STYLE_DRAW_ROOF_TINT),
          slate_share = 0.3F + 0.28F * quarter_taste(plot, 1);
    if (style->roof == ROOF_FLAT || style->wall == MATERIAL_SHED_WALL)
        return color_mix(0xe4e4e4ff, 0x8c949cff, shade);
    if (style->roof == ROOF_MANSARD || style_chance(style, STYLE_DRAW_SLATE) < slate_share)
        return color_mix(0x8c929cff, 0x64646aff, shade);
    return color_mix(0xdc8c64ff, 0x9c6450ff, shade);
}

// The door is at the high end of a sloping front, where it needs the fewest steps. The storeys count from it,
// with more where the ground behind is higher by a whole one.
KERNEL_FN void style_set_on_ground(Style *style, const Plot *plot) {
    const float level_enough = 0.3F; // metres
    const Wall *front = &plot->walls[plot->front];
    int bays = style_bays(style, front), ends = bays > 2 && !style->is_house;
    style->door_bay = ends + (int)style_pick(style, STYLE_DRAW_DOOR, (size_t)(bays - 2 * ends));
    if (front->high - front->low > level_enough)
        style->door_bay = plot_height(plot, front->from) > plot_height(plot, front->to) ? 0 : bays - 1;
    style->floor = floor_behind(front);
    float buried = plot->high - style->floor;
    if (style->wall == MATERIAL_SHED_WALL)
        style->storey += MAX(buried, 0.0F);
    else
        style->storeys += MAX(math_round(buried / style->storey), 0);
}

// The storeys follow from the height, since a result of 0.1.0 has no levels.
KERNEL_FN Style style_choose(const Plot *plot, uint32_t building) {
    const float least_wall_share = 0.75F; // of a very low building's height
    const City *city = &plot->world->city;
    Style style;
    style.key = random_hash(city->seed + SEED_STYLES,
                            spot_key(spot(math_round(100 * plot->x), math_round(100 * plot->y))));
    style.use = city_building_use(city, building);
    float height = (float)city->building_heights[building], breadth = outline_breadth(&plot->outline);
    height = MAX(height - (float)ROOF_HEIGHT, least_wall_share * height);
    float usual = (float)(style.use == USE_RESIDENTIAL ? HOME_STOREY : OFFICE_STOREY);
    style.storeys = style.use == USE_INDUSTRIAL ? 1 : MAX(math_round(height / usual), 1);
    style.storey = height / (float)style.storeys;
    if (breadth < TOWER_BREADTH * edge_width_scale((float)city->street_length))
        style.storeys = CLAMP(math_floor(MOST_SLENDER * breadth / style.storey), 1, style.storeys);
    style.is_house = style.storeys <= HOUSE_STOREYS && style.use == USE_RESIDENTIAL;
    for (int side = 0; side < plot->outline.count; side++)
        style.is_house = style.is_house && !wall_is_shared(&plot->walls[side]);
    style.wall = style_choose_wall(&style, plot);
    style.tint = style_choose_tint(&style);
    style.roof = style_choose_roof(&style, plot);
    style.roof_tint = style_choose_roof_tint(&style, plot);
    style.bay = (style.wall == MATERIAL_SHED_WALL ? 2 * BAY_METRES : BAY_METRES) *
                (float)math_mix(0.9, 1.2, style_chance(&style, STYLE_DRAW_BAY));
    style_set_on_ground(&style, plot);
    return style;
}
