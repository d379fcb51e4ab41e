#include "engine/road/tileset/earth.h"

#define BOX_SAMPLES 9 // along each side of an extent

static EarthFrame frame_at(const Globe *globe, Extent extent) {
    double x = (extent.low[0] + extent.high[0]) / 2, y = (extent.low[1] + extent.high[1]) / 2;
    double east_sine, east_cosine, sine, cosine;
    math_sincos(globe->west + x * globe->per_metre[0], &east_sine, &east_cosine);
    math_sincos(globe->south + y * globe->per_metre[1], &sine, &cosine);
    double flattening = 1 - EARTH_ECCENTRICITY_SQUARED * sine * sine,
           across = EARTH_RADIUS / sqrt(flattening);
    return (EarthFrame){globe_point(globe, x, y, 0),
                        {{{-east_sine, east_cosine, 0}},
                         {{-sine * east_cosine, -sine * east_sine, cosine}},
                         {{cosine * east_cosine, cosine * east_sine, sine}}},
                        {across * cosine * globe->per_metre[0],
                         across * (1 - EARTH_ECCENTRICITY_SQUARED) / flattening * globe->per_metre[1]}};
}

Earth earth_place(Extent world, Extent degrees) {
    Globe globe = {degrees.low[0] * MATH_DEGREE, degrees.low[1] * MATH_DEGREE};
    for (int axis = 0; axis < 2; axis++)
        globe.per_metre[axis] = extent_side(degrees, axis) * MATH_DEGREE / extent_side(world, axis);
    return (Earth){false, globe, frame_at(&globe, world)};
}

static void set_column(double matrix[SCENE_MATRIX_SIZE], size_t column, EarthPoint values) {
    memcpy(&matrix[4 * column], values.along, sizeof values.along);
    matrix[4 * column + 3] = column == 3;
}

void earth_matrix(const Earth *earth, double matrix[SCENE_MATRIX_SIZE]) {
    for (size_t column = 0; column < 4; column++)
        set_column(matrix, column, column < 3 ? earth->middle.axes[column] : earth->middle.origin);
}

double earth_stretch(const Earth *earth) {
    return earth->is_flat ? 1 : MAX(earth->middle.stretch[0], earth->middle.stretch[1]);
}

static void flat_box(Extent extent, const double heights[2], double box[BOX_SIZE]) {
    const double low[] = {extent.low[0], extent.low[1], heights[0]},
                 high[] = {extent.high[0], extent.high[1], heights[1]};
    memset(box, 0, BOX_SIZE * sizeof *box);
    for (size_t axis = 0; axis < 3; axis++) {
        box[axis] = (low[axis] + high[axis]) / 2;
        box[3 + 4 * axis] = (high[axis] - low[axis]) / 2;
    }
}

// The least and the greatest distance along each of the frame's axes. The ground bulges between two samples,
// by no more than the arc between them would.
static void measure_in_frame(const Globe *globe, const EarthFrame *frame, Extent extent,
                             const double heights[2], EarthPoint *low, EarthPoint *high) {
    double arc =
        MAX(extent_side(extent, 0) * globe->per_metre[0], extent_side(extent, 1) * globe->per_metre[1]) /
        (BOX_SAMPLES - 1);
    double bulge = EARTH_RADIUS * arc * arc / 4;
    *low = (EarthPoint){{INFINITY, INFINITY, INFINITY}};
    *high = (EarthPoint){{-INFINITY, -INFINITY, -INFINITY}};
    for (int sample = 0; sample < 2 * BOX_SAMPLES * BOX_SAMPLES; sample++) {
        int column = sample / 2 % BOX_SAMPLES, row = sample / 2 / BOX_SAMPLES;
        double x = math_mix(extent.low[0], extent.high[0], column / (BOX_SAMPLES - 1.0)),
               y = math_mix(extent.low[1], extent.high[1], row / (BOX_SAMPLES - 1.0));
        EarthPoint point = frame_point(frame, globe_point(globe, x, y, heights[sample % 2]));
        for (int axis = 0; axis < 3; axis++) {
            low->along[axis] = MIN(low->along[axis], point.along[axis] - bulge);
            high->along[axis] = MAX(high->along[axis], point.along[axis] + bulge);
        }
    }
}

void earth_box(const Earth *earth, Extent extent, const double heights[2], double box[BOX_SIZE]) {
    if (earth->is_flat) {
        flat_box(extent, heights, box);
        return;
    }
    EarthFrame frame = frame_at(&earth->globe, extent);
    EarthPoint low, high, centre = frame_point(&earth->middle, frame.origin);
    measure_in_frame(&earth->globe, &frame, extent, heights, &low, &high);
    for (size_t axis = 0; axis < 3; axis++) {
        EarthPoint direction = frame_direction(&earth->middle, frame.axes[axis]);
        for (size_t at = 0; at < 3; at++) {
            centre.along[at] += direction.along[at] * (low.along[axis] + high.along[axis]) / 2;
            box[3 * (axis + 1) + at] = direction.along[at] * (high.along[axis] - low.along[axis]) / 2;
        }
    }
    memcpy(box, centre.along, sizeof centre.along);
}

// A tileset has z up, and its meshes y.
static EarthPoint with_y_up(EarthPoint point, double scale) {
    return (EarthPoint){{scale * point.along[0], scale * point.along[2], -scale * point.along[1]}};
}

void earth_bend(Context *context, const Earth *earth, Extent extent, Scene *scene) {
    double *matrix = earth->is_flat ? NULL : CONTEXT_NEW_HOST(context, double, SCENE_MATRIX_SIZE);
    if (!matrix)
        return;
    const EarthFrame frame = frame_at(&earth->globe, extent), *middle = &earth->middle;
    for (const ScenePart *part = scene->parts; part < scene->parts + scene->part_count; part++)
        globe_bend(context, part->instances ? part->instance_count : part->mesh.vertex_count,
                   &(BendArgs){earth->globe, frame, part->mesh.positions, part->instances});
    set_column(matrix, 0, with_y_up(frame_direction(middle, frame.axes[0]), frame.stretch[0]));
    set_column(matrix, 1, with_y_up(frame_direction(middle, frame.axes[2]), 1));
    set_column(matrix, 2, with_y_up(frame_direction(middle, frame.axes[1]), -frame.stretch[1]));
    set_column(matrix, 3, with_y_up(frame_point(middle, frame.origin), 1));
    scene->matrix = matrix;
}
