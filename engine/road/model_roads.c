// Road surfaces. Two roads that are neighbours round a node share a corner, where their kerbs meet.
// An edge is the strip between its four corners, and a junction the polygon of all its corners, so the
// surfaces meet without gaps or overlaps.
#include "engine/road/model.h"

#define MAX_DEGREE 16
#define MAX_PIECES 512
#define BRIDGE_PIECES 12
#define DECK_DEPTH 1.6

typedef struct {
    double x, y;
} Place;

static uint32_t half_before(const City *city, uint32_t half) {
    uint32_t before = half;
    while (half_beside(city->next, before) != half)
        before = half_beside(city->next, before);
    return before;
}

static Place place_near(const City *city, uint32_t half, Vec offset) {
    return (Place){city_tail(city, half)[0] + offset.x, city_tail(city, half)[1] + offset.y};
}

// The corner to the right of `one` and to the left of `other`, which is next to it clockwise.
static Place corner_between(const City *city, uint32_t one, uint32_t other) {
    Vec first = city_direction(city, one), second = city_direction(city, other);
    float first_width = (float)city_half_width(city, one / 2),
          second_width = (float)city_half_width(city, other / 2);
    float cosine = vec_dot(first, second), sine = vec_cross(second, first),
          widest = MAX(first_width, second_width);
    if (fabsf(sine) < 0.5F && cosine < 0)
        return place_near(city, one,
                          vec_scale(vec_unit(vec_sub(vec_left(second), vec_left(first)), first), widest));
    Vec corner = vec_step(vec_scale(first, (second_width + first_width * cosine) / sine), vec_left(first),
                          -first_width);
    // It may not reach past the middle of a short edge, nor stand far out from a sharp bend.
    float excess = (float)MAX(vec_dot(corner, first) / (0.48 * city_edge_length(city, one / 2)),
                              vec_dot(corner, second) / (0.48 * city_edge_length(city, other / 2)));
    excess = MAX(excess, sine < 0 ? vec_length(corner) / (1.5F * widest) : 0);
    return place_near(city, one, vec_scale(corner, 1 / MAX(excess, 1)));
}

static void corners_at_tail(const City *city, uint32_t half, Place *left, Place *right) {
    uint32_t beside = half_beside(city->next, half);
    Vec across = vec_scale(vec_left(city_direction(city, half)), (float)city_half_width(city, half / 2));
    *left =
        beside == half ? place_near(city, half, across) : corner_between(city, half_before(city, half), half);
    *right =
        beside == half ? place_near(city, half, vec_scale(across, -1)) : corner_between(city, half, beside);
}

// Enough to clear the folds of the ground between two vertices of a road.
static double lift_of(const Modeller *modeller) {
    return modeller->heights ? 0.2 + 0.012 * modeller->step_x : 0.15;
}

static double surface_height(const Modeller *modeller, Place place) {
    return model_ground_height(modeller, place.x, place.y) + lift_of(modeller);
}

static uint32_t add_on_ground(const Modeller *modeller, Place place) {
    return model_vertex(modeller, place.x, place.y, surface_height(modeller, place), 0);
}

static Place place_mix(Place from, Place to, double share) {
    return (Place){math_mix(from.x, to.x, share), math_mix(from.y, to.y, share)};
}

// An edge's two kerbs, each from its tail to its head.
typedef struct {
    Place left[2], right[2];
} Strip;

static Strip strip_of(const City *city, uint32_t edge) {
    Strip strip;
    corners_at_tail(city, 2 * edge, &strip.left[0], &strip.right[0]);
    corners_at_tail(city, 2 * edge + 1, &strip.right[1], &strip.left[1]);
    return strip;
}

static void add_road(const Modeller *modeller, uint32_t edge) {
    Strip strip = strip_of(modeller->city, edge);
    double wanted = modeller->heights ? city_edge_length(modeller->city, edge) / MAX(modeller->step_x, 6) : 0;
    int pieces = 1 + (int)MIN(wanted, MAX_PIECES);
    builder_reserve(modeller->builder, 2 * (size_t)pieces + 2);
    for (int piece = 0; piece <= pieces; piece++) {
        uint32_t left =
            add_on_ground(modeller, place_mix(strip.left[0], strip.left[1], (double)piece / pieces));
        uint32_t right =
            add_on_ground(modeller, place_mix(strip.right[0], strip.right[1], (double)piece / pieces));
        if (piece > 0)
            builder_quad(modeller->builder, left - 2, right - 2, right, left);
    }
}

// The least half-edge that leaves a node adds its junction, to the highways if one of them is there.
static void add_junction(const Modeller *modeller, uint32_t first, bool highways) {
    const City *city = modeller->city;
    uint32_t halves[MAX_DEGREE + 1], degree = 0, flags = 0;
    for (uint32_t half = first; degree == 0 || half != first; half = half_beside(city->next, half)) {
        if (half < first || degree == MAX_DEGREE)
            return;
        halves[degree++] = half;
        flags |= city->flags[half / 2];
    }
    if (degree < 3 || ((flags & EDGE_HIGHWAY) != 0) != highways)
        return;
    halves[degree] = first;
    builder_reserve(modeller->builder, degree + 1);
    uint32_t base = modeller->builder->chunk.vertex_count;
    Place centre = {0, 0};
    for (uint32_t i = 0; i < degree; i++) {
        Place corner = corner_between(city, halves[i], halves[i + 1]);
        add_on_ground(modeller, corner);
        centre = place_mix(centre, corner, 1.0 / (i + 1));
    }
    if (degree == 3) {
        builder_triangle(modeller->builder, base + 2, base + 1, base);
        return;
    }
    add_on_ground(modeller, centre);
    for (uint32_t i = 0; i < degree; i++)
        builder_triangle(modeller->builder, base + degree, base + (i + 1) % degree, base + i);
}

// The deck's cross-section: top left, top right, bottom right, bottom left. Returns the first vertex.
static uint32_t add_section(const Modeller *modeller, const Strip *strip, double share, double rise,
                            bool to_ground) {
    uint32_t first = modeller->builder->chunk.vertex_count;
    for (int corner = 0; corner < 4; corner++) {
        const Place *kerb = corner == 0 || corner == 3 ? strip->left : strip->right;
        Place place = place_mix(kerb[0], kerb[1], share);
        double top = math_mix(surface_height(modeller, kerb[0]), surface_height(modeller, kerb[1]), share);
        top = MAX(top, surface_height(modeller, place)) + rise * 4 * share * (1 - share);
        double height = corner < 2 ? top : top - DECK_DEPTH;
        if (to_ground)
            height = corner < 2 ? top - DECK_DEPTH / 2
                                : model_ground_height(modeller, place.x, place.y) - DECK_DEPTH;
        model_vertex(modeller, place.x, place.y, height, 0);
    }
    return first;
}

static void join_sections(MeshBuilder *builder, uint32_t near, uint32_t far) {
    for (uint32_t side = 0; side < 4; side++)
        builder_quad(builder, near + side, near + (side + 1) % 4, far + (side + 1) % 4, far + side);
}

static void add_bridge(const Modeller *modeller, uint32_t edge) {
    MeshBuilder *builder = modeller->builder;
    Strip strip = strip_of(modeller->city, edge);
    double length = city_edge_length(modeller->city, edge), rise = MIN(length / 22, 12);
    builder_reserve(builder, 12 * (size_t)(BRIDGE_PIECES + 1));
    for (int piece = 0; piece <= BRIDGE_PIECES; piece++) {
        uint32_t section = add_section(modeller, &strip, (double)piece / BRIDGE_PIECES, rise, false);
        if (piece > 0)
            join_sections(builder, section - 4, section);
    }
    for (int piece = 3; piece < BRIDGE_PIECES && length > 50; piece += 3) {
        uint32_t near =
            add_section(modeller, &strip, (double)piece / BRIDGE_PIECES - 1.5 / length, rise, true);
        uint32_t far =
            add_section(modeller, &strip, (double)piece / BRIDGE_PIECES + 1.5 / length, rise, true);
        join_sections(builder, near, far);
        builder_quad(builder, near + 3, near + 2, near + 1, near);
        builder_quad(builder, far, far + 1, far + 2, far + 3);
    }
}

static void add_part(const Modeller *modeller, const char *name, Color color, uint8_t kind) {
    const City *city = modeller->city;
    builder_part(modeller->builder, name, color, false);
    for (uint32_t edge = 0; edge < city->edge_count && modeller->context->status == STATUS_OK; edge++) {
        bool shows[] = {model_shows(modeller, city_tail(city, 2 * edge)),
                        model_shows(modeller, city_tail(city, 2 * edge + 1))};
        if (shows[0] && shows[1] && (city->flags[edge] & (EDGE_HIGHWAY | EDGE_BRIDGE)) == kind)
            (kind & EDGE_BRIDGE ? add_bridge : add_road)(modeller, edge);
        for (uint32_t end = 0; end < 2 && !(kind & EDGE_BRIDGE); end++)
            if (shows[end])
                add_junction(modeller, 2 * edge + end, kind == EDGE_HIGHWAY);
    }
}

void model_add_roads(const Modeller *modeller) {
    add_part(modeller, "streets", 0x85858aff, 0);
    add_part(modeller, "highways", 0x55565cff, EDGE_HIGHWAY);
    add_part(modeller, "bridges", 0x77787eff, EDGE_HIGHWAY | EDGE_BRIDGE);
}
