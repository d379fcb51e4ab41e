#include "engine/road/tileset/aerial.h"

#include "engine/draw/paint.h"
#include "engine/road/map/city_shapes.h"
#include "engine/road/model/texture.h"
#include "engine/road/street_model/materials.h"
#include "kernels/tileset/masses.h"

// Metres of a pixel. From afar, highways turn pale and keep a least width, as on a map.
#define PAVEMENTS_PIXEL 4
#define TRUE_HIGHWAYS_PIXEL 4.0
#define PALE_HIGHWAYS_PIXEL 16.0
#define PALE_HIGHWAY 0xe4d8b8ffU
#define LEAST_WIDTH_OF_A_CLASS 0.3 // pixels, for each step up from the lowest

typedef enum {
    COAT_PAVEMENTS,
    COAT_STREETS,
    COAT_HIGHWAYS,
} AerialCoat;

static LayerStyle style_of(const City *city, AerialCoat coat, RoadClass road_class, double pixel) {
    Color asphalt = material_of_kind(MATERIAL_ASPHALT).color;
    double width = 2 * class_half_width(road_class, (float)city->street_length);
    if (coat == COAT_PAVEMENTS)
        return (LayerStyle){"roads", .stroke = material_of_kind(MATERIAL_PAVING).color,
                            .width = width + 2 * PAVEMENT_WIDTH};
    if (coat == COAT_STREETS)
        return (LayerStyle){"roads", .stroke = asphalt, .width = width};
    double paleness = math_smoothstep(TRUE_HIGHWAYS_PIXEL, PALE_HIGHWAYS_PIXEL, pixel);
    return (LayerStyle){"roads", .stroke = color_mix(asphalt, PALE_HIGHWAY, paleness),
                        .width = MAX(width, LEAST_WIDTH_OF_A_CLASS * road_class * pixel)};
}

static void draw_roads(Drawing *drawing, const City *city, Shapes roads, AerialCoat coat) {
    bool of_highways = coat == COAT_HIGHWAYS;
    for (RoadClass road_class = 0; road_class <= (of_highways ? CLASS_MOTORWAY : CLASS_TERTIARY);
         road_class++)
        if (city_may_have_class(city, road_class, of_highways))
            drawing_add(drawing,
                        (Layer){style_of(city, coat, road_class, drawing->viewport.pixel), SHAPE_LINE,
                                .shapes = city_shapes_of_class(roads, road_class, of_highways)});
}

Texture aerial_paint(Context *context, const City *near, AerialArgs args) {
    const Viewport *viewport = &args.viewport;
    size_t pixels = (size_t)viewport->width * (size_t)viewport->height;
    args.colors = CONTEXT_NEW(context, Color, pixels);
    tile_color_land(context, pixels, &args);
    Drawing drawing = {*viewport};
    drawing_add(
        &drawing,
        (Layer){{"land"}, SHAPE_SQUARE, .squares = {args.colors, viewport->width, viewport->height, 1}});
    Shapes roads =
        city_shapes_of_tunnels(city_shapes_of_graph(context, near, viewport, true, false).roads, false);
    for (AerialCoat coat = viewport->pixel > PAVEMENTS_PIXEL ? COAT_STREETS : COAT_PAVEMENTS;
         coat <= COAT_HIGHWAYS; coat++)
        draw_roads(&drawing, near, roads, coat);
    texture_draw_roofs(context, &drawing, near, MASS_SHADE);
    Picture picture = paint_drawing(context, &drawing);
    context_free(context, args.colors);
    tile_gloss_water(
        context, pixels,
        &(GlossArgs){(uint32_t *)picture.pixels, args.land.sheet_colors[SHEET_WATER],
                     (uint8_t)math_round(UINT8_MAX * material_of_kind(MATERIAL_WATER).roughness)});
    return (Texture){picture.width, picture.height, picture.pixels};
}
