#include "engine/road/land/shore.h"

#include "kernels/land/shore_distance.h"

Raster road_measure_shore(Context *context, const Ground *ground, GridShape shape, float far) {
    ShoreArgs args = {ground->maps[MAP_WATER], raster_over(ground->size, NULL, shape.columns, shape.rows),
                      far};
    args.shore.pixels = args.wet = args.distance = CONTEXT_NEW(context, uint8_t, grid_shape_cells(shape));
    args.along_row = CONTEXT_NEW(context, uint8_t, grid_shape_cells(shape));
    land_shore_sample(context, raster_run_count(&args.shore), &args);
    land_shore_rows(context, raster_run_count(&args.shore), &args);
    land_shore_columns(context, raster_run_count(&args.shore), &args);
    context_free(context, args.along_row);
    return args.shore;
}
