#include "kernels/road_map/country.h"

#include "kernels/blocks/land_use.h"

// Whether a field would be wholly painted over, as far as its corners tell.
KERNEL_FN bool field_is_covered(const Ground *ground, Vec site, const Polygon *outline) {
    for (int i = 0; i < outline->count; i++) {
        Vec corner = vec_add(site, outline->corners[i]);
        if (ground_density(ground, corner) < BUILT_UP_DENSITY && !ground_is_wet(ground, corner) &&
            raster_byte(&ground->maps[MAP_BLOCKADES], corner) < GROUND_SOLID)
            return false;
    }
    return true;
}

// Most farms of a city's world are deep in a town, and this finds that without cutting their fields. It may
// overlook an outlying field at the town's edge.
KERNEL_FN bool farm_is_built_over(const Ground *ground, Vec site) {
    const float reach = 0.6F * FARM_SIDE, dense = 2 * BUILT_UP_DENSITY;
    for (int north = -1; north <= 1; north++)
        for (int east = -1; east <= 1; east++)
            if (ground_density(ground, vec_add(site, vec((float)east * reach, (float)north * reach))) < dense)
                return false;
    return true;
}

KERNEL_WITH_GRAIN(country_cut_fields, FarmArgs, 256) {
    int32_t number = (int32_t)(i / FARM_FIELDS), field = (int32_t)(i % FARM_FIELDS);
    int32_t column = a->first_column + number % a->columns, row = a->first_row + number / a->columns;
    Farm farm = farm_at(a->seed, column, row);
    if (a->corners ? a->tags[i] == FIELD_HIDDEN : a->is_hasty && farm_is_built_over(&a->ground, farm.site)) {
        a->tags[i] = FIELD_HIDDEN;
        return;
    }
    Polygon outline = farmland_field(a->seed, column, row, field);
    Vec size = spot_metres(a->ground.size);
    polygon_clip(&outline, vec(1, 0), -farm.site.x);
    polygon_clip(&outline, vec(0, 1), -farm.site.y);
    polygon_clip(&outline, vec(-1, 0), farm.site.x - size.x);
    polygon_clip(&outline, vec(0, -1), farm.site.y - size.y);
    if (!a->corners) {
        bool is_covered = field_is_covered(&a->ground, farm.site, &outline);
        a->starts[i] = is_covered ? 0 : (uint32_t)outline.count;
        a->tags[i] = (uint8_t)(is_covered ? FIELD_HIDDEN : farm_crop(farm, field));
        return;
    }
    double *out = a->corners + 2 * (size_t)a->starts[i];
    for (int corner = 0; corner < outline.count; corner++) {
        *out++ = (double)farm.site.x + outline.corners[corner].x;
        *out++ = (double)farm.site.y + outline.corners[corner].y;
    }
}

KERNEL(country_shade_hills, ShadeArgs) {
    const SampleGrid *grid = &a->heights;
    int y = (int)(i / (uint32_t)grid->columns), x = (int)(i % (uint32_t)grid->columns);
    int west = MAX(x - a->reach, 0), east = MIN(x + a->reach, grid->columns - 1);
    int south = MAX(y - a->reach, 0), north = MIN(y + a->reach, grid->rows - 1);
    float eastward = (contour_sample(grid, east, y) - contour_sample(grid, west, y)) /
                     (float)((east - west) * grid->step_x);
    float northward = (contour_sample(grid, x, north) - contour_sample(grid, x, south)) /
                      (float)((north - south) * grid->step_y);
    a->shades[i] = country_shade(eastward, northward);
}
