#include "kernels/city_model/items.h"

#include "kernels/city_model/bridges.h"
#include "kernels/city_model/buildings.h"
#include "kernels/scene/measure.h"

#define ITEM_GRAIN 512
// A building's shadow ends within this many times its height of its foot, unless the ground falls steeply.
#define SHADOW_REACH 1.25F
// A junction reaches about this many half-widths of its roads from the node.
#define JUNCTION_REACH 6

KERNEL_FN CityPart part_of_edge(const City *city, uint32_t edge) {
    return part_of_flags(city->flags[edge]);
}

// What an edge or a building adds to a part.
KERNEL_FN MeshSize size_in_part(const City *city, const Terrain *terrain, CityPart part, uint32_t index) {
    if (part == PART_BUILDINGS)
        return building_size(city, index);
    MeshSize size = {0, 0};
    if (is_in_tunnel(city, 2 * index))
        return size;
    if (part_of_edge(city, index) == part)
        size = part == PART_BRIDGES ? bridge_size(city, terrain, index) : road_size(city, terrain, index);
    for (uint32_t end = 0; end < 2 && part != PART_BRIDGES; end++) {
        MeshSize junction =
            junction_size(terrain, junction_corners(city, 2 * index + end, part == PART_HIGHWAYS));
        size.vertices += junction.vertices;
        size.triangles += junction.triangles;
    }
    return size;
}

KERNEL_FN uint32_t item_at(const CityItems *items, uint32_t place) {
    return items->chosen ? items->chosen[items->first + place] : items->first + place;
}

KERNEL_WITH_GRAIN(city_count_items, ItemArgs, ITEM_GRAIN) {
    runs_set_size(&a->runs, i, size_in_part(&a->city, &a->terrain, a->part, item_at(&a->items, i)));
}

KERNEL_WITH_GRAIN(city_build_items, ItemArgs, ITEM_GRAIN) {
    const City *city = &a->city;
    MeshCursor cursor = cursor_at_run(&a->mesh, &a->runs, i);
    uint32_t index = item_at(&a->items, i);
    if (cursor.triangle == (i + 1 < a->items.count ? a->runs.triangles[i + 1] : a->mesh.triangle_count))
        return;
    if (a->part == PART_BUILDINGS) {
        building_build(city, &a->terrain, &cursor, index);
        for (uint32_t vertex = a->runs.vertices[i]; vertex < cursor.vertex; vertex++)
            a->mesh.ids[vertex] = a->items.ids ? a->items.ids[index] : index;
    } else if (a->part == PART_BRIDGES) {
        bridge_build(city, &a->terrain, &cursor, index);
    } else {
        if (part_of_edge(city, index) == a->part)
            road_build(city, &a->terrain, &cursor, index);
        for (uint32_t half = 2 * index; half < 2 * index + 2; half++)
            junction_build(city, &a->terrain, &cursor, half,
                           junction_corners(city, half, a->part == PART_HIGHWAYS));
    }
}

// The bounding box of an item on the map, with its height above the ground as z.
KERNEL_FN Box3 box_of_item(const City *city, uint32_t item) {
    Box3 box = box3_empty();
    if (item < city->edge_count) {
        float height =
            part_of_edge(city, item) == PART_BRIDGES ? (float)bridge_rise(city_edge_length(city, item)) : 0;
        for (uint32_t half = 2 * item; half < 2 * item + 2; half++)
            box = box3_with(box,
                            vec3((float)city_tail(city, half)[0], (float)city_tail(city, half)[1], height));
        return box;
    }
    uint32_t count, building = item - (uint32_t)city->edge_count;
    const double *corners = polygon_corners(&city->buildings, building, &count);
    float height = (float)city->building_heights[building];
    for (size_t at = 0; at < count; at++)
        box = box3_with(box, vec3((float)corners[2 * at], (float)corners[2 * at + 1], height));
    return box;
}

KERNEL(city_find_seen, ItemSightArgs) {
    const Terrain *terrain = &a->terrain;
    Box3 box = box_of_item(&a->city, i);
    Vec3 middle = box3_middle(box);
    // The whole diagonal, rather than half of it, allows for the slope of the ground.
    float radius = box3_diagonal(box) + SHADOW_REACH * middle.z;
    if (i < a->city.edge_count)
        radius += JUNCTION_REACH * (float)city_half_width(&a->city, i);
    a->keep[i] =
        middle.x + radius >= terrain->low[0] && middle.x - radius <= terrain->high[0] &&
        middle.y + radius >= terrain->low[1] && middle.y - radius <= terrain->high[1] &&
        camera_may_see(&a->eye, model_point(middle.x, middle.y, terrain_height(terrain, middle.x, middle.y)),
                       radius);
}

KERNEL(city_find_anchored, ItemSightArgs) {
    uint32_t count;
    const double *corner = polygon_corners(&a->city.buildings, i, &count);
    a->keep[i] = extent_holds(a->window, corner[0], corner[1]);
}

KERNEL_HEAVY(city_measure_heights, ItemSightArgs) {
    const Raster *elevation = &a->city.ground.maps[MAP_ELEVATION];
    size_t pixel_count = raster_pixel_count(elevation);
    Box3 box = box3_empty();
    for (size_t at = (size_t)i * MEASURE_RUN; at < ((size_t)i + 1) * MEASURE_RUN; at++) {
        float building = at < a->city.buildings.count ? (float)a->city.building_heights[at] : 0;
        float ground =
            elevation->pixels ? raster_value(elevation, (int32_t)MIN(at, pixel_count - 1), true) : 0;
        box = box3_with(box, vec3(building, ground, 0));
    }
    measure_widen(a->codes, box);
}

KERNEL(city_find_outline, ItemSightArgs) {
    uint32_t count, building = i - terrain_corner_count(&a->terrain);
    if (i < terrain_corner_count(&a->terrain)) {
        a->outline[i] = terrain_point(&a->terrain, i);
        return;
    }
    const double *corner = polygon_corners(&a->city.buildings, building, &count);
    double top = terrain_height(&a->terrain, corner[0], corner[1]) + a->city.building_heights[building];
    a->outline[i] = model_point(corner[0], corner[1], top);
}

// Bridges come first, then highways, then streets. Within each the most crowded place comes first, so that
// what is kept hangs together as the middle of the city does.
KERNEL_FN uint64_t rank_of_edge(const City *city, uint32_t edge) {
    CityPart part = part_of_edge(city, edge);
    uint64_t tier = part == PART_BRIDGES ? 0 : part == PART_HIGHWAYS ? 1 : 2;
    Vec3 middle = box3_middle(box_of_item(city, edge));
    float people = raster_smooth(&city->ground.maps[MAP_POPULATION], vec(middle.x, middle.y), false);
    return tier << 32 | measure_code(-people);
}

// By how much of it there is to see from the side, since paint on the ground can stand in for a roof.
KERNEL_FN uint64_t rank_of_building(const City *city, uint32_t building) {
    Box3 box = box_of_item(city, (uint32_t)city->edge_count + building);
    return measure_code(-box3_diagonal(box) * box.high.z);
}

KERNEL(city_rank_items, ItemRankArgs) {
    a->ranks[i] = a->of_buildings ? rank_of_building(&a->city, i) : rank_of_edge(&a->city, i);
    a->order[i] = i;
}

KERNEL_FN uint32_t triangles_of_item(const ItemRankArgs *a, uint32_t index) {
    if (a->of_buildings)
        return building_size(&a->city, index).triangles;
    uint32_t triangles = 0;
    for (int part = PART_STREETS; part < PART_BUILDINGS; part++)
        triangles += size_in_part(&a->city, &a->terrain, (CityPart)part, index).triangles;
    return triangles;
}

KERNEL(city_weigh_items, ItemRankArgs) {
    a->triangles[i] = triangles_of_item(a, a->order ? a->order[i] : i);
}

KERNEL(city_keep_fitting, ItemRankArgs) {
    uint32_t index = a->order[i];
    a->keep[index] = a->triangles[i] <= a->room && a->triangles[i] + triangles_of_item(a, index) <= a->room;
}
