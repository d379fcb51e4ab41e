// The bunny is Debian's glmark2-data's, or the OBJ file that $BUNNY names.
#include "engine/collider/collider.h"
#include "api/types/points/request.h"
#include "kernels/points/space.h"
#include "tests/bench/bench.h"

#include <stdlib.h>

#define COLLIDER(params) "{\"type\": \"collider\", \"params\": {\"mesh\": {\"path\": \"input\"}" params "}}"
#define LEAST_FILL 0.9

enum {
    RAYS_A_SIDE = 300,
    KNOT_RINGS = 2000,
    KNOT_SIDES = 250,
};

static const Peer coacd = {"CoACD", "bin=$(NO_INSTALL=1 deploy/install-conda.sh coacd) || exit 127\n"
                                    "OMP_NUM_THREADS=1 $bin/python tests/bench/peers/run_coacd.py"};

static const char *find_bunny(void) {
    const char *path = getenv("BUNNY");
    return path ? path : "/usr/share/glmark2/models/bunny.obj";
}

// Sweeps `sides` points round each of `rings`, and closes both ways.
static void write_tube(Sink *sink, int rings, int sides, Point3 (*place)(double along, double round)) {
    for (int ring = 0; ring < rings; ring++) {
        for (int side = 0; side < sides; side++) {
            Point3 at = place(MATH_TAU * ring / rings, MATH_TAU * side / sides);
            sink_printf(sink, "v %.7f %.7f %.7f\n", at.x, at.y, at.z);
        }
    }
    for (int ring = 0; ring < rings; ring++) {
        for (int side = 0; side < sides; side++) {
            int here = ring * sides + 1, there = (ring + 1) % rings * sides + 1, next = (side + 1) % sides;
            sink_printf(sink, "f %d %d %d %d\n", here + side, here + next, there + next, there + side);
        }
    }
}

static Point3 on_torus(double along, double round) {
    double radius = 1 + 0.3 * math_cos(round);
    return point3(radius * math_cos(along), 0.3 * math_sin(round), radius * math_sin(along));
}

static Point3 on_knot(double along, double round) {
    double radius = 2 + math_cos(3 * along) + 0.4 * math_cos(round);
    return point3(radius * math_cos(2 * along), math_sin(3 * along) + 0.4 * math_sin(round),
                  radius * math_sin(2 * along));
}

static void make_torus(Sink *sink, const void *argument) {
    write_tube(sink, KNOT_RINGS / 10, KNOT_SIDES / 5, on_torus);
}

static void make_knot(Sink *sink, const void *argument) {
    write_tube(sink, KNOT_RINGS, KNOT_SIDES, on_knot);
}

typedef struct {
    double from, to;
} Stretch;

// Where a ray along z is inside a part; it is empty if the ray misses.
static Stretch stretch_in(const ColliderPart *part, double x, double y) {
    Stretch stretch = {-INFINITY, INFINITY};
    for (const uint32_t *face = part->faces;
         face < part->faces + 3 * (size_t)part->face_count && stretch.from < stretch.to; face += 3) {
        Point3 corner = point_at(&part->vertices, face[0]);
        Point3 normal =
            point3_normal(corner, point_at(&part->vertices, face[1]), point_at(&part->vertices, face[2]));
        double room = point3_dot(normal, point3_minus(corner, point3(x, y, 0)));
        if (normal.z < 0)
            stretch.from = fmax(stretch.from, room / normal.z);
        else if (normal.z > 0 || room < 0)
            stretch.to = fmin(stretch.to, room / fabs(normal.z));
    }
    return stretch;
}

static double length_in_union(const ColliderPart *parts, size_t count, double x, double y) {
    Stretch sorted[COLLIDER_MAX_PARTS];
    size_t met = 0;
    for (size_t i = 0; i < count; i++) {
        Stretch stretch = stretch_in(&parts[i], x, y);
        if (stretch.from >= stretch.to)
            continue;
        size_t at = met++;
        for (; at > 0 && sorted[at - 1].from > stretch.from; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = stretch;
    }
    double length = 0, reached = -INFINITY;
    for (size_t i = 0; i < met; i++) {
        length += fmax(sorted[i].to - fmax(sorted[i].from, reached), 0);
        reached = fmax(reached, sorted[i].to);
    }
    return length;
}

static double union_volume(const Result *result) {
    static ColliderPart parts[COLLIDER_MAX_PARTS];
    size_t count = result_rows(result, "volumes");
    for (size_t i = 0; i < count; i++)
        parts[i] = collider_part(result, i);
    const Point3 *vertices = result_data(result, "vertices");
    Point3 low = vertices[0], high = low;
    for (size_t i = 0; i < result_rows(result, "vertices"); i++) {
        low = point3_least(low, vertices[i]);
        high = point3_greatest(high, vertices[i]);
    }
    Point3 step = point3_times(point3_minus(high, low), 1.0 / RAYS_A_SIDE);
    double length = 0;
    for (int row = 0; row < RAYS_A_SIDE; row++)
        for (int column = 0; column < RAYS_A_SIDE; column++)
            length +=
                length_in_union(parts, count, low.x + (column + 0.5) * step.x, low.y + (row + 0.5) * step.y);
    return length * step.x * step.y;
}

// The share of the parts' union that a closed mesh fills.
static double fill_of(const Run *run) {
    Context context;
    context_open(&context, backend_cpu(), 1);
    const LoadedPoints *mesh = run->request->type->load(&context, run->request->params);
    double volume = 0;
    for (size_t i = 0; i < mesh->faces.triangle_count; i++) {
        const uint32_t *corners = mesh->faces.triangles + 3 * i;
        const Points *at = &mesh->source.points;
        volume += point3_dot(point_at(at, corners[0]),
                             point3_cross(point_at(at, corners[1]), point_at(at, corners[2]))) /
                  6;
    }
    context_close(&context);
    double fill = fabs(volume) / union_volume(&run->result);
    printf("  the mesh, of volume %.5g, fills %.1f%% of the parts' union\n", fabs(volume), 100 * fill);
    return fill;
}

static bool report_fill(const Run *run) {
    return fill_of(run) > 0;
}

static bool demand_fill(const Run *run) {
    return fill_of(run) >= LEAST_FILL;
}

static const BenchCase cases[] = {
    {"collider bunny 49", COLLIDER(", \"max_parts\": 49, \"tolerance\": 0"), 200, "json png glb",
     .peers = {&coacd}, .find_input = find_bunny, .judge = demand_fill},
    {"collider bunny default", COLLIDER(""), .find_input = find_bunny, .judge = report_fill},
    {"collider bunny in one", COLLIDER(", \"max_parts\": 1"), .find_input = find_bunny, .judge = report_fill},
    {"collider torus 2e4", COLLIDER(""), .make_input = make_torus, .judge = report_fill},
    {"collider knot 1e6", COLLIDER(""), .make_input = make_knot, .judge = report_fill},
    {0},
};

int main(int count, char **arguments) {
    return bench_main(count, arguments, cases);
}
