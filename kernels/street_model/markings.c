// The paint on roads, for traffic that keeps to the right: lines by class, and crossings and stop lines at
// junctions. It is geometry just above the asphalt, so it stays sharp however near the eye is.
#include "kernels/street_model/rims.h"

// All of these are metres, in a city whose roads have their full width.
#define PAINT_LIFT 0.02F
#define LINE_WIDTH 0.14F
#define DASH_PERIOD 9.0F
#define DASH_LENGTH 3.0F
#define STRIPE_WIDTH 0.5F // of a crossing, and of the gaps in it
#define CROSSING_START 0.3F
#define CROSSING_END 3.3F
#define STOP_LINE_GAP 1.2F
#define STOP_LINE_WIDTH 0.4F
#define KERB_GAP 0.3F // that paint keeps from a kerb

enum {
    MOST_LINES = 6
};

typedef struct {
    int count;
    float places[MOST_LINES]; // across the road, from 0 on the left to 1 on the right
    unsigned dashed;          // a bit for each
} LinePattern;

KERNEL_FN LinePattern lines_of_class(int road_class) {
    const LinePattern patterns[CLASS_COUNT] = {
        {0, {0}, 0},                                            // residential
        {0, {0}, 0},                                            // unclassified
        {1, {0.5F}, 1},                                         // tertiary
        {3, {0.5F, 0.14F, 0.86F}, 1},                           // secondary
        {6, {0.265F, 0.735F, 0.49F, 0.51F, 0.03F, 0.97F}, 3},   // primary
        {6, {0.29F, 0.71F, 0.485F, 0.515F, 0.095F, 0.905F}, 3}, // trunk
        {3, {0.43F, 0.08F, 0.78F}, 1},                          // motorway
    };
    return patterns[road_class];
}

// A piece of carriageway, between two sections.
typedef struct {
    RoadPen pen;
    RoadSection from, to;
    float length, width;
    float scale; // of the city's roads
} Tarmac;

KERNEL_FN Tarmac tarmac_between(RoadPen pen, RoadSection from, RoadSection to) {
    Vec3 run = vec3_sub(vec3_add(to.left.kerb, to.right.kerb), vec3_add(from.left.kerb, from.right.kerb));
    Tarmac tarmac = {pen,
                     from,
                     to,
                     vec3_length(run) / 2,
                     vec3_length(vec3_sub(from.right.kerb, from.left.kerb)),
                     edge_width_scale((float)pen.world->city.street_length)};
    return tarmac;
}

// From `start` to `end` metres along, and `half_width` metres to either side of `place`, a share of the way
// across. It is left out where it would lie on another road.
KERNEL_RARE_FN void paint_patch(const Tarmac *tarmac, float start, float end, float place, float half_width) {
    SoupVertex corners[4];
    for (int at = 0; at < 4; at++) {
        float along = at < 2 ? start : end, aside = at == 1 || at == 2 ? half_width : -half_width;
        Vec3 left = point_between(tarmac->from.left.kerb, tarmac->to.left.kerb, along / tarmac->length);
        Vec3 right = point_between(tarmac->from.right.kerb, tarmac->to.right.kerb, along / tarmac->length);
        Vec3 position = point_between(left, right, place + aside / tarmac->width);
        position.y += PAINT_LIFT;
        corners[at] = soup_vertex(position, vec3(0, 1, 0), aside, along, NO_TINT);
    }
    Vec3 middle = point_between(corners[0].position, corners[2].position, 0.5F);
    if (height_over_other_road(&tarmac->pen, middle, -SAME_LEVEL, SAME_LEVEL) == -INFINITY)
        soup_quad(tarmac->pen.cursor, road_sheet(tarmac->pen.part, ROAD_PAINT), corners);
}

// Dashes are spread evenly, with half a gap at each end.
KERNEL_FN void paint_lines(const Tarmac *tarmac, int road_class, float start, float end) {
    LinePattern pattern = lines_of_class(road_class);
    float half_width = LINE_WIDTH * tarmac->scale / 2;
    int dashes = (int)((end - start) / DASH_PERIOD + 0.5F);
    for (int line = 0; line < pattern.count && end > start; line++) {
        if (!(pattern.dashed >> line & 1)) {
            paint_patch(tarmac, start, end, pattern.places[line], half_width);
            continue;
        }
        for (int dash = 0; dash < dashes; dash++) {
            float middle = start + (end - start) * ((float)dash + 0.5F) / (float)dashes;
            paint_patch(tarmac, middle - DASH_LENGTH / 2, middle + DASH_LENGTH / 2, pattern.places[line],
                        half_width);
        }
    }
}

typedef struct {
    bool has_crossing, has_stop_line;
} Approach;

// The lesser road stops for the greater. In town there is a crossing wherever a road stops for a main one.
KERNEL_FN Approach approach_of(const Arm *arms, uint32_t half) {
    const float least_strip = 14; // metres, which leaves room for both ends' paint
    const Arm *own = &arms[half];
    Approach approach = {false, false};
    if (own->degree < 3 || own->road_class == CLASS_MOTORWAY ||
        own->length - own->trim - arms[half ^ 1].trim < least_strip)
        return approach;
    int greatest = 0, main_roads = 0, peers = 0;
    for (uint32_t other = own->after; other != half; other = arms[other].after) {
        greatest = MAX(greatest, (int)arms[other].road_class);
        main_roads += arms[other].road_class >= CLASS_TERTIARY;
        peers += arms[other].road_class >= own->road_class;
    }
    bool is_main = own->road_class >= CLASS_TERTIARY;
    approach.has_stop_line = greatest >= CLASS_TERTIARY && greatest != CLASS_MOTORWAY &&
                             (peers >= 2 || (is_main && own->kerb > 0 && main_roads >= 2));
    approach.has_crossing =
        approach.has_stop_line && own->kerb > 0 && (is_main || greatest >= CLASS_SECONDARY);
    return approach;
}

// The metres of the strip that its paint takes.
KERNEL_FN float approach_length(Approach approach) {
    float stop_line = approach.has_crossing ? CROSSING_END + STOP_LINE_GAP : 0;
    return approach.has_stop_line ? stop_line + STOP_LINE_WIDTH : 0;
}

// The tarmac leads away from the junction, so those who arrive are on its left.
KERNEL_FN void paint_approach(const Tarmac *tarmac, Approach approach) {
    float stripe = STRIPE_WIDTH * tarmac->scale, gap = KERB_GAP * tarmac->scale;
    int stripes = approach.has_crossing ? (int)((tarmac->width - 2 * gap + stripe) / (2 * stripe)) : 0;
    for (int at = 0; at < stripes; at++)
        paint_patch(tarmac, CROSSING_START, CROSSING_END,
                    0.5F + (float)(2 * at + 1 - stripes) * stripe / tarmac->width, stripe / 2);
    float end = approach_length(approach);
    if (approach.has_stop_line)
        paint_patch(tarmac, end - STOP_LINE_WIDTH, end, 0.25F + gap / 2 / tarmac->width,
                    tarmac->width / 4 - gap / 2);
}

KERNEL_FN void paint_strip(const SheetArgs *a, SoupCursor *cursor, uint32_t half) {
    const Arm *arms = a->world.arms, *arm = &arms[half];
    RoadPen pen = {&a->world, cursor, part_of_flags(arm->flags), {half / 2, half / 2}};
    Tarmac tarmac = tarmac_between(pen, arm_mouth(arm, false), arm_mouth(&arms[half ^ 1], true));
    Approach approach = approach_of(arms, half);
    paint_approach(&tarmac, approach);
    // A one-way road's lines are not the same on both sides, so they are painted in its direction.
    if (half % 2 == (arm->flags & EDGE_BACKWARD ? 1U : 0U))
        paint_lines(&tarmac, arm->road_class, approach_length(approach),
                    tarmac.length - approach_length(approach_of(arms, half ^ 1)));
}

KERNEL_FN void paint_bend(const SheetArgs *a, SoupCursor *cursor, uint32_t half) {
    const Arm *in = &a->world.arms[half], *out = &a->world.arms[in->after];
    bool arrives = half % 2 == (in->flags & EDGE_BACKWARD ? 0U : 1U);
    const Arm *first = arrives ? in : out, *second = arrives ? out : in;
    RoadPen pen = {&a->world, cursor, junction_part(a->world.arms, half), {half / 2, in->after / 2}};
    int pieces = bend_pieces(in, out);
    for (int piece = 0; piece < pieces; piece++) {
        Tarmac tarmac = tarmac_between(pen, bend_section(first, second, piece, pieces),
                                       bend_section(first, second, piece + 1, pieces));
        paint_lines(&tarmac, in->road_class, 0, tarmac.length);
    }
}

KERNEL_HEAVY(street_mesh_markings, SheetArgs) {
    const Arm *arms = a->world.arms, *own = &arms[i];
    SoupCursor cursor = soup_begin(&a->soup, i);
    if (arm_is_in_sight(own, &arms[i ^ 1], a->soup.window)) {
        paint_strip(a, &cursor, i);
        if (own->is_bend && i < own->after && own->road_class == arms[own->after].road_class)
            paint_bend(a, &cursor, i);
    }
    soup_end(&cursor, i);
}
