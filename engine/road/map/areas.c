#include "engine/road/map/areas.h"

#include "engine/road/map/city_shapes.h"
#include "kernels/road_map/country.h"

#define OUTLINED_PIXEL 1.5 // metres: with pixels smaller than this, buildings have outlines
#define LEAST_BLOCK 4      // pixels: with blocks narrower than this, the built-up area stands for the homes
#define FAR_TOWN_COLOR 0xd6cbbfff // darker, since no buildings and casings darken it
#define WOOD_COLOR 0xbcd9a6ff
#define FAR_WOOD_COLOR 0xd5e5c2ff // paler, or the many small woods of a region would drown its roads
#define PALING_PIXEL 10.0         // metres
#define LEAST_CONTOUR_INTERVAL 5  // metres

#define RELIEF_COLOR 0x3a403000U
#define RELIEF_OPACITY 10 // of 255, for each shade
// Metres. From near the steps between the shades would show, so they fade out between these sizes of pixel.
#define RELIEF_GONE_PIXEL 1.5
#define RELIEF_FULL_PIXEL 5.0
// The grade between two shades, where a slope is taken over so many metres or less.
#define RELIEF_STEP 0.05
#define RELIEF_BASE 60.0

Color map_block_color(LandUse use) {
    static const Color colors[USE_COUNT] = {[USE_RESIDENTIAL] = 0xe4ded3ff,
                                            [USE_COMMERCIAL] = 0xf1d9d0ff,
                                            [USE_INDUSTRIAL] = 0xe2d9e6ff,
                                            [USE_CIVIC] = 0xf5edc6ff,
                                            [USE_PARK] = 0xcbe8b6ff};
    return colors[use];
}

Color map_homes_color(const City *city, double pixel) {
    return color_mix(FAR_TOWN_COLOR, map_block_color(USE_RESIDENTIAL),
                     math_smoothstep(LEAST_BLOCK, 4 * LEAST_BLOCK, city->street_length / pixel));
}

Color map_building_color(LandUse use) {
    static const Color colors[USE_COUNT] = {[USE_RESIDENTIAL] = 0xcfc2b4ff,
                                            [USE_COMMERCIAL] = 0xddbdb2ff,
                                            [USE_INDUSTRIAL] = 0xc4b8cbff,
                                            [USE_CIVIC] = 0xd3c396ff};
    return colors[use];
}

Color map_building_outline_color(LandUse use) {
    const Color shadow = 0x4a3c30ff;
    return color_mix(map_building_color(use), shadow, 0.25);
}

// The first crop has the colour of open land.
Color map_crop_color(int crop) {
    static const Color colors[CROP_COUNT] = {MAP_OPEN_LAND, 0xe8edd3ff, 0xf4efd6ff, 0xedeed9ff};
    return colors[crop];
}

Color map_wood_color(double pixel) {
    return color_mix(WOOD_COLOR, FAR_WOOD_COLOR, math_smoothstep(PALING_PIXEL, 10 * PALING_PIXEL, pixel));
}

Color map_relief_color(double pixel) {
    return RELIEF_COLOR |
           (Color)math_round(RELIEF_OPACITY * math_smoothstep(RELIEF_GONE_PIXEL, RELIEF_FULL_PIXEL, pixel));
}

// Slopes are gentler when they are taken over longer stretches, so from afar the shades come closer together.
float map_relief_step(double base) {
    return (float)(RELIEF_STEP / sqrt(sqrt(MAX(base / RELIEF_BASE, 1))));
}

double map_contour_interval(double height_span, int most_lines) {
    double interval = LEAST_CONTOUR_INTERVAL;
    while (height_span > most_lines * interval)
        interval *= 2;
    return interval;
}

static void draw_tagged(Drawing *drawing, Shapes areas, int tag, LayerStyle style) {
    drawing_add(drawing,
                (Layer){style, SHAPE_AREA, .shapes = city_shapes_tagged(areas, UINT8_MAX, (uint8_t)tag)});
}

void map_draw_fields(Drawing *drawing, Shapes fields) {
    for (int crop = 1; crop < CROP_COUNT; crop++)
        draw_tagged(drawing, fields, crop, (LayerStyle){"fields", map_crop_color(crop)});
    double pixel = drawing->viewport.pixel;
    if (pixel < MAP_LAST_HEDGE_PIXEL)
        drawing_add(drawing, (Layer){{"hedges", .stroke = MAP_HEDGE_COLOR, .width = MAP_FINE_LINE * pixel},
                                     SHAPE_AREA,
                                     .shapes = city_shapes_tagged(fields, FIELD_HIDDEN, 0)});
}

void map_draw_blocks(Drawing *drawing, const City *city, Shapes blocks, bool is_on_built_up_area) {
    double pixel = drawing->viewport.pixel;
    if (!is_on_built_up_area || city->street_length / pixel >= LEAST_BLOCK)
        draw_tagged(drawing, blocks, USE_RESIDENTIAL, (LayerStyle){"blocks", map_homes_color(city, pixel)});
    for (LandUse use = USE_COMMERCIAL; use <= USE_CIVIC; use++)
        draw_tagged(drawing, blocks, use, (LayerStyle){"blocks", map_block_color(use)});
    draw_tagged(drawing, blocks, USE_PARK, (LayerStyle){"parks", map_block_color(USE_PARK)});
}

// A result of 0.1.0 has no uses, and all its buildings are homes.
void map_draw_buildings(Drawing *drawing, const City *city, Shapes buildings) {
    double pixel = drawing->viewport.pixel;
    for (LandUse use = USE_RESIDENTIAL; use <= (city->building_uses ? USE_CIVIC : USE_RESIDENTIAL); use++) {
        LayerStyle style = {"buildings", map_building_color(use),
                            pixel < OUTLINED_PIXEL ? map_building_outline_color(use) : 0, 0.7 * pixel};
        if (city->building_uses)
            draw_tagged(drawing, buildings, use, style);
        else
            drawing_add(drawing, (Layer){style, SHAPE_AREA, .shapes = buildings});
    }
}
