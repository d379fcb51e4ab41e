#include "engine/road/model/texture.h"

#include "engine/draw/paint.h"
#include "engine/road/map/city_shapes.h"
#include "engine/road/map/land.h"
#include "engine/road/model/items.h"
#include "kernels/city_model/buildings.h"

// The longer side, in texels. A model with fewer triangles than FEW_TRIANGLES gets the small one.
#define SMALL_SIDE 1024
#define LARGE_SIDE 2048
#define FEW_TRIANGLES 20000
#define LAND_SQUARE 2 // texels along the side of a patch of one colour; the land's changes slowly
#define MS_FOR_A_TEXEL 3e-5
#define MS_FOR_AN_ITEM 3e-4

static Viewport viewport_of(const City *city, uint32_t max_triangles) {
    Viewport viewport = viewport_fit((double[]){0, 0}, (double[]){city->width, city->height}, 0, 0,
                                     max_triangles < FEW_TRIANGLES ? SMALL_SIDE : LARGE_SIDE);
    viewport.background = LAND_COLOR;
    return viewport;
}

static SquareGrid squares_over(const Viewport *viewport) {
    return (SquareGrid){NULL, viewport->width / LAND_SQUARE + 1, viewport->height / LAND_SQUARE + 1,
                        LAND_SQUARE};
}

static size_t square_count(SquareGrid squares) {
    return (size_t)squares.columns * (size_t)squares.rows;
}

static Layer land_layer(Context *context, const City *imported, const Viewport *viewport) {
    LandColorArgs args = {*imported, *viewport, squares_over(viewport)};
    args.squares.colors = args.colors = CONTEXT_NEW(context, Color, square_count(args.squares));
    texture_color_land(context, square_count(args.squares), &args);
    return (Layer){{"land"}, SHAPE_SQUARE, .squares = args.squares};
}

static void draw_blocks(Drawing *drawing, Shapes blocks) {
    for (LandUse use = 0; use < USE_COUNT; use++)
        drawing_add(drawing, (Layer){{"blocks", terrain_use_color(use)},
                                     SHAPE_AREA,
                                     .shapes = city_shapes_tagged(blocks, UINT8_MAX, use)});
}

// They have the colours and the widths of the meshed roads, so that one passes for the other.
static void draw_roads(Drawing *drawing, const City *city, Shapes roads, bool of_highways) {
    for (RoadClass road_class = 0; road_class <= (of_highways ? CLASS_MOTORWAY : CLASS_TERTIARY);
         road_class++) {
        if (!city_may_have_class(city, road_class, of_highways))
            continue;
        LayerStyle style = {"roads", .stroke = of_highways ? HIGHWAY_COLOR : STREET_COLOR,
                            .width = 2 * class_half_width(road_class, (float)city->street_length)};
        drawing_add(drawing, (Layer){style, SHAPE_LINE,
                                     .shapes = city_shapes_of_class(roads, road_class, of_highways)});
    }
}

// A roof has the colour that most meshed ones of its use have.
void texture_draw_roofs(Context *context, Drawing *drawing, const City *city, double shade) {
    static const Color plain_tiles[] = {0xbc7c60ff, 0xb08570ff, 0xb58f7cff};
    Color *tiles = CONTEXT_NEW_HOST(context, Color, COUNT_OF(plain_tiles));
    if (!tiles)
        return;
    for (size_t at = 0; at < COUNT_OF(plain_tiles); at++)
        tiles[at] = building_shaded(plain_tiles[at], shade);
    Shapes roofs = city_shapes_of_buildings(context, city, &drawing->viewport);
    // A result of 0.1.0 has no uses, and all its buildings are homes.
    if (city->building_uses)
        roofs = city_shapes_tagged(roofs, UINT8_MAX, USE_RESIDENTIAL);
    drawing_add(
        drawing,
        (Layer){
            {"roofs"}, SHAPE_AREA, .shapes = roofs, .palette = tiles, .palette_size = COUNT_OF(plain_tiles)});
    for (roofs.tag = USE_COMMERCIAL; city->building_uses && roofs.tag <= USE_CIVIC; roofs.tag++)
        drawing_add(drawing, (Layer){{"roofs", building_shaded(building_flat_roof(roofs.tag, 0.5), shade)},
                                     SHAPE_AREA,
                                     .shapes = roofs});
}

GroundTexture texture_paint(Context *context, const City *city, const City *imported,
                            uint32_t max_triangles) {
    const Viewport viewport = viewport_of(city, max_triangles);
    Drawing drawing = {viewport};
    GraphShapes graph = city_shapes_of_graph(context, city, &viewport, true, true);
    drawing_add(&drawing, land_layer(context, imported, &viewport));
    draw_blocks(&drawing, graph.blocks);
    Layer water = city_land_layer(context, city, MAP_WATER, &viewport);
    water.style.fill = WATER_COLOR;
    drawing_add(&drawing, water);
    texture_draw_roofs(context, &drawing, city, 0);
    Shapes surface = city_shapes_of_tunnels(graph.roads, false);
    draw_roads(&drawing, city, surface, false);
    draw_roads(&drawing, city, surface, true);
    Picture picture = paint_drawing(context, &drawing);
    return (GroundTexture){viewport, {picture.width, picture.height, picture.pixels}};
}

void texture_put_on(Context *context, const GroundTexture *texture, const Terrain *terrain, ScenePart *part) {
    Mesh *mesh = &part->mesh;
    mesh->uvs = CONTEXT_NEW(context, Uv, mesh->vertex_count);
    mesh->normals = CONTEXT_NEW(context, Vec3, mesh->vertex_count);
    texture_drape(context, mesh->vertex_count, &(DrapeArgs){*terrain, texture->viewport, *mesh});
    part->material.texture = texture->texture;
    part->material.is_clamped = true;
}

size_t texture_memory(const City *city, uint32_t max_triangles) {
    Viewport viewport = viewport_of(city, max_triangles);
    return paint_memory(viewport.width, viewport.height) +
           square_count(squares_over(&viewport)) * sizeof(Color) +
           city_land_samples(city, MAP_WATER, &viewport) * sizeof(float) + city_shapes_memory(city);
}

double texture_cpu_ms(const City *city, uint32_t max_triangles) {
    Viewport viewport = viewport_of(city, max_triangles);
    return MS_FOR_A_TEXEL * viewport.width * viewport.height + MS_FOR_AN_ITEM * (double)items_in_city(city);
}
