// In a projection that keeps areas well, such as UTM, a pixel counts as its size on the grid, so that areas
// agree with those that a GIS measures. In degrees or in Mercator's projection that would be far off, and
// pixels are measured on the ellipsoid instead: a lattice of them, between which the rest are interpolated.
#include "api/types/segment/ground.h"

#include "api/formats/gdal/projection.h"
#include "kernels/tileset/globe.h"

#define LATTICE_CELLS 64     // along each side of the image
#define MOST_DISTORTION 0.01 // of areas, for the grid's own to be used
#define PROBE_REACH 0.25     // pixels, from a centre to the points that measure it

typedef struct {
    double areas[LATTICE_CELLS + 1][LATTICE_CELLS + 1]; // from the first pixel to the last
} AreaLattice;

// A place in the image as metres from the Earth's centre.
static bool locate(Projection *projection, const Georeference *georeference, double x, double y,
                   double place[3]) {
    double point[] = {x, y};
    georeference_from_pixel(georeference, point);
    if (!projection_to_degrees(projection, point))
        return false;
    const Globe degrees = {.per_metre = {MATH_DEGREE, MATH_DEGREE}};
    EarthPoint found = globe_point(&degrees, point[0], point[1], 0);
    memcpy(place, found.along, sizeof found.along);
    return true;
}

// Of the pixel whose centre is at x, y; NAN if it is not on Earth.
static double measure_pixel(Projection *projection, const Georeference *georeference, double x, double y) {
    double left[3], right[3], above[3], below[3], squared = 0;
    if (!locate(projection, georeference, x - PROBE_REACH, y, left) ||
        !locate(projection, georeference, x + PROBE_REACH, y, right) ||
        !locate(projection, georeference, x, y - PROBE_REACH, above) ||
        !locate(projection, georeference, x, y + PROBE_REACH, below))
        return NAN;
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3;
        double cross = (right[axis] - left[axis]) * (below[next] - above[next]) -
                       (right[next] - left[next]) * (below[axis] - above[axis]);
        squared += cross * cross;
    }
    return sqrt(squared) / (4 * PROBE_REACH * PROBE_REACH);
}

static double lattice_to_pixels(int node, size_t side) {
    return 0.5 + (double)(side - 1) * node / LATTICE_CELLS;
}

// Returns the area of a pixel on the grid if that will do for all of them, and otherwise NAN.
static double measure_lattice(Projection *projection, const Georeference *georeference,
                              const Regions *regions, AreaLattice *lattice) {
    const double *transform = georeference->transform;
    double unit = projection_unit(projection);
    double on_grid = fabs(transform[1] * transform[5] - transform[2] * transform[4]) * unit * unit;
    bool is_distorted = projection_full_turn(projection) > 0;
    for (int row = 0; row <= LATTICE_CELLS; row++) {
        for (int column = 0; column <= LATTICE_CELLS; column++) {
            double area = measure_pixel(projection, georeference, lattice_to_pixels(column, regions->width),
                                        lattice_to_pixels(row, regions->height));
            lattice->areas[row][column] = area;
            is_distorted |= fabs(area - on_grid) > MOST_DISTORTION * on_grid;
        }
    }
    return is_distorted ? NAN : on_grid;
}

// The cell that a row or column of pixels is in, and how far through it.
static int find_cell(size_t pixel, size_t side, double *share) {
    double place = (double)pixel * LATTICE_CELLS / (double)MAX(side - 1, 1);
    int cell = MIN((int)place, LATTICE_CELLS - 1);
    *share = place - cell;
    return cell;
}

static void add_row(const Regions *regions, const AreaLattice *lattice, size_t y, double *areas) {
    double share, along_row[LATTICE_CELLS + 1];
    int row = find_cell(y, regions->height, &share);
    for (int column = 0; column <= LATTICE_CELLS; column++)
        along_row[column] = math_mix(lattice->areas[row][column], lattice->areas[row + 1][column], share);
    for (size_t x = 0; x < regions->width; x++) {
        int32_t label = regions_label(regions, y * regions->width + x);
        int column = find_cell(x, regions->width, &share);
        if (label >= 0)
            areas[label] += math_mix(along_row[column], along_row[column + 1], share);
    }
}

const double *segment_ground_areas(Context *context, const Regions *regions,
                                   const Georeference *georeference) {
    Projection *projection = projection_of_middle(georeference, regions->width, regions->height);
    if (!projection)
        return NULL;
    AreaLattice lattice;
    double on_grid = measure_lattice(projection, georeference, regions, &lattice);
    projection_close(projection);
    double *areas = CONTEXT_NEW_ZEROED(context, double, regions->count);
    if (isnan(on_grid))
        for (size_t y = 0; y < regions->height && context_ok(context); y++)
            add_row(regions, &lattice, y, areas);
    else
        for (size_t id = 0; areas && id < regions->count; id++)
            areas[id] = on_grid * regions->areas[id];
    return areas;
}
