// Each face of the box is clipped by the four sides of the view (Sutherland and Hodgman 1974).
#include "engine/render/frustum.h"

#define VIEW_SIDES 4
#define MAX_FACE_CORNERS 10 // a side adds one at most, but rounding may add a few more

typedef struct {
    Vec3 corners[MAX_FACE_CORNERS];
    int count;
} ClippedFace;

// Positive on the inner side of one side of the view.
static float inwardness(const Camera *camera, int side, Vec3 point) {
    Vec3 seen = camera_see(camera, point);
    float half = 0.5F * (float)(side < 2 ? camera->width : camera->height),
          along = side < 2 ? seen.x : seen.y;
    return half * (camera->has_perspective ? seen.z : 1) - (side % 2 ? along : -along);
}

static void add_corner(ClippedFace *face, Vec3 corner) {
    if (face->count < MAX_FACE_CORNERS)
        face->corners[face->count++] = corner;
}

static ClippedFace clip_face(const Camera *camera, int side, const ClippedFace *face) {
    ClippedFace kept = {0};
    for (int i = 0; i < face->count; i++) {
        Vec3 from = face->corners[i], to = face->corners[(i + 1) % face->count];
        float from_inward = inwardness(camera, side, from), to_inward = inwardness(camera, side, to);
        if (from_inward >= 0)
            add_corner(&kept, from);
        if ((from_inward >= 0) != (to_inward >= 0))
            add_corner(&kept, vec3_step(from, vec3_sub(to, from), from_inward / (from_inward - to_inward)));
    }
    return kept;
}

static bool holds(Box3 box, Vec3 point) {
    return point.x >= box.low.x && point.y >= box.low.y && point.z >= box.low.z && point.x <= box.high.x &&
           point.y <= box.high.y && point.z <= box.high.z;
}

SeenCorners frustum_clip_box(const Camera *camera, Box3 box) {
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    SeenCorners seen = {0};
    if (camera->has_perspective && holds(box, camera->origin))
        seen.points[seen.count++] = camera->origin;
    for (size_t index = 0; index < COUNT_OF(faces); index++) {
        ClippedFace face = {0};
        for (int corner = 0; corner < 4; corner++)
            add_corner(&face, box3_corner(box, faces[index][corner]));
        for (int side = 0; side < VIEW_SIDES; side++)
            face = clip_face(camera, side, &face);
        for (int corner = 0; corner < face.count; corner++)
            seen.points[seen.count++] = face.corners[corner];
    }
    return seen;
}
