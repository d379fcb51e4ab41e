// The contour on a face of a cell depends on that face alone, and always separates diagonal corners. So
// neighbouring cells agree, and the body holds together exactly where its voxels share faces.
#include "engine/coral/model/cube_cases.h"

#include <assert.h>

enum {
    EDGE_CODES = 32
};

static int edge_between(int a, int b) {
    return 4 * (a & b) + ((a ^ b) >> 1);
}

static bool edges_share_face(int a, int b) {
    for (int axis = 0; axis < 3; axis++)
        if (axis != a % 4 && axis != b % 4 && ((a / 4 ^ b / 4) >> axis & 1) == 0)
            return true;
    return false;
}

// Cuts the part of a loop from `first` to `last` into triangles. No cut may lie in a face of the cell,
// because the next cell might make the same cut.
static bool split_loop(CubeCase *out, const uint8_t *loop, int first, int last) {
    if (last - first < 2)
        return true;
    for (int apex = first + 1; apex < last; apex++) {
        if ((apex - first > 1 && edges_share_face(loop[first], loop[apex])) ||
            (last - apex > 1 && edges_share_face(loop[apex], loop[last])))
            continue;
        uint8_t before = out->count++;
        memcpy(&out->edges[3 * before], (uint8_t[]){loop[first], loop[apex], loop[last]}, 3);
        if (split_loop(out, loop, first, apex) && split_loop(out, loop, apex, last))
            return true;
        out->count = before;
    }
    return false;
}

// Going round a face counter-clockwise, the contour joins each edge that enters the body to the one
// that next leaves it.
static void trace_face(int inside, int axis, int side, int8_t next[EDGE_CODES]) {
    int u = 1 << (axis + 2 - side) % 3, v = 1 << (axis + 1 + side) % 3, base = side << axis;
    const int ring[4] = {base, base | u, base | u | v, base | v};
    for (int enter = 0; enter < 4; enter++) {
        if ((inside >> ring[enter] & 1) || !(inside >> ring[(enter + 1) % 4] & 1))
            continue;
        int leave = enter + 1;
        while (inside >> ring[(leave + 1) % 4] & 1)
            leave++;
        next[edge_between(ring[enter], ring[(enter + 1) % 4])] =
            (int8_t)edge_between(ring[leave % 4], ring[(leave + 1) % 4]);
    }
}

static CubeCase make_case(int inside) {
    int8_t next[EDGE_CODES];
    memset(next, -1, sizeof next);
    for (int face = 0; face < 6; face++)
        trace_face(inside, face / 2, face % 2, next);
    CubeCase out = {0};
    for (int start = 0; start < EDGE_CODES; start++) {
        uint8_t loop[12];
        int length = 0;
        for (int edge = start; next[edge] >= 0;) {
            int following = (uint8_t)next[edge];
            next[edge] = -1; // so that no later start finds this loop again
            loop[length++] = (uint8_t)edge;
            edge = following;
        }
        bool is_split = split_loop(&out, loop, 0, length - 1);
        assert(is_split);
        (void)is_split;
    }
    return out;
}

const CubeCase *cube_cases_make(Context *context) {
    CubeCase cases[CUBE_CASES], *copy = CONTEXT_NEW(context, CubeCase, CUBE_CASES);
    for (int inside = 0; inside < CUBE_CASES; inside++)
        cases[inside] = make_case(inside);
    context_upload(context, copy, cases, sizeof cases);
    return copy;
}
