// A hull with too many vertices is replaced by a box, which is then cut down by planes that touch the points,
// for as long as the vertices last. So it never loses a point, and a flat side stays flat. The planes'
// directions are those of a finer hull, the guide. Where the hull has only a few vertices too many, it may be
// tighter to leave out the least and enlarge the rest, so that is tried too.
#include "engine/collider/wrap.h"

enum {
    GUIDE_SPARE = 32, // vertices, beyond twice those that are wanted
    BOX_FACES = 8,    // the largest of the guide, that a box is tried on
    TRIED_CUTS = 6,   // at the corners that stand out most
    STEPS_A_VERTEX = 4,
};

// The points that can touch a plane: the guide's vertices, and those outside it.
typedef struct {
    const SmallHull *guide;
    const Outsider *outsiders;
} Rim;

static double reach_along(Rim rim, Point3 direction) {
    double reach = -INFINITY;
    for (uint32_t i = 0; i < rim.guide->vertex_count; i++)
        reach = MAX(reach, point3_dot(direction, rim.guide->vertices[i]));
    for (uint32_t i = 0; i < rim.guide->outsider_count; i++)
        reach = MAX(reach, point3_dot(direction, rim.outsiders[i].at));
    return reach;
}

// Takes the box along these axes if it is smaller than `*least`.
static void try_box(Rim rim, Point3 first, Point3 second, double *least, Polytope *box) {
    const Point3 axes[] = {first, second, point3_cross(first, second)};
    double low[3], high[3], volume = 1;
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = -reach_along(rim, point3_times(axes[axis], -1));
        high[axis] = reach_along(rim, axes[axis]);
        volume *= high[axis] - low[axis];
    }
    if (volume >= *least || volume <= 0)
        return;
    *least = volume;
    polytope_make_box(box, axes, point3(low[0], low[1], low[2]), point3(high[0], high[1], high[2]));
}

static Point3 corner_of(const SmallHull *hull, uint32_t face, int corner) {
    return hull->vertices[hull->faces[face].corners[corner % 3]];
}

static void make_box(Rim rim, Polytope *box) {
    const SmallHull *guide = rim.guide;
    double least = INFINITY, ceiling = INFINITY;
    try_box(rim, point3(1, 0, 0), point3(0, 1, 0), &least, box);
    for (int tried = 0; tried < BOX_FACES; tried++) {
        uint32_t largest = 0;
        double most = 0;
        for (uint32_t face = 0; face < guide->face_count; face++) {
            double area = point3_length(point3_normal(corner_of(guide, face, 0), corner_of(guide, face, 1),
                                                      corner_of(guide, face, 2)));
            if (area > most && area < ceiling) {
                most = area;
                largest = face;
            }
        }
        ceiling = most;
        Point3 normal = guide->faces[largest].plane.normal;
        for (int side = 0; side < 3 && most > 0; side++) {
            Point3 edge = point3_minus(corner_of(guide, largest, side + 1), corner_of(guide, largest, side));
            try_box(rim, normal, point3_unit(point3_cross(normal, edge)), &least, box);
        }
    }
}

// The plane that a point is farthest before, and how far that is.
static double find_deepest(const WrapBench *bench, Point3 point, uint16_t *plane) {
    double deepest = 0;
    for (uint32_t i = 0; i < bench->guide.face_count; i++) {
        double depth = plane_height(bench->planes[i], point);
        *plane = depth > deepest ? (uint16_t)i : *plane;
        deepest = MAX(deepest, depth);
    }
    return deepest;
}

// Returns how many it has listed, the deepest first.
static uint32_t list_outstanding(WrapBench *bench, PolytopeCorner *list[TRIED_CUTS + 1]) {
    uint32_t count = 0;
    for (PolytopeCorner *corner = bench->shape.corners; corner < bench->shape.corners + bench->shape.count;
         corner++) {
        if (isnan(corner->depth))
            corner->depth = find_deepest(bench, corner->at, &corner->plane);
        if (corner->depth <= SMALL_HULL_SLACK)
            continue;
        uint32_t at = count;
        for (; at > 0 && list[at - 1]->depth < corner->depth; at--)
            list[at] = list[at - 1];
        list[at] = corner;
        count = MIN(count + 1, TRIED_CUTS);
    }
    return count;
}

// Makes the cut that saves most. A corner whose cut would need too many vertices is not tried again. Returns
// whether there was any to try.
static bool cut_once(WrapBench *bench, uint32_t most) {
    PolytopeCorner *list[TRIED_CUTS + 1], *best = NULL;
    uint32_t count = list_outstanding(bench, list);
    double least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        polytope_copy(&bench->cut, &bench->shape);
        polytope_clip(&bench->cut, bench->planes[list[i]->plane]);
        double volume =
            bench->cut.count >= 4 && bench->cut.count <= most ? polytope_volume(&bench->cut) : INFINITY;
        if (volume == INFINITY)
            list[i]->depth = 0;
        if (volume < least) {
            least = volume;
            best = list[i];
        }
    }
    if (best)
        polytope_clip(&bench->shape, bench->planes[best->plane]);
    return count > 0;
}

// Enlarges a hull about its middle, if it must, until it holds the rim.
static void enlarge_to_hold(WrapBench *bench, Rim rim, SmallHull *hull) {
    Point3 middle = {0, 0, 0};
    uint32_t count = hull->vertex_count;
    for (uint32_t i = 0; i < count; i++)
        middle = point3_step(middle, hull->vertices[i], 1.0 / count);
    double factor = 1;
    for (const SmallFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        double beyond = reach_along(rim, face->plane.normal) - face->plane.offset;
        if (beyond > 2 * SMALL_HULL_SLACK + face->doubt)
            factor = MAX(factor, 1 - beyond / plane_height(face->plane, middle));
    }
    for (uint32_t i = 0; i < count; i++)
        bench->corners[i] = point3_mix(middle, hull->vertices[i], factor);
    if (factor > 1)
        small_hull_make(hull, bench->corners, count, count, bench->spare);
}

static void carve(WrapBench *bench, Rim rim, uint32_t most, SmallHull *hull) {
    for (uint32_t face = 0; face < bench->guide.face_count; face++) {
        Point3 normal = bench->guide.faces[face].plane.normal;
        bench->planes[face] = (Plane){normal, reach_along(rim, normal)};
    }
    make_box(rim, &bench->shape);
    for (uint32_t step = 0; step < STEPS_A_VERTEX * most && cut_once(bench, most); step++)
        continue;
    for (uint32_t i = 0; i < bench->shape.count; i++)
        bench->corners[i] = bench->shape.corners[i].at;
    small_hull_make(hull, bench->corners, bench->shape.count, most, bench->spare);
    enlarge_to_hold(bench, rim, hull);
}

double wrap_points(WrapBench *bench, const Point3 *points, size_t count, uint32_t most, Outsider *outsiders,
                   SmallHull *hull) {
    small_hull_make(&bench->guide, points, count, MIN(2 * most + GUIDE_SPARE, SMALL_HULL_MAX_VERTICES),
                    outsiders);
    if (bench->guide.vertex_count <= most && bench->guide.outsider_count == 0) {
        *hull = bench->guide;
        return 0;
    }
    Rim rim = {&bench->guide, outsiders};
    carve(bench, rim, most, hull);
    small_hull_make(&bench->trial, bench->guide.vertices, bench->guide.vertex_count, most, bench->spare);
    enlarge_to_hold(bench, rim, &bench->trial);
    if (small_hull_volume(&bench->trial) < small_hull_volume(hull))
        *hull = bench->trial;
    double reach = 0;
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        double depth = find_deepest(bench, hull->vertices[i], &(uint16_t){0});
        reach = MAX(reach, depth);
    }
    return reach;
}
