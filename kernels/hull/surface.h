// A convex surface of triangles, and the steps that add a point to it (Barber, Dobkin and Huhdanpaa 1996).
//
// A point sees a face if it lies on the face's outer side. Every point outside the surface waits on one face
// that it sees. The farthest point of a face claims all the faces that it sees, and replaces them with a cone
// from their rim, the horizon.
//
// Many points can do so at once, if their claims neither overlap nor touch. Which of them wins a contested
// face changes the triangles on the way. It does not change the solid at the end, and the result is read from
// that alone.
#pragma once

#include "kernels/math/shuffle.h"
#include "kernels/points/points.h"

#define SURFACE_MAX_FACES (1U << 30)

enum {
    ROOT_ENTRY = 3,  // stands for the side in the claim on a root, which came through none
    SMALL_CONE = 12, // faces; one with more is searched by halving
};

// An edge is 4 * face + side, and runs from corner `side` to the next.
typedef struct {
    uint32_t corners[3]; // counter-clockwise from outside
    uint32_t twins[3];   // the same edges, as the neighbours have them
    uint64_t claim; // the greatest ticket that has claimed it, plus the side through which that claim came
    union {
        uint64_t farthest;  // the greatest key of a waiting point; 0 for none
        uint32_t cone_size; // once it is replaced, if that was in a patch
    };
    uint32_t cone;    // once it is replaced, the first face that took its place; else 0
    uint32_t waiting; // the head of a list of its points; used only in patches
} Face;

typedef struct {
    const Point3 *points;
    // For each point that has been a vertex, the lowest index among the points at the same place.
    uint32_t *lowest;
    Face *faces;
    // Several surfaces may grow side by side. This has the number of each point's, or POINT_NONE for a point
    // that has none. It is NULL if there is only one.
    const uint32_t *solids;
    bool at_random; // whether a face's next point is picked at random, and not as the farthest
} HullSurface;

KERNEL_FN uint32_t edge_next(uint32_t edge) {
    return edge % 4 == 2 ? edge - 2 : edge + 1;
}

KERNEL_FN uint32_t edge_twin(const Face *faces, uint32_t edge) {
    return faces[edge / 4].twins[edge % 4];
}

KERNEL_FN uint32_t edge_start(const Face *faces, uint32_t edge) {
    return faces[edge / 4].corners[edge % 4];
}

KERNEL_FN double face_height(const HullSurface *surface, uint32_t face, Point3 point) {
    const uint32_t *corners = surface->faces[face].corners;
    const Point3 *points = surface->points;
    return height_above(points[corners[0]], points[corners[1]], points[corners[2]], point);
}

// Orders points by height, and is never 0. Ties are broken by a shuffle of the index, because taking points
// in sorted order would take quadratic time.
KERNEL_FN uint64_t point_key(uint32_t point, double height) {
    return (math_to_bits(height) >> 32 | 1) << 32 | shuffle(point);
}

KERNEL_FN uint32_t key_point(uint64_t key) {
    return unshuffle((uint32_t)key);
}

// A ticket is the priority of a claim. A later round's tickets beat all earlier ones, so old claims need no
// clearing. Its lowest two bits are left free for a side.
KERNEL_FN uint64_t ticket_of(uint32_t round, uint32_t face) {
    return (uint64_t)round << 34 | (uint64_t)shuffle(face ^ shuffle(round)) << 2;
}

KERNEL_FN uint64_t claim_ticket(uint64_t claim) {
    return claim & ~3ULL;
}

// Each claim records the side through which it came, so the claimed faces form a tree. A walk round that tree
// needs no stack. It passes every edge of the claimed faces once, and the edges of the horizon in order. This
// is one step of that walk.
KERNEL_FN uint32_t tour_next(const Face *faces, uint32_t edge, uint64_t ticket) {
    uint32_t twin = edge_twin(faces, edge);
    bool in_tree = faces[twin / 4].claim == ticket + twin % 4 || faces[edge / 4].claim == ticket + edge % 4;
    return edge_next(in_tree ? twin : edge);
}

KERNEL_FN bool lay_claim(Face *face, uint64_t claim, bool is_alone) {
    if (is_alone)
        face->claim = claim;
    return is_alone || atomic_max_u64(&face->claim, claim) < claim;
}

// Claims the faces that the root's farthest point sees. Gives up on meeting a better ticket.
KERNEL_FN bool surface_claim(const HullSurface *surface, uint32_t root, uint64_t ticket, bool is_alone) {
    Face *faces = surface->faces;
    Point3 apex = surface->points[key_point(faces[root].farthest)];
    if (!lay_claim(&faces[root], ticket + ROOT_ENTRY, is_alone))
        return false;
    uint32_t edge = 4 * root;
    do {
        uint32_t twin = edge_twin(faces, edge);
        uint64_t here = shared_u64(&faces[edge / 4].claim);
        uint64_t there = claim_ticket(shared_u64(&faces[twin / 4].claim));
        if (claim_ticket(here) != ticket || there > ticket)
            return false;
        bool enters = there < ticket && face_height(surface, twin / 4, apex) > 0;
        if (enters && !lay_claim(&faces[twin / 4], ticket + twin % 4, is_alone))
            return false;
        edge = edge_next(enters || here == ticket + edge % 4 ? twin : edge);
    } while (edge != 4 * root);
    return true;
}

// Once all claims are laid: the length of the horizon, or 0 if a better ticket is on or beside the claim.
KERNEL_FN uint32_t surface_horizon(const Face *faces, uint32_t root, uint64_t ticket) {
    if (claim_ticket(faces[root].claim) != ticket)
        return 0;
    uint32_t edge = 4 * root, length = 0;
    do {
        uint64_t there = claim_ticket(faces[edge_twin(faces, edge) / 4].claim);
        if (there > ticket)
            return 0;
        length += there < ticket;
        edge = tour_next(faces, edge, ticket);
    } while (edge != 4 * root);
    return length;
}

// Makes the `size` faces from `first` on. Each has its horizon edge as side 0 and the apex as corner 2.
KERNEL_FN void surface_build_cone(const HullSurface *surface, uint32_t root, uint64_t ticket, uint32_t first,
                                  uint32_t size) {
    Face *faces = surface->faces;
    uint32_t apex = key_point(faces[root].farthest), edge = 4 * root, made = first, last = first + size - 1;
    surface->lowest[apex] = apex;
    do {
        uint32_t twin = edge_twin(faces, edge);
        faces[edge / 4].cone = first;
        if (claim_ticket(faces[twin / 4].claim) != ticket) {
            uint32_t after = made == last ? first : made + 1, before = made == first ? last : made - 1;
            Face face = {{edge_start(faces, edge), edge_start(faces, edge_next(edge)), apex},
                         {twin, 4 * after + 2, 4 * before + 1},
                         0,
                         {0},
                         0,
                         POINT_NONE};
            faces[made] = face;
            faces[twin / 4].twins[twin % 4] = 4 * made++;
        }
        edge = tour_next(faces, edge, ticket);
    } while (edge != 4 * root);
}

// A face that a point sees if `height` is positive.
typedef struct {
    uint32_t face;
    double height;
} Sighting;

KERNEL_FN Sighting sight_face(const HullSurface *surface, uint32_t face, Point3 point) {
    Sighting sighting = {face, face_height(surface, face, point)};
    return sighting;
}

KERNEL_FN Sighting sight_any(const HullSurface *surface, uint32_t first, uint32_t size, Point3 point) {
    Sighting sighting = {first, 0};
    for (uint32_t face = first; face < first + size && sighting.height <= 0; face++)
        sighting = sight_face(surface, face, point);
    return sighting;
}

// Finds by binary search the face of a cone that a point sees. Seen from its apex the cone is a convex
// polygon, and the diagonals from the corner `start` lead to the only face that the point can see. Returns
// false if the search cannot tell, because the point lies in the plane of a face beside that corner.
KERNEL_FN bool sight_by_halving(const HullSurface *surface, uint32_t first, uint32_t size, uint32_t start,
                                Point3 point, Sighting *sighting) {
    Sighting after = sight_face(surface, first + start, point);
    Sighting before = sight_face(surface, first + (start + size - 1) % size, point);
    *sighting = after.height > 0 ? after : before;
    if (after.height >= 0 || before.height >= 0)
        return sighting->height > 0;
    const Face *cone = surface->faces + first;
    Point3 corner = surface->points[cone[start].corners[0]], apex = surface->points[cone->corners[2]];
    uint32_t low = 1, high = size - 1;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (height_above(corner, surface->points[cone[(start + middle) % size].corners[0]], apex, point) > 0)
            high = middle;
        else
            low = middle;
    }
    *sighting = sight_face(surface, first + (start + low) % size, point);
    return true;
}

// The number of faces in a cone. It is right only until a later cone replaces any face beside the first.
KERNEL_FN uint32_t new_cone_size(const Face *faces, uint32_t first) {
    return faces[first].twins[2] / 4 - first + 1;
}

// Finds a new face for a point whose own was replaced by a cone. A point that sees none is inside the hull.
// Equal points always wait on the same faces, so this is where the apex meets all of its duplicates.
KERNEL_FN Sighting surface_relocate(const HullSurface *surface, uint32_t first, uint32_t size,
                                    uint32_t index) {
    uint32_t apex = surface->faces[first].corners[2];
    Point3 point = surface->points[index];
    Sighting sighting = {first, 0};
    if (point3_equal(point, surface->points[apex])) {
        lower_u32(&surface->lowest[apex], index);
        return sighting;
    }
    for (uint32_t quarter = 0; size > SMALL_CONE && quarter < 4; quarter++)
        if (sight_by_halving(surface, first, size, size / 4 * quarter, point, &sighting))
            return sighting;
    return sight_any(surface, first, size, point);
}

// The same at the start, when the surface is a tetrahedron.
KERNEL_FN Sighting surface_locate(const HullSurface *surface, uint32_t index) {
    Point3 point = surface->points[index];
    uint32_t solid = surface->solids ? surface->solids[index] : 0, size = solid == POINT_NONE ? 0 : 4;
    Sighting sighting = sight_any(surface, 4 * solid, size, point);
    for (uint32_t face = 4 * solid; face < 4 * solid + size && sighting.height <= 0; face++) {
        uint32_t corner = surface->faces[face].corners[0];
        if (point3_equal(point, surface->points[corner]))
            lower_u32(&surface->lowest[corner], index);
    }
    return sighting;
}

KERNEL_FN uint64_t sighting_key(const HullSurface *surface, Sighting sighting, uint32_t index) {
    return point_key(index, surface->at_random ? 0 : sighting.height);
}
