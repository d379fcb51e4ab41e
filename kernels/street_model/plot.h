// Surveys the ground that a building stands on: its outline, what each wall looks onto, and which is the
// front.
#pragma once

#include "kernels/blocks/polygon.h"
#include "kernels/street_model/footprints.h"
#include "kernels/street_model/world.h"

#define SHORTEST_WALL 1.2F   // metres
#define LEAST_TURN 0.1F      // the sine of an angle; two walls that turn by less become one
#define SHARP_COSINE 0.57F   // a corner of under 55 degrees is cut off
#define BLUNT_END 2.6F       // metres of wall that it gets instead
#define PARTY_WALL_GAP 1.6F  // metres; a wall that is nearer to a neighbour has no windows
#define CLOSED_GAP 0.6F      // metres; neighbours that are nearer meet halfway
#define NARROW_FRONT 3.8F    // metres, into which a shop would be squeezed
#define STREET_SIDE_GAP 4.0F // metres from the pavement, within which a wall is on the street

typedef struct {
    Vec from, to, along, outward;
    float length;
    float low, high; // of the ground under it
    float road_gap;  // metres from its middle to a pavement that it faces; ROAD_GRID_REACH if there is none
    float neighbour_gap;
} Wall;

typedef struct {
    const StreetWorld *world;
    double x, y; // the footprint's first corner, which places are measured from
    Polygon outline;
    Wall walls[MAX_CORNERS];
    int front;
    float low, high;
} Plot;

KERNEL_FN float plot_height(const Plot *plot, Vec place) {
    return world_height(plot->world, plot->x + place.x, plot->y + place.y);
}

KERNEL_FN float plot_road_gap(const Plot *plot, Vec place) {
    return world_road_gap(plot->world, plot->x + place.x, plot->y + place.y);
}

KERNEL_FN bool wall_is_shared(const Wall *wall) {
    return wall->neighbour_gap < PARTY_WALL_GAP;
}

KERNEL_FN Vec wall_point(const Wall *wall, float along, float out) {
    return vec_step(vec_step(wall->from, wall->along, along), wall->outward, out);
}

KERNEL_FN Vec outline_direction(const Polygon *outline, int side) {
    return vec_unit(vec_sub(polygon_after(outline, side), outline->corners[side]), vec(1, 0));
}

KERNEL_FN int outline_before(const Polygon *outline, int corner) {
    return corner > 0 ? corner - 1 : outline->count - 1;
}

KERNEL_FN Vec outline_middle(const Polygon *outline) {
    Vec sum = vec(0, 0);
    for (int at = 0; at < outline->count; at++)
        sum = vec_add(sum, outline->corners[at]);
    return vec_scale(sum, 1 / (float)outline->count);
}

// The least and the greatest distance of its corners along a direction.
KERNEL_FN Vec outline_span(const Polygon *outline, Vec direction) {
    Vec span = vec(INFINITY, -INFINITY);
    for (int at = 0; at < outline->count; at++) {
        float distance = vec_dot(outline->corners[at], direction);
        span = vec(MIN(span.x, distance), MAX(span.y, distance));
    }
    return span;
}

// The narrowest gap that it would pass through.
KERNEL_FN float outline_breadth(const Polygon *outline) {
    float breadth = INFINITY;
    for (int side = 0; side < outline->count; side++) {
        Vec span = outline_span(outline, vec_left(outline_direction(outline, side)));
        breadth = MIN(breadth, span.y - span.x);
    }
    return breadth;
}

// Moves each side outward by its own distance.
KERNEL_FN Polygon outline_grown(const Polygon *outline, const float *distances) {
    const float straight_cosine = 0.85F; // sides that are straighter would meet far from their corner
    Polygon grown = *outline;
    for (int side = 0; side < outline->count; side++) {
        int before = outline_before(outline, side);
        Vec in = outline_direction(outline, before), out = outline_direction(outline, side);
        Vec shift = vec_scale(vec_left(vec_add(in, out)), -(distances[before] + distances[side]) / 4);
        if (fabsf(vec_dot(in, out)) < straight_cosine)
            shift = vec_scale(vec_step(vec_scale(in, distances[side]), out, -distances[before]),
                              1 / vec_cross(in, out));
        grown.corners[side] = vec_add(outline->corners[side], shift);
    }
    return grown;
}

// Drops the corners that make a very short wall or hardly any turn, the least of them first.
KERNEL_FN void outline_simplify(Polygon *outline) {
    while (outline->count > 4) {
        int worst = -1;
        float least = INFINITY;
        for (int at = 0; at < outline->count; at++) {
            Vec in = vec_sub(outline->corners[at], outline->corners[outline_before(outline, at)]);
            Vec out = vec_sub(polygon_after(outline, at), outline->corners[at]);
            float first = vec_length(in), second = vec_length(out), loss = vec_cross(in, out);
            bool is_slight = MIN(first, second) < SHORTEST_WALL ||
                             (loss < LEAST_TURN * first * second && vec_dot(in, out) > 0);
            if (is_slight && loss < least) {
                least = loss;
                worst = at;
            }
        }
        if (worst < 0)
            return;
        outline->count--;
        for (int at = worst; at < outline->count; at++)
            outline->corners[at] = outline->corners[at + 1];
    }
}

// Cuts the outline off where it tapers to less than BLUNT_END, but by no more than a third of its length.
KERNEL_FN void outline_blunt(Polygon *outline) {
    Polygon old = *outline;
    for (int side = 0; side < old.count; side++) {
        int before = outline_before(&old, side);
        float gap = vec_length(vec_sub(polygon_after(&old, side), old.corners[side]));
        // A very short side is no end of its own, so the sides on either hand make the corner.
        Vec back = vec_scale(outline_direction(&old, before), -1);
        Vec on = outline_direction(&old, gap < SHORTEST_WALL ? (side + 1) % old.count : side);
        if (vec_dot(back, on) < SHARP_COSINE)
            continue;
        Vec inward = vec_unit(vec_add(back, on), on), span = outline_span(&old, inward);
        float spread = 2 * fabsf(vec_cross(inward, on)) / vec_dot(inward, on), most = (span.y - span.x) / 3;
        Polygon cut = *outline;
        polygon_clip(&cut, inward, span.x + (BLUNT_END < most * spread ? BLUNT_END / spread : most));
        polygon_tidy(&cut);
        if (cut.count >= 3)
            *outline = cut;
    }
}

KERNEL_FN void plot_lay_walls(Plot *plot) {
    for (int side = 0; side < plot->outline.count; side++) {
        Wall *wall = &plot->walls[side];
        wall->from = plot->outline.corners[side];
        wall->to = polygon_after(&plot->outline, side);
        wall->along = outline_direction(&plot->outline, side);
        wall->outward = vec(wall->along.y, -wall->along.x);
        wall->length = vec_length(vec_sub(wall->to, wall->from));
    }
}

KERNEL_FN void wall_measure_ground(const Plot *plot, Wall *wall) {
    const float pace = 2; // metres
    const float most_paces = 64;
    int paces = 1 + (int)MIN(wall->length / pace, most_paces);
    wall->low = INFINITY;
    wall->high = -INFINITY;
    for (int at = 0; at <= paces; at++) {
        float height = plot_height(plot, wall_point(wall, wall->length * (float)at / (float)paces, 0));
        wall->low = MIN(wall->low, height);
        wall->high = MAX(wall->high, height);
    }
}

// A wall faces a road if a step away from it is most of a step toward that road.
KERNEL_FN void wall_look_out(const Plot *plot, const FootprintIndex *footprints, uint32_t building,
                             Wall *wall) {
    const float step = 1, least_gain = 0.7F;
    Vec middle = wall_point(wall, wall->length / 2, 0);
    float gap = plot_road_gap(plot, middle);
    bool faces_road = gap - plot_road_gap(plot, vec_step(middle, wall->outward, step)) > least_gain * step;
    wall->road_gap = faces_road ? gap : ROAD_GRID_REACH;
    wall->neighbour_gap = faces_road && gap < STREET_SIDE_GAP
                              ? FOOTPRINT_REACH
                              : footprints_gap(footprints, plot->x + middle.x, plot->y + middle.y, building);
}

// The wall that is nearest to a road which it faces, if it has room for a door. A building that stands far
// back from all roads takes its first wall, which faces the road that its lot was cut from.
KERNEL_FN int plot_find_front(const Plot *plot) {
    const float first_bonus = 2, narrow_cost = 3, door_room = 2.2F; // metres
    int front = 0;
    float best = INFINITY;
    for (int side = 0; side < plot->outline.count; side++) {
        const Wall *wall = &plot->walls[side];
        float cost = wall->road_gap - (side == 0 ? first_bonus : 0) +
                     (wall->length < NARROW_FRONT ? narrow_cost : 0) +
                     (wall->length < door_room || wall_is_shared(wall) ? 2 * ROAD_GRID_REACH : 0);
        if (cost < best) {
            best = cost;
            front = side;
        }
    }
    return front;
}

// Lots leave a slit between the houses of a terrace, which the sky would show through.
KERNEL_FN void plot_close_gaps(Plot *plot) {
    float distances[MAX_CORNERS] = {0};
    for (int side = 0; side < plot->outline.count; side++) {
        float gap = plot->walls[side].neighbour_gap;
        distances[side] = gap < CLOSED_GAP ? gap / 2 : 0;
    }
    plot->outline = outline_grown(&plot->outline, distances);
    plot_lay_walls(plot);
}

KERNEL_FN void plot_survey(Plot *plot, const StreetWorld *world, const FootprintIndex *footprints,
                           uint32_t building) {
    uint32_t count;
    const double *corners = polygon_corners(&world->city.buildings, building, &count);
    plot->world = world;
    plot->x = corners[0];
    plot->y = corners[1];
    plot->outline.count = (int)MIN(count, (uint32_t)MAX_CORNERS);
    for (size_t at = 0; at < (size_t)plot->outline.count; at++)
        plot->outline.corners[at] =
            vec((float)(corners[2 * at] - plot->x), (float)(corners[2 * at + 1] - plot->y));
    outline_simplify(&plot->outline);
    outline_blunt(&plot->outline);
    plot_lay_walls(plot);
    plot->low = INFINITY;
    plot->high = -INFINITY;
    for (Wall *wall = plot->walls; wall < plot->walls + plot->outline.count; wall++) {
        wall_measure_ground(plot, wall);
        wall_look_out(plot, footprints, building, wall);
        plot->low = MIN(plot->low, wall->low);
        plot->high = MAX(plot->high, wall->high);
    }
    plot_close_gaps(plot);
    plot->front = plot_find_front(plot);
}
