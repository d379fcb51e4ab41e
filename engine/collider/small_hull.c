// QuickHull without links between faces: with so few, it is quicker to look at them all.
#include "engine/collider/small_hull.h"

// Of points that are equally far in some direction, the one farthest from the middle is a corner and not
// within an edge or a face. Distances from the middle count so much as to break those ties alone.
#define CORNER_BIAS 1e-7
#define PLANE_ERROR 4e-15 // of a height, as a share of the sizes that go into it
#define SET_REACH 8.0     // a bound on the sum of the sizes of a point's coordinates

enum {
    MAX_FACES = 2 * SMALL_HULL_MAX_VERTICES,
};

static double square_between(Point3 a, Point3 b) {
    return point3_dot(point3_minus(a, b), point3_minus(a, b));
}

// The offset of a point from a corner, without its parts along the first `known` axes.
static Point3 offset_beyond(const PointSpread *spread, int known, Point3 point) {
    Point3 offset = point3_minus(point, spread->corners[0]);
    for (int axis = 0; axis < known; axis++)
        offset = point3_step(offset, spread->axes[axis], -point3_dot(offset, spread->axes[axis]));
    return offset;
}

static Point3 farthest_beyond(const PointSpread *spread, int known, const Point3 *points, size_t count) {
    size_t best = 0;
    double most = -1;
    for (size_t i = 0; i < count; i++) {
        Point3 offset = offset_beyond(spread, known, points[i]);
        double square = point3_dot(offset, offset);
        square *= 1 + CORNER_BIAS * square_between(points[i], spread->corners[0]);
        best = square > most ? i : best;
        most = MAX(most, square);
    }
    return points[best];
}

PointSpread points_spread(const Point3 *points, size_t count) {
    PointSpread spread = {{points[0]}};
    spread.corners[0] = farthest_beyond(&spread, 0, points, count);
    for (int axis = 0; axis < 3; axis++) {
        spread.corners[axis + 1] = farthest_beyond(&spread, axis, points, count);
        Point3 offset = offset_beyond(&spread, axis, spread.corners[axis + 1]);
        spread.sizes[axis] = point3_length(offset);
        spread.axes[axis] = point3_unit(offset);
        if (axis == 1 && spread.sizes[axis] < SMALL_HULL_SLACK)
            spread.axes[axis] = point3_across(spread.axes[0]);
    }
    spread.axes[2] = point3_unit(point3_cross(spread.axes[0], spread.axes[1]));
    return spread;
}

static Facet facet_of(const SmallHull *hull, const SmallFace *face) {
    return (Facet){hull->vertices[face->corners[0]], hull->vertices[face->corners[1]],
                   hull->vertices[face->corners[2]]};
}

static void set_face(SmallHull *hull, uint32_t number, uint32_t a, uint32_t b, uint32_t c) {
    Point3 at = hull->vertices[a], u = point3_minus(hull->vertices[b], at),
           v = point3_minus(hull->vertices[c], at);
    Point3 normal = point3_cross(u, v);
    double length = sqrt(point3_dot(normal, normal)), scale = length > 0 ? 1 / length : 0;
    normal = point3_times(normal, scale);
    double doubt =
        length > 0 ? PLANE_ERROR * SET_REACH * (1 + point3_reach(u) * point3_reach(v) * scale) : INFINITY;
    hull->faces[number] =
        (SmallFace){{normal, point3_dot(normal, at)}, doubt, {(uint16_t)a, (uint16_t)b, (uint16_t)c}, true};
}

static bool sees(const SmallHull *hull, const SmallFace *face, Point3 point) {
    double height = plane_height(face->plane, point);
    if (fabs(height) > face->doubt)
        return height > 0;
    Facet facet = facet_of(hull, face);
    return height_above(facet.a, facet.b, facet.c, point) > 0;
}

typedef struct {
    uint16_t numbers[MAX_FACES];
    uint32_t count;
} FaceList;

static Outsider place_point(const SmallHull *hull, const FaceList *faces, Point3 point) {
    Outsider outsider = {point};
    for (uint32_t i = 0; i < faces->count; i++) {
        double height = plane_height(hull->faces[faces->numbers[i]].plane, point);
        outsider.face = height > outsider.height ? faces->numbers[i] : outsider.face;
        outsider.height = MAX(outsider.height, height);
    }
    return outsider;
}

static void begin_hull(SmallHull *hull, const Point3 *points, size_t count, Outsider *outsiders) {
    PointSpread spread = points_spread(points, count);
    memcpy(hull->vertices, spread.corners, sizeof spread.corners);
    uint32_t one =
        height_above(spread.corners[0], spread.corners[1], spread.corners[2], spread.corners[3]) > 0 ? 1 : 2;
    uint32_t other = 3 - one;
    set_face(hull, 0, 0, other, one);
    set_face(hull, 1, one, other, 3);
    set_face(hull, 2, other, 0, 3);
    set_face(hull, 3, 3, 0, one);
    hull->vertex_count = hull->face_count = 4;
    hull->outsider_count = 0;
    static const FaceList first = {{0, 1, 2, 3}, 4};
    for (size_t i = 0; i < count; i++) {
        outsiders[hull->outsider_count] = place_point(hull, &first, points[i]);
        hull->outsider_count += outsiders[hull->outsider_count].height > SMALL_HULL_SLACK;
    }
}

// Takes the face of the highest outsider, and returns the outsider that is farthest from its plane once ties
// are broken in favour of corners.
static uint32_t pick_apex(const SmallHull *hull, const Outsider *outsiders) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < hull->outsider_count; i++)
        best = outsiders[i].height > outsiders[best].height ? i : best;
    Plane plane = hull->faces[outsiders[best].face].plane;
    Point3 middle = point3_mix(hull->vertices[0], hull->vertices[1], 0.5);
    double most = 0;
    for (uint32_t i = 0; i < hull->outsider_count; i++) {
        double height = plane_height(plane, outsiders[i].at) *
                        (1 + CORNER_BIAS * square_between(outsiders[i].at, middle));
        best = height > most ? i : best;
        most = MAX(most, height);
    }
    return best;
}

static bool has_edge(const SmallHull *hull, const FaceList *faces, uint32_t from, uint32_t to) {
    for (uint32_t i = 0; i < faces->count; i++) {
        const uint16_t *corners = hull->faces[faces->numbers[i]].corners;
        if ((corners[0] == from && corners[1] == to) || (corners[1] == from && corners[2] == to) ||
            (corners[2] == from && corners[0] == to))
            return true;
    }
    return false;
}

// Replaces the faces that are seen with a cone to the latest vertex. Its faces take the places of dead ones.
static void build_cone(SmallHull *hull, const FaceList *seen, FaceList *cone) {
    uint16_t horizon[SMALL_HULL_MAX_VERTICES][2];
    cone->count = 0;
    for (uint32_t edge = 0; edge < 3 * seen->count && cone->count < SMALL_HULL_MAX_VERTICES; edge++) {
        SmallFace *face = &hull->faces[seen->numbers[edge / 3]];
        face->is_live = false;
        horizon[cone->count][0] = face->corners[edge % 3];
        horizon[cone->count][1] = face->corners[(edge + 1) % 3];
        cone->count += !has_edge(hull, seen, horizon[cone->count][1], horizon[cone->count][0]);
    }
    for (uint32_t i = 0, number = 0; i < cone->count; i++) {
        while (number < hull->face_count && hull->faces[number].is_live)
            number++;
        hull->face_count = MAX(hull->face_count, number + 1);
        cone->numbers[i] = (uint16_t)number;
        set_face(hull, number, horizon[i][0], horizon[i][1], hull->vertex_count - 1);
    }
}

static void add_vertex(SmallHull *hull, Outsider *outsiders) {
    uint32_t apex = pick_apex(hull, outsiders), kept = 0;
    FaceList seen, cone;
    bool is_seen[MAX_FACES];
    seen.count = 0;
    for (uint32_t face = 0; face < hull->face_count; face++) {
        is_seen[face] = hull->faces[face].is_live && sees(hull, &hull->faces[face], outsiders[apex].at);
        seen.numbers[seen.count] = (uint16_t)face;
        seen.count += is_seen[face];
    }
    hull->vertices[hull->vertex_count] = outsiders[apex].at;
    hull->vertex_count += seen.count > 0;
    build_cone(hull, &seen, &cone);
    for (uint32_t i = 0; i < hull->outsider_count; i++) {
        outsiders[kept] =
            is_seen[outsiders[i].face] ? place_point(hull, &cone, outsiders[i].at) : outsiders[i];
        kept += i != apex && outsiders[kept].height > SMALL_HULL_SLACK;
    }
    hull->outsider_count = kept;
}

// Drops the dead faces, and any vertex that later ones have buried.
static void tidy_hull(SmallHull *hull) {
    uint16_t numbers[SMALL_HULL_MAX_VERTICES] = {0};
    uint32_t faces = 0, vertices = 0;
    for (uint32_t face = 0; face < hull->face_count; face++)
        if (hull->faces[face].is_live)
            hull->faces[faces++] = hull->faces[face];
    for (uint32_t corner = 0; corner < 3 * faces; corner++)
        numbers[hull->faces[corner / 3].corners[corner % 3]] = 1;
    for (uint32_t vertex = 0; vertex < hull->vertex_count; vertex++) {
        bool is_used = numbers[vertex];
        numbers[vertex] = (uint16_t)vertices;
        hull->vertices[vertices] = hull->vertices[vertex];
        vertices += is_used;
    }
    for (uint32_t corner = 0; corner < 3 * faces; corner++)
        hull->faces[corner / 3].corners[corner % 3] = numbers[hull->faces[corner / 3].corners[corner % 3]];
    hull->vertex_count = vertices;
    hull->face_count = faces;
}

void small_hull_make(SmallHull *hull, const Point3 *points, size_t count, uint32_t most,
                     Outsider *outsiders) {
    begin_hull(hull, points, count, outsiders);
    while (hull->outsider_count > 0 && hull->vertex_count < most)
        add_vertex(hull, outsiders);
    tidy_hull(hull);
}

double small_hull_volume(const SmallHull *hull) {
    double sum = 0;
    for (uint32_t face = 0; face < hull->face_count; face++) {
        Facet facet = facet_of(hull, &hull->faces[face]);
        sum += point3_dot(point3_normal(facet.a, facet.b, facet.c), point3_minus(facet.a, hull->vertices[0]));
    }
    return sum / 6;
}

// The samples of a face follow Roberts's sequence, which is even at any length.
HullExcess small_hull_excess(const SmallHull *hull, const DistanceField *field, double spacing) {
    const double steps[] = {0.7548776662466927, 0.5698402909980532},
                 sample_area = spacing * field->cell * spacing * field->cell;
    HullExcess excess = {0, 0};
    for (uint32_t face = 0; face < hull->face_count; face++) {
        Facet facet = facet_of(hull, &hull->faces[face]);
        double area = point3_length(point3_normal(facet.a, facet.b, facet.c)) / 2, u = 1.0 / 3, v = 1.0 / 3;
        double samples = floor(MIN(area / sample_area, field->size[0] * field->size[1] * field->size[2])) + 1;
        for (int i = 0; i < samples; i++) {
            double distance = field_at(field, facet_point(facet, u, v));
            excess.volume += MAX(distance, 0) * field->cell * area / samples;
            excess.deepest = MAX(excess.deepest, distance);
            u += steps[0] - (u + steps[0] >= 1);
            v += steps[1] - (v + steps[1] >= 1);
        }
    }
    return excess;
}
