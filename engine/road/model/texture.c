#include "engine/road/model/texture.h"

#include "engine/draw/paint.h"
#include "engine/road/map/city_shapes.h"
#include "engine/road/map/land.h"
#include "engine/road/model/items.h"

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
    LandColorArgs args = {imported->ground, *viewport, squares_over(viewport)};
    args.squares.colors = args.colors = CONTEXT_NEW(context, Color, square_count(args.squares));
    texture_color_land(context, square_count(args.squares), &args);
    return (Layer){{"land"}, SHAPE_SQUARE, .squares = args.squares};
}

// They have the colours and the widths of the meshed roads, so that one passes for the other.
static Layer road_layer(const City *city, Shapes roads, uint8_t flag, Color color) {
    return (Layer){{"roads", .stroke = color,
                    .width = 2 * class_half_width(flag ? CLASS_SECONDARY : CLASS_RESIDENTIAL,
                                                  (float)city->street_length)},
                   SHAPE_LINE,
                   .shapes = city_shapes_tagged(roads, EDGE_HIGHWAY, flag)};
}

static Layer roof_layer(Context *context, const City *city, const Viewport *viewport) {
    static const Color roofs[] = {0xbc7c60ff, 0xb08570ff, 0xb3b0acff};
    return (Layer){{"roofs"},
                   SHAPE_AREA,
                   .shapes = city_shapes_of_polygons(context, city, viewport, &city->buildings),
                   .palette = roofs,
                   .palette_size = COUNT_OF(roofs)};
}

GroundTexture texture_paint(Context *context, const City *city, const City *imported,
                            uint32_t max_triangles) {
    const Viewport viewport = viewport_of(city, max_triangles);
    Drawing drawing = {viewport};
    GraphShapes graph = city_shapes_of_graph(context, city, &viewport, true, true);
    drawing_add(&drawing, land_layer(context, imported, &viewport));
    drawing_add(&drawing, (Layer){{"parks", PARK_COLOR},
                                  SHAPE_AREA,
                                  .shapes = city_shapes_tagged(graph.blocks, UINT8_MAX, BLOCK_PARK)});
    Layer water = city_land_layer(context, city, MAP_WATER, &viewport);
    water.style.fill = WATER_COLOR;
    drawing_add(&drawing, water);
    drawing_add(&drawing, roof_layer(context, city, &viewport));
    drawing_add(&drawing, road_layer(city, graph.roads, 0, STREET_COLOR));
    drawing_add(&drawing, road_layer(city, graph.roads, EDGE_HIGHWAY, HIGHWAY_COLOR));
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
