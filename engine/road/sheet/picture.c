// Each label lies wholly inside its tile. So none is cut, and no tile need know what its neighbours have
// placed.
#include "engine/road/sheet/picture.h"

#include "engine/draw/paint.h"
#include "engine/road/gazetteer/names.h"
#include "engine/road/map/areas.h"
#include "engine/road/map/city_shapes.h"
#include "engine/road/map/line_label.h"
#include "engine/road/map/place_names.h"
#include "engine/road/map/road_names.h"
#include "engine/road/map/roads.h"

#define LABEL_MARGIN 5 // pixels, for descenders, accents and the halo

static Shapes shapes_of(const CitySheet *sheet, SheetLayer layer) {
    return shape_list_shapes(&sheet->layers[layer]);
}

static void fill(Drawing *drawing, const char *name, Shapes areas, Color color) {
    drawing_add(drawing, (Layer){{name, color}, SHAPE_AREA, .shapes = areas});
}

static void draw_land(const CitySheet *sheet, Drawing *drawing) {
    const City *city = &sheet->atlas->city;
    double pixel = sheet->viewport.pixel;
    fill(drawing, "world", shapes_of(sheet, SHEET_WORLD), MAP_OPEN_LAND);
    map_draw_fields(drawing, shapes_of(sheet, SHEET_FIELDS));
    fill(drawing, "built-up", shapes_of(sheet, SHEET_BUILT_UP), map_homes_color(city, pixel));
    map_draw_blocks(drawing, city, shapes_of(sheet, SHEET_BLOCKS), true);
    fill(drawing, "blockades", shapes_of(sheet, SHEET_WOODS), map_wood_color(pixel));
    for (uint8_t shade = 1; shade <= MAP_RELIEF_SHADES; shade++)
        fill(drawing, "relief", city_shapes_tagged(shapes_of(sheet, SHEET_RELIEF), UINT8_MAX, shade),
             map_relief_color(pixel));
    drawing_add(drawing, (Layer){{"terrain", .stroke = MAP_CONTOUR_COLOR, .width = MAP_FINE_LINE * pixel},
                                 SHAPE_LINE,
                                 .shapes = shapes_of(sheet, SHEET_CONTOURS)});
    fill(drawing, "water", shapes_of(sheet, SHEET_WATER), MAP_WATER_COLOR);
}

static void label_roads(const CitySheet *sheet, const RoadNameStyle *style, Labeller *labeller) {
    const CityAtlas *atlas = sheet->atlas;
    Shapes roads = city_shapes_of_class(shapes_of(sheet, SHEET_ROADS), style->road_class, style->is_highway);
    for (uint32_t road = 0; road < roads.count; road++) {
        if (!shape_is_chosen(&roads, road))
            continue;
        Name invented;
        const RoadLine *line = &atlas->roads.lines[sheet->layers[SHEET_ROADS].ids[road]];
        const char *name = city_way_name(&atlas->city, line->anchor, &invented);
        uint32_t first = shape_first_corner(&roads, road);
        if (name)
            label_line(labeller, name, shape_corner(&roads, first),
                       shape_first_corner(&roads, road + 1) - first);
    }
}

static void draw_labels(Context *context, const CitySheet *sheet, Drawing *drawing) {
    const City *city = &sheet->atlas->city;
    const ShapeList *places = &sheet->layers[SHEET_PLACES];
    Labeller labeller;
    if (!labeller_open(&labeller, context, drawing))
        return;
    labeller.margin = LABEL_MARGIN;
    city_label_places(context, city, (PlaceList){places->count, places->points, places->ids}, &labeller);
    for (const RoadNameStyle *style = road_name_styles; style < road_name_styles + ROAD_STYLE_COUNT; style++)
        if (road_names_begin_layer(&labeller, city, style))
            label_roads(sheet, style, &labeller);
}

Picture city_sheet_paint(Context *context, const CitySheet *sheet) {
    const City *city = &sheet->atlas->city;
    Drawing drawing = {sheet->viewport};
    draw_land(sheet, &drawing);
    map_draw_buildings(&drawing, city, shapes_of(sheet, SHEET_BUILDINGS));
    city_draw_roads(&(MapRoads){city, shapes_of(sheet, SHEET_ROADS), .has_streets = true,
                                .has_highways = true, .is_thinned = true},
                    &drawing);
    draw_labels(context, sheet, &drawing);
    return paint_drawing(context, &drawing);
}
