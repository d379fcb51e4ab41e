// A face may be concave, such as the end of an L-shaped beam, where a fan would cover the notch. So such
// faces are cut by clipping ears (Meisters 1975).
#include "api/formats/points/faces.h"

#include "kernels/points/space.h"

enum {
    LEAST_ROOM = 1024,
    MAX_CLIPPED_CORNERS = 2048, // a face with more is a fan, since clipping takes time as their square
    MOST_EAR_TESTS = 4 * MAX_CLIPPED_CORNERS, // after which the rest of a face is a fan too
    SLOW_FACE = 256,                          // corners, from which a cancel is looked for
};

static bool append(Context *context, MeshFaces *faces, uint32_t word) {
    if (faces->triangle_count + (faces->size - faces->face_start) > FACES_MAX_TRIANGLES + 3)
        return context_fail(context, STATUS_TOO_LARGE, "holds more than the limit of %d triangles",
                            FACES_MAX_TRIANGLES);
    if (faces->size == faces->room) {
        faces->room = MAX(2 * faces->room, LEAST_ROOM);
        faces->corners = context_resize(context, faces->corners, faces->size, faces->room, sizeof word);
    }
    if (faces->corners)
        faces->corners[faces->size++] = word;
    return faces->corners != NULL;
}

bool faces_add_corner(Context *context, MeshFaces *faces, double vertex) {
    if (vertex >= 0 && vertex < POINTS_MAX && vertex == (uint32_t)vertex)
        return append(context, faces, (uint32_t)vertex);
    return context_fail(context, STATUS_INVALID, "has a face whose corner is not one of its vertices");
}

bool faces_end_face(Context *context, MeshFaces *faces) {
    size_t corners = faces->size - faces->face_start;
    if (corners < 3) {
        faces->size = faces->face_start;
        return true;
    }
    bool is_added = append(context, faces, POINT_NONE);
    faces->triangle_count += (uint32_t)corners - 2;
    faces->face_start = faces->size;
    return is_added;
}

// A face as it is seen along the axis that it faces most.
typedef struct {
    const Points *vertices;
    uint32_t *corners;
    size_t count;
    int axis, turn;
} FlatFace;

static Point2 corner_at(const FlatFace *face, size_t corner) {
    return point3_shadow(point_at(face->vertices, face->corners[corner % face->count]), face->axis);
}

static int bend_at(const FlatFace *face, size_t corner) {
    return face->turn * turn_sign(corner_at(face, corner + face->count - 1), corner_at(face, corner),
                                  corner_at(face, corner + 1));
}

static FlatFace flatten(const Points *vertices, uint32_t *corners, size_t count) {
    Point3 normal = {0, 0, 0}, first = point_at(vertices, corners[0]);
    for (size_t i = 2; i < count; i++)
        normal = point3_plus(
            normal, point3_normal(first, point_at(vertices, corners[i - 1]), point_at(vertices, corners[i])));
    double most = point3_reach(normal);
    int axis = fabs(normal.x) == most ? 0 : fabs(normal.y) == most ? 1 : 2;
    return (FlatFace){vertices, corners, count, axis, sign_of(point3_on_axis(normal, axis))};
}

static bool is_convex(const FlatFace *face) {
    for (size_t corner = 0; corner < face->count; corner++)
        if (bend_at(face, corner) < 0)
            return false;
    return true;
}

static bool is_same_place(Point2 a, Point2 b) {
    return a.x == b.x && a.y == b.y;
}

static bool is_ear(const FlatFace *face, size_t corner) {
    int bend = bend_at(face, corner);
    Point2 a = corner_at(face, corner + face->count - 1), b = corner_at(face, corner),
           c = corner_at(face, corner + 1);
    for (size_t i = 2; bend > 0 && i + 1 < face->count; i++) {
        Point2 other = corner_at(face, corner + i);
        if (face->turn * turn_sign(c, a, other) >= 0 && face->turn * turn_sign(a, b, other) >= 0 &&
            face->turn * turn_sign(b, c, other) >= 0 && !is_same_place(other, a) &&
            !is_same_place(other, b) && !is_same_place(other, c))
            return false;
    }
    return bend >= 0;
}

static uint32_t *put_triangle(uint32_t *out, uint32_t a, uint32_t b, uint32_t c) {
    *out++ = a;
    *out++ = b;
    *out++ = c;
    return out;
}

// Takes the ears out of the face.
static uint32_t *clip_ears(FlatFace *face, uint32_t *out) {
    uint32_t *corners = face->corners;
    size_t at = 0;
    for (size_t tests = MIN(face->count * face->count, MOST_EAR_TESTS); tests > 0 && face->count > 3;
         tests--) {
        if (!is_ear(face, at)) {
            at = (at + 1) % face->count;
            continue;
        }
        size_t before = (at + face->count - 1) % face->count;
        out = put_triangle(out, corners[before], corners[at], corners[(at + 1) % face->count]);
        memmove(corners + at, corners + at + 1, (--face->count - at) * sizeof *corners);
        at = (at + face->count - 1) % face->count;
    }
    return out;
}

static uint32_t *cut_face(const Points *vertices, uint32_t *corners, size_t count, uint32_t *out) {
    if (count > 3 && count <= MAX_CLIPPED_CORNERS) {
        FlatFace face = flatten(vertices, corners, count);
        out = is_convex(&face) ? out : clip_ears(&face, out);
        count = face.count;
    }
    for (size_t i = 2; i < count; i++)
        out = put_triangle(out, corners[0], corners[i - 1], corners[i]);
    return out;
}

bool faces_finish(Context *context, MeshFaces *faces, const Points *vertices) {
    uint32_t *out = faces->triangles = CONTEXT_NEW_HOST(context, uint32_t, 3 * (size_t)faces->triangle_count);
    for (size_t at = 0, start = 0; out && at < faces->face_start; at++) {
        uint32_t corner = faces->corners[at];
        if (corner != POINT_NONE && corner >= vertices->count)
            return context_fail(context, STATUS_INVALID,
                                "has a face whose corner is not one of its %u vertices", vertices->count);
        if (corner != POINT_NONE)
            continue;
        if (at - start > SLOW_FACE && !context_ok(context))
            return false;
        out = cut_face(vertices, faces->corners + start, at - start, out);
        start = at + 1;
    }
    context_free(context, faces->corners);
    faces->corners = NULL;
    return out != NULL;
}
