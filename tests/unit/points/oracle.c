#include "tests/unit/points/oracle.h"

#include <gmp.h>
#include <stdlib.h>

// Coordinates are held as whole multiples of the least power of two that any of them needs.
typedef struct {
    const Points *points;
    mpz_t at[ORACLE_MAX_POINTS][3];
    int exponent;
    int32_t distinct[ORACLE_MAX_POINTS]; // the first point at each place
    size_t count;
    mpz_t u[3], v[3], normal[3], sum;
} Exact;

static Exact *exact_open(const Points *points) {
    Exact *e = calloc(1, sizeof *e);
    e->points = points;
    e->exponent = DBL_MAX_EXP;
    size_t dimensions = (size_t)points->dimensions;
    int exponent;
    for (size_t i = 0; i < points->count * dimensions; i++)
        if (frexp(points->coordinates[i], &exponent) != 0)
            e->exponent = MIN(e->exponent, exponent - DBL_MANT_DIG);
    for (size_t axis = 0; axis < 3; axis++) {
        mpz_inits(e->u[axis], e->v[axis], e->normal[axis], NULL);
        for (size_t i = 0; i < points->count; i++) {
            double fraction =
                frexp(axis < dimensions ? points->coordinates[i * dimensions + axis] : 0, &exponent);
            mpz_init_set_d(e->at[i][axis], ldexp(fraction, DBL_MANT_DIG));
            if (fraction != 0)
                mpz_mul_2exp(e->at[i][axis], e->at[i][axis],
                             (mp_bitcnt_t)(exponent - DBL_MANT_DIG - e->exponent));
        }
    }
    mpz_init(e->sum);
    for (uint32_t i = 0; i < points->count; i++) {
        uint32_t first = 0;
        while (!point3_equal(point_at(points, first), point_at(points, i)))
            first++;
        if (first == i)
            e->distinct[e->count++] = (int32_t)i;
    }
    return e;
}

static void exact_close(Exact *e) {
    for (size_t axis = 0; axis < 3; axis++) {
        mpz_clears(e->u[axis], e->v[axis], e->normal[axis], NULL);
        for (size_t i = 0; i < e->points->count; i++)
            mpz_clear(e->at[i][axis]);
    }
    mpz_clear(e->sum);
    free(e);
}

static void subtract(Exact *e, mpz_t out[3], int32_t to, int32_t from) {
    for (int axis = 0; axis < 3; axis++)
        mpz_sub(out[axis], e->at[to][axis], e->at[from][axis]);
}

// Leaves the product in `sum` and returns its sign.
static int dot(Exact *e, mpz_t a[3], mpz_t b[3]) {
    mpz_set_ui(e->sum, 0);
    for (int axis = 0; axis < 3; axis++)
        mpz_addmul(e->sum, a[axis], b[axis]);
    return mpz_sgn(e->sum);
}

// Sets `normal`, and returns whether it is not zero.
static bool span(Exact *e, int32_t a, int32_t b, int32_t c) {
    subtract(e, e->u, b, a);
    subtract(e, e->v, c, a);
    for (int axis = 0; axis < 3; axis++) {
        mpz_mul(e->normal[axis], e->u[(axis + 1) % 3], e->v[(axis + 2) % 3]);
        mpz_submul(e->normal[axis], e->u[(axis + 2) % 3], e->v[(axis + 1) % 3]);
    }
    return mpz_sgn(e->normal[0]) || mpz_sgn(e->normal[1]) || mpz_sgn(e->normal[2]);
}

static int side(Exact *e, int32_t on_plane, int32_t point) {
    subtract(e, e->u, point, on_plane);
    return dot(e, e->normal, e->u);
}

static bool precedes(const Exact *e, int32_t a, int32_t b) {
    Point3 p = point_at(e->points, (uint32_t)a), q = point_at(e->points, (uint32_t)b);
    return p.x != q.x ? p.x < q.x : p.y != q.y ? p.y < q.y : p.z < q.z;
}

// Gift wrapping, of points in one plane: the extreme ones from the least, turning about `axis` by `turn`.
static size_t wrap(Exact *e, const int32_t *points, size_t count, int axis, int turn, int32_t *ring) {
    int32_t start = points[0];
    for (size_t i = 0; i < count; i++)
        start = precedes(e, points[i], start) ? points[i] : start;
    size_t size = 0;
    for (int32_t here = start, next = start; size == 0 || here != start; here = next) {
        ring[size++] = here;
        for (size_t i = 0; i < count; i++) {
            bool is_better = next == here;
            if (span(e, here, next, points[i])) {
                is_better = mpz_sgn(e->normal[axis]) == -turn;
            } else if (!is_better) {
                subtract(e, e->v, points[i], next);
                is_better = dot(e, e->u, e->v) > 0;
            }
            next = is_better ? points[i] : next;
        }
    }
    return size;
}

static int live_axis(const Exact *e) {
    return mpz_sgn(e->normal[2]) ? 2 : mpz_sgn(e->normal[1]) ? 1 : 0;
}

static int compare_indices(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

static int compare_faces(const void *a, const void *b) {
    int order = compare_indices(a, b);
    return order ? order : compare_indices((const int32_t *)a + 1, (const int32_t *)b + 1);
}

// If the triangle's plane has every point on or below it, adds that facet's fan, unless it is there.
static void try_facet(Exact *e, int32_t a, int32_t b, int32_t c, OracleHull *hull) {
    int32_t level[ORACLE_MAX_POINTS], ring[ORACLE_MAX_POINTS];
    size_t count = 0, hub = 0;
    if (!span(e, a, b, c))
        return;
    for (size_t i = 0; i < e->count; i++) {
        int height = side(e, a, e->distinct[i]);
        if (height > 0)
            return;
        if (height == 0)
            level[count++] = e->distinct[i];
    }
    int axis = live_axis(e);
    size_t size = count ? wrap(e, level, count, axis, mpz_sgn(e->normal[axis]), ring) : 0;
    for (size_t i = 0; i < size; i++)
        hub = ring[i] < ring[hub] ? i : hub;
    for (size_t i = 1; i + 1 < size; i++) {
        int32_t face[] = {ring[hub], ring[(hub + i) % size], ring[(hub + i + 1) % size]};
        size_t known = 0;
        while (known < hull->face_count && compare_faces(face, hull->faces + 3 * known) != 0)
            known++;
        if (known == hull->face_count)
            memcpy(hull->faces + 3 * hull->face_count++, face, sizeof face);
    }
}

static double measure_of(const Exact *e, mpz_t total, int power, double divisor) {
    long exponent;
    double fraction = mpz_get_d_2exp(&exponent, total);
    return ldexp(fraction / divisor, (int)exponent + power * e->exponent);
}

static void find_solid(Exact *e, OracleHull *hull) {
    for (size_t a = 0; a < e->count; a++)
        for (size_t b = a + 1; b < e->count; b++)
            for (size_t c = a + 1; c < e->count; c++)
                try_facet(e, e->distinct[a], e->distinct[b], e->distinct[c], hull);
    qsort(hull->faces, hull->face_count, 3 * sizeof(int32_t), compare_faces);
    mpz_t volume;
    mpz_init(volume);
    bool is_used[ORACLE_MAX_POINTS] = {0};
    for (const int32_t *face = hull->faces; face < hull->faces + 3 * hull->face_count; face += 3) {
        is_used[face[0]] = is_used[face[1]] = is_used[face[2]] = true;
        span(e, face[0], face[1], face[2]);
        side(e, face[0], 0);
        mpz_sub(volume, volume, e->sum);
    }
    hull->volume = measure_of(e, volume, 3, 6);
    mpz_clear(volume);
    int32_t numbers[ORACLE_MAX_POINTS] = {0};
    for (int32_t i = 0; i < ORACLE_MAX_POINTS; i++) {
        numbers[i] = (int32_t)hull->vertex_count;
        if (is_used[i])
            hull->indices[hull->vertex_count++] = i;
    }
    for (size_t i = 0; i < 3 * hull->face_count; i++)
        hull->faces[i] = numbers[hull->faces[i]];
}

static void find_flat(Exact *e, int axis, OracleHull *hull) {
    hull->vertex_count = wrap(e, e->distinct, e->count, axis, 1, hull->indices);
    mpz_set_ui(e->sum, 0);
    for (size_t i = 2; i < hull->vertex_count; i++) {
        span(e, hull->indices[0], hull->indices[i - 1], hull->indices[i]);
        mpz_add(e->sum, e->sum, e->normal[2]);
    }
    hull->area = measure_of(e, e->sum, 2, 2);
    if (e->points->dimensions == 3)
        qsort(hull->indices, hull->vertex_count, sizeof(int32_t), compare_indices);
}

void oracle_hull(const Points *points, OracleHull *hull) {
    Exact *e = exact_open(points);
    *hull = (OracleHull){.affine_dimension = e->count > 1};
    for (size_t i = 2; i < e->count && hull->affine_dimension == 1; i++)
        hull->affine_dimension += span(e, 0, e->distinct[1], e->distinct[i]);
    for (size_t i = 3; i < e->count && hull->affine_dimension == 2; i++)
        hull->affine_dimension += side(e, 0, e->distinct[i]) != 0;
    if (hull->affine_dimension == 3)
        find_solid(e, hull);
    else
        find_flat(e, live_axis(e), hull);
    exact_close(e);
}

void oracle_pair(const Points *points, int32_t pair[2]) {
    Exact *e = exact_open(points);
    for (int32_t i = 0; i < (int32_t)points->count; i++) {
        for (int32_t j = i + 1; j < (int32_t)points->count; j++) {
            subtract(e, e->u, i, j);
            dot(e, e->u, e->u);
            if (j > 1 && mpz_cmp(e->sum, e->v[0]) >= 0)
                continue;
            mpz_set(e->v[0], e->sum);
            pair[0] = i;
            pair[1] = j;
        }
    }
    exact_close(e);
}

static double whole_below(uint64_t seed, uint64_t item, uint32_t count) {
    return hash_below(random_hash(seed, item), count);
}

static Point3 awkward_point(uint64_t kind, uint64_t seed, uint32_t side) {
    double x = whole_below(seed, 0, side), y = whole_below(seed, 1, side), z = whole_below(seed, 2, side);
    double s = random_signed(seed, 3), t = random_signed(seed, 4), u = random_signed(seed, 5);
    static const double extremes[] = {0, -0.0, DBL_MAX, -DBL_MAX, DBL_TRUE_MIN, -DBL_TRUE_MIN, 1, DBL_MIN};
    switch (kind) {
    case 0: // a lattice, with repeats
        return (Point3){x - 1, y, -z};
    case 1: // the same in decimals
        return (Point3){x * 0.1, y * 0.1, z * 0.1};
    case 2: // on a line but for rounding
        return (Point3){s, 0.3 * s + 0.1, 0.7 * s};
    case 3: // on a plane but for rounding
        return (Point3){s, t, 0.3 * s - 0.7 * t};
    case 4: // exactly on a tilted plane, an upright one, and a line
        return (Point3){x, y, 2 * x - 3 * y};
    case 5:
        return (Point3){x, side % 2 ? 2 * x : 1, z};
    case 6:
        return (Point3){side % 2 * x, 3 * x, -x};
    case 7: // every point extreme
        return (Point3){x, x * x + (side % 2) * z * z, z};
    case 8: // a few units of the last place apart
        return (Point3){1 + x * DBL_EPSILON, 1 + y * DBL_EPSILON, 1 + z * DBL_EPSILON};
    case 9: // every coordinate at its own scale
        return (Point3){ldexp(s, (int)whole_below(seed, 6, 2090) - 1070),
                        ldexp(t, (int)whole_below(seed, 7, 2090) - 1070),
                        ldexp(u, (int)whole_below(seed, 8, 2090) - 1070)};
    case 10:
        return (Point3){extremes[(int)whole_below(seed, 6, 8)], extremes[(int)whole_below(seed, 7, 8)],
                        extremes[(int)whole_below(seed, 8, 8)]};
    default:
        return (Point3){s, t, u};
    }
}

Points awkward_points(uint64_t seed, uint32_t count, int dimensions, double *coordinates) {
    static const double scales[] = {1, 1, 1, 0x1p900, 0x1p-900, 1e-160, 1e105, DBL_TRUE_MIN};
    uint64_t kind = seed % 12;
    bool is_moved = kind != 9 && kind != 10;
    double scale = is_moved ? scales[(int)whole_below(seed, 0, COUNT_OF(scales))] : 1;
    double offset = is_moved && whole_below(seed, 1, 3) == 0 ? 5213456.7 : 0;
    uint32_t side = 2 + (uint32_t)whole_below(seed, 2, whole_below(seed, 3, 3) ? 5 : 300);
    for (uint32_t i = 0; i < count; i++) {
        Point3 at = awkward_point(kind, random_hash(seed, 100 + i), side);
        if (is_moved)
            at = (Point3){(at.x + offset) * scale, (at.y - offset) * scale, at.z * scale};
        point_store(coordinates, dimensions, i, at);
    }
    return (Points){coordinates, count, dimensions};
}
