// GDAL's warper fills tiles of the target, which are cut by its size alone, on the context's threads.
#include "api/formats/gdal/warp.h"

#include "api/formats/gdal/guard.h"
#include "kernels/math/math.h"

#include <cpl_string.h>
#include <gdalwarper.h>

// The warper copies the box of the source around each tile, which for a long strip lying aslant would be
// large.
#define TILE_WIDTH 512
#define TILE_HEIGHT 128
#define FILTER_REACH 2 // source pixels around a position that any method may read

typedef struct {
    const Warp *warp;
    atomic_bool has_failed;
} WarpPass;

// Pixels of a raster, up to but without the right and the bottom.
typedef struct {
    int left, top, right, bottom;
} PixelBox;

// A line of the grid from west to east, at any height.
typedef struct {
    double y; // in the target's pixels
    double corners[WARP_SQUARES + 1][2];
} GridLine;

static void find_line(GridLine *line, const Warp *warp, double y) {
    double down = y * WARP_SQUARES / warp->target.height;
    int row = (int)CLAMP(down, 0.0, WARP_SQUARES - 1.0);
    line->y = y;
    for (int column = 0; column <= WARP_SQUARES; column++)
        for (int axis = 0; axis < 2; axis++)
            line->corners[column][axis] = math_mix(warp->grid->corners[row][column][axis],
                                                   warp->grid->corners[row + 1][column][axis], down - row);
}

// GDAL's mean is slow, and is needed only if the target's pixels are the larger.
static bool takes_means(const Warp *warp) {
    return warp->method == WARP_COVER && warp->pixel_size > 1;
}

// Moves positions so that interpolating there gives the cover of a target's pixel. One that lies inside a
// source's pixel goes to that one's centre, and one across an edge to where the weights are its two parts.
static void move_for_cover(double *positions, int count, double pixel_size) {
    const double rounder = 0x1.8p52; // adding it leaves no fraction
    double sharpness = 1 / pixel_size;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        double edge = positions[i] + rounder - rounder, past = (positions[i] - edge) * sharpness;
        positions[i] = edge + CLAMP(past, -0.5, 0.5);
    }
}

static void keep_inside(double *positions, int count, double least, double most) {
#pragma omp simd
    for (int i = 0; i < count; i++)
        positions[i] = CLAMP(positions[i], least, most);
}

// A GDALTransformerFunc, which is mostly given a row at a time. The warper can do without the direction from
// the source to the target.
static int transform(void *state, int is_to_source, int count, double *x, double *y, double *z, int *exists) {
    const Warp *warp = state;
    double squares_per_pixel = (double)WARP_SQUARES / warp->target.width;
    GridLine line = {.y = NAN};
    for (int i = 0; i < count; i++) {
        if (y[i] != line.y)
            find_line(&line, warp, y[i]);
        double across = x[i] * squares_per_pixel;
        int column = (int)CLAMP(across, 0.0, WARP_SQUARES - 1.0);
        x[i] = math_mix(line.corners[column][0], line.corners[column + 1][0], across - column);
        y[i] = math_mix(line.corners[column][1], line.corners[column + 1][1], across - column);
        exists[i] = is_to_source && !isnan(x[i]);
    }
    if (warp->method == WARP_COVER && !takes_means(warp)) {
        move_for_cover(x, count, warp->pixel_size);
        move_for_cover(y, count, warp->pixel_size);
    }
    if (warp->extends) {
        // A mean is given the corners of pixels, and the other methods their centres.
        double rim = takes_means(warp) ? 1e-3 : 0.5;
        keep_inside(x, count, rim, warp->source.width - rim);
        keep_inside(y, count, rim, warp->source.height - rim);
    }
    return is_to_source;
}

static GDALDataType type_of(const Warp *warp) {
    return warp->type == SAMPLE_F32 ? GDT_Float32 : GDT_Byte;
}

static GDALDatasetH lend_raster(const WarpRaster *raster, GDALDataType type) {
    GDALDatasetH dataset =
        GDALCreate(GDALGetDriverByName("MEM"), "", raster->width, raster->height, 0, type, NULL);
    char pointer[64];
    snprintf(pointer, sizeof pointer, "DATAPOINTER=%p", raster->pixels);
    GDALAddBand(dataset, type, (char *[]){pointer, NULL});
    return dataset;
}

static GDALWarpOptions *options_of(const Warp *warp) {
    // Left to itself, GDAL would widen its filter by the shape of each tile.
    static const char *const settings[] = {"XSCALE=1", "YSCALE=1", "SAMPLE_GRID=YES", "SOURCE_EXTRA=2", NULL};
    GDALWarpOptions *options = GDALCreateWarpOptions();
    options->hSrcDS = lend_raster(&warp->source, type_of(warp));
    options->hDstDS = lend_raster(&warp->target, type_of(warp));
    options->eWorkingDataType = type_of(warp);
    options->eResampleAlg = warp->method == WARP_NEAREST ? GRA_NearestNeighbour
                            : takes_means(warp)          ? GRA_Average
                                                         : GRA_Bilinear;
    options->papszWarpOptions = CSLDuplicate((CSLConstList)settings);
    options->pfnTransformer = transform;
    options->pTransformerArg = (void *)warp;
    GDALWarpInitDefaultBandMapping(options, 1);
    return options;
}

static size_t count_tiles(int32_t side, int32_t tile_side) {
    return (size_t)(side + tile_side - 1) / (size_t)tile_side;
}

static bool run_warper(const Warp *warp, PixelBox tile) {
    gdal_begin();
    GDALWarpOptions *options = options_of(warp);
    GDALWarpOperationH operation = GDALCreateWarpOperation(options);
    bool is_done = operation && GDALChunkAndWarpImage(operation, tile.left, tile.top, tile.right - tile.left,
                                                      tile.bottom - tile.top) == CE_None;
    GDALDestroyWarpOperation(operation);
    GDALClose(options->hSrcDS);
    GDALClose(options->hDstDS);
    GDALDestroyWarpOptions(options);
    return is_done;
}

// The source's pixels under the grid's squares that a tile touches. False if some lie beyond the source.
static bool find_source_box(const Warp *warp, PixelBox tile, PixelBox *box) {
    int width = warp->target.width, height = warp->target.height;
    int last_column = (tile.right * WARP_SQUARES + width - 1) / width;
    int last_row = (tile.bottom * WARP_SQUARES + height - 1) / height;
    *box = (PixelBox){warp->source.width, warp->source.height, 0, 0};
    for (int row = tile.top * WARP_SQUARES / height; row <= last_row; row++) {
        for (int column = tile.left * WARP_SQUARES / width; column <= last_column; column++) {
            double x = warp->grid->corners[row][column][0], y = warp->grid->corners[row][column][1];
            if (!(x >= 0 && y >= 0 && x <= warp->source.width && y <= warp->source.height))
                return false;
            box->left = MIN(box->left, MAX((int)x - FILTER_REACH, 0));
            box->top = MIN(box->top, MAX((int)y - FILTER_REACH, 0));
            box->right = MAX(box->right, MIN((int)x + 1 + FILTER_REACH, warp->source.width));
            box->bottom = MAX(box->bottom, MIN((int)y + 1 + FILTER_REACH, warp->source.height));
        }
    }
    return true;
}

static uint8_t *byte_at(const WarpRaster *raster, int column, int row) {
    return (uint8_t *)raster->pixels + (size_t)row * (size_t)raster->width + (size_t)column;
}

static bool is_one_shade(const WarpRaster *raster, PixelBox box) {
    const uint8_t *first = byte_at(raster, box.left, box.top);
    size_t width = (size_t)(box.right - box.left);
    bool is_even = memcmp(first, first + 1, width - 1) == 0;
    for (int row = box.top + 1; is_even && row < box.bottom; row++)
        is_even = memcmp(first, byte_at(raster, box.left, row), width) == 0;
    return is_even;
}

// Most tiles of a mask are all black or all white, and comparing pixels is far faster than warping them.
static bool fill_if_even(const Warp *warp, PixelBox tile) {
    PixelBox box;
    if (warp->type != SAMPLE_U8 || !find_source_box(warp, tile, &box) || !is_one_shade(&warp->source, box))
        return false;
    for (int row = tile.top; row < tile.bottom; row++)
        memset(byte_at(&warp->target, tile.left, row), *byte_at(&warp->source, box.left, box.top),
               (size_t)(tile.right - tile.left));
    return true;
}

static void warp_tile(void *state, size_t index, int thread) {
    WarpPass *pass = state;
    const WarpRaster *target = &pass->warp->target;
    size_t across = count_tiles(target->width, TILE_WIDTH);
    int left = (int)(index % across) * TILE_WIDTH, top = (int)(index / across) * TILE_HEIGHT;
    PixelBox tile = {left, top, MIN(left + TILE_WIDTH, target->width),
                     MIN(top + TILE_HEIGHT, target->height)};
    if (!fill_if_even(pass->warp, tile) && !run_warper(pass->warp, tile))
        pass->has_failed = true;
}

void warp_resample(Context *context, const Warp *warp) {
    WarpPass pass = {warp};
    size_t tiles =
        count_tiles(warp->target.width, TILE_WIDTH) * count_tiles(warp->target.height, TILE_HEIGHT);
    context_parallel(context, tiles, warp_tile, &pass);
    if (pass.has_failed)
        context_fail(context, STATUS_OUT_OF_MEMORY, "there is no memory left to resample a map");
}
