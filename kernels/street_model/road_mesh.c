// The strips, bends and junctions of roads, and what bridges stand on.
#include "kernels/street_model/roadside.h"

// All of these are metres.
#define LONGEST_SPAN 34.0F
#define SHORTEST_BRIDGE_ON_PIERS 14.0F
#define PIER_HALF_THICKNESS 0.6F
#define PIER_FOOTING 1.5F

#define PIER_SHARE 0.7F // of the road's width
#define STEEP_COSINE 0.8F
#define FOLD_COSINE 0.998F // a triangle that faces down more squarely than this lies flat under another

// With its underside, on a bridge.
KERNEL_RARE_FN void add_carriageway(const RoadPen *pen, Vec3 first, Vec3 second, Vec3 third) {
    SoupVertex top[3] = {road_vertex(first, 1), road_vertex(second, 1), road_vertex(third, 1)};
    // Where two roads part at different heights, the junction between them is steep or even overhangs.
    Vec3 facing = vec3_unit(soup_facing(&top[0], &top[1], &top[2]), vec3(0, 1, 0));
    for (int at = 0; at < 3 && facing.y < STEEP_COSINE && facing.y > -FOLD_COSINE; at++)
        top[at].normal = facing;
    soup_triangle(pen->cursor, road_sheet(pen->part, ROAD_ASPHALT), &top[0], &top[1], &top[2]);
    if (pen->part != PART_BRIDGES)
        return;
    for (int at = 0; at < 3; at++)
        top[at] = road_vertex(vec3_sub(top[at].position, vec3(0, GIRDER_DEPTH, 0)), -1);
    soup_triangle(pen->cursor, road_sheet(pen->part, ROAD_CONCRETE), &top[2], &top[1], &top[0]);
}

KERNEL_FN void add_stretch(const RoadPen *pen, const RoadSection *from, const RoadSection *to) {
    add_carriageway(pen, from->left.kerb, from->right.kerb, to->right.kerb);
    add_carriageway(pen, from->left.kerb, to->right.kerb, to->left.kerb);
}

// Lets a rim's textures go on from those of the rim before, or with a `way` of -1 lead up to them.
KERNEL_FN void continue_rim(const Rim *before, Rim *rim, float way) {
    rim->along = before->along + way * vec3_length(vec3_sub(rim->kerb, before->kerb));
}

// A pier is left out where a road passes under the bridge.
KERNEL_FN bool pier_has_room(const StreetWorld *world, const Arm *arm, float along) {
    Vec3 middle = node_point(arm, arm_offset(arm, along, 0), 0);
    NearEdges near = road_grid_near(&world->grid, middle.x, -middle.z);
    for (uint32_t at = 0; at < near.count; at++) {
        const Arm *other = &world->arms[2 * (size_t)near.edges[at]];
        float room = arm_distance(other, arm_frame(other, middle.x, -middle.z)) - other->half_width;
        if (!(other->flags & EDGE_BRIDGE) && room < PIER_SHARE * arm->half_width + PIER_HALF_THICKNESS)
            return false;
    }
    return true;
}

// A slab across the road, with pointed ends.
KERNEL_FN void add_pier(const RoadPen *pen, const Arm *arm, float along) {
    const float wide = PIER_SHARE * arm->half_width, thick = PIER_HALF_THICKNESS;
    const Vec outline[] = {{thick, -wide}, {thick, wide},   {0, wide + thick},
                           {-thick, wide}, {-thick, -wide}, {0, -wide - thick}};
    const int count = (int)COUNT_OF(outline);
    Vec3 ring[COUNT_OF(outline)];
    float top = arm_height(arm, along) - GIRDER_DEPTH / 2, foot = top;
    for (int at = 0; at < count; at++) {
        ring[at] = node_point(arm, arm_offset(arm, along + outline[at].x, outline[at].y), top);
        float ground = world_height(pen->world, ring[at].x, -ring[at].z) - PIER_FOOTING;
        foot = MIN(foot, ground);
    }
    for (int at = 0; at < count; at++) {
        Vec3 from = ring[at], to = ring[(at + 1) % count], run = vec3_sub(to, from);
        Vec3 normal = vec3_unit(vec3(-run.z, 0, run.x), vec3(1, 0, 0));
        float width = vec3_length(run);
        const SoupVertex corners[4] = {
            soup_vertex(from, normal, 0, 0, NO_TINT),
            soup_vertex(vec3(from.x, foot, from.z), normal, 0, top - foot, NO_TINT),
            soup_vertex(vec3(to.x, foot, to.z), normal, width, top - foot, NO_TINT),
            soup_vertex(to, normal, width, 0, NO_TINT)};
        soup_quad(pen->cursor, road_sheet(PART_BRIDGES, ROAD_CONCRETE), corners);
    }
}

KERNEL_FN void add_piers(const RoadPen *pen, const Arm *arm) {
    int piers = arm->length < SHORTEST_BRIDGE_ON_PIERS ? 0 : MAX((int)(arm->length / LONGEST_SPAN), 1);
    for (int pier = 1; pier <= piers; pier++) {
        float along = arm->length * (float)pier / (float)(piers + 1);
        if (pier_has_room(pen->world, arm, along))
            add_pier(pen, arm, along);
    }
}

// Each half-edge draws the side on its right, and the first of the two also what lies between.
KERNEL_FN void add_strip(const StreetWorld *world, SoupCursor *cursor, uint32_t half) {
    const Arm *arm = &world->arms[half], *back = &world->arms[half ^ 1];
    RoadPen pen = {world, cursor, part_of_flags(arm->flags), {half / 2, half / 2}};
    RoadSection from = arm_mouth(arm, false), to = arm_mouth(back, true);
    if (half % 2 == 0)
        add_stretch(&pen, &from, &to);
    continue_rim(&from.right, &to.right, 1);
    add_side(&pen, &from.right, &to.right);
    if (pen.part != PART_BRIDGES)
        return;
    if (junction_part(world->arms, half) != PART_BRIDGES)
        add_parapet_end(&pen, &from.right, true);
    if (junction_part(world->arms, half ^ 1) != PART_BRIDGES)
        add_parapet_end(&pen, &to.right, false);
    if (half % 2 == 0)
        add_piers(&pen, arm);
}

KERNEL_HEAVY(street_mesh_strips, SheetArgs) {
    SoupCursor cursor = soup_begin(&a->soup, i);
    if (arm_is_in_sight(&a->world.arms[i], &a->world.arms[i ^ 1], a->soup.window))
        add_strip(&a->world, &cursor, i);
    soup_end(&cursor, i);
}

// One of the `count` threads that share the pieces of a bend or a corner.
typedef struct {
    uint32_t number, count;
} Hand;

KERNEL_FN bool hand_draws(Hand hand, int piece, int pieces) {
    return (uint32_t)piece * hand.count / (uint32_t)pieces == hand.number;
}

// The lower half-edge draws it all, so that both sides have the same sections.
KERNEL_FN void add_bend(const RoadPen *pen, Hand hand, const Arm *in, const Arm *out) {
    int pieces = bend_pieces(in, out);
    RoadSection from = bend_section(in, out, 0, pieces);
    for (int piece = 0; piece < pieces; piece++) {
        RoadSection to = bend_section(in, out, piece + 1, pieces);
        continue_rim(&from.right, &to.right, 1);
        continue_rim(&from.left, &to.left, -1);
        if (hand_draws(hand, piece, pieces)) {
            add_stretch(pen, &from, &to);
            add_side(pen, &from.right, &to.right);
            add_side(pen, &to.left, &from.left);
        }
        from = to;
    }
}

// A junction is a fan round its node. Each arm draws the corner on its right, and then its own mouth. So the
// middle line of every arm lies on the surface.
KERNEL_FN void add_corner(const RoadPen *pen, Hand hand, const Arm *in, const Arm *out) {
    Vec3 node = node_point(out, vec(0, 0), out->z);
    CornerRims corner;
    corner_rims(&corner, in, out);
    for (int piece = 0; piece + 1 < corner.count; piece++) {
        Rim *from = &corner.rims[piece], *to = from + 1;
        continue_rim(from, to, 1);
        if (hand_draws(hand, piece, corner.count)) {
            add_carriageway(pen, node, from->kerb, to->kerb);
            add_side(pen, from, to);
        }
    }
    RoadSection mouth = arm_mouth(out, false);
    if (hand_draws(hand, corner.count - 1, corner.count))
        add_carriageway(pen, node, mouth.right.kerb, mouth.left.kerb);
}

KERNEL_HEAVY(street_mesh_junctions, SheetArgs) {
    uint32_t half = i / a->hands;
    const Arm *arms = a->world.arms, *own = &arms[half];
    SoupCursor cursor = soup_begin(&a->soup, i);
    if (arm_is_in_sight(own, own, a->soup.window)) {
        RoadPen pen = {&a->world, &cursor, junction_part(arms, half), {half / 2, own->after / 2}};
        Hand hand = {i % a->hands, a->hands};
        if (!own->is_bend)
            add_corner(&pen, hand, &arms[own->after], own);
        else if (half < own->after)
            add_bend(&pen, hand, own, &arms[own->after]);
    }
    soup_end(&cursor, i);
}
