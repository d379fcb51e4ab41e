#include "kernels/steer/people.h"

#define SUM_ONE 65536.0F // a sum that means a density of 1
// The density where there is a metre of road to each square metre. So 20 km of streets in a square kilometre
// have 10,000 people.
#define STREET_PEOPLE 20.0F
#define DRAWN_ROAD_PEOPLE 0.35F // the same for each metre of reach; one alone then has a density of 0.3
#define MOST_DENSITY 0.6F       // streets cannot tell of more
#define LEAST_DENSITY 0.03F     // with fewer, it is only a farm's lane
#define SITE_DENSITY 0.25F

// Spreads each segment's people over a disc about its middle, thinning toward the rim.
KERNEL_HEAVY(steer_gather_people, PeopleArgs) {
    const GivenSegment *segment = &a->segments[i];
    RoadClass road_class = edge_class(segment->flags);
    if (a->are_drawn ? road_class == CLASS_MOTORWAY : road_class != CLASS_RESIDENTIAL)
        return;
    Vec middle = spot_metres(spot_between(segment->a, segment->b)), corner = vec(a->reach, a->reach);
    float volume = (float)MATH_PI * a->reach * a->reach / 2;
    float peak = (a->are_drawn ? DRAWN_ROAD_PEOPLE * a->reach : STREET_PEOPLE) *
                 (float)spot_distance(segment->a, segment->b) / volume;
    Box window = raster_window(&a->grid, vec_sub(middle, corner), vec_add(middle, corner));
    for (int32_t row = window.south; row <= window.north; row++) {
        for (int32_t column = window.west; column <= window.east; column++) {
            uint32_t pixel = (uint32_t)(row * a->grid.width + column);
            Vec offset = vec_scale(vec_sub(raster_pixel_centre(&a->grid, pixel), middle), 1 / a->reach);
            float share = 1 - vec_dot(offset, offset);
            if (share > 0)
                atomic_add_u32(&a->sums[pixel], (uint32_t)(SUM_ONE * MIN(peak * share, 1.0F)));
        }
    }
}

KERNEL_HEAVY(steer_shade_people, PeopleArgs) {
    Vec point = raster_pixel_centre(&a->grid, i);
    Spot centre = spot_from_metres(point);
    bool is_on_site = raster_touches(&a->site, centre, centre, (float)(0.5 / a->grid.columns_per_metre));
    float density = a->sums ? MIN((float)a->sums[i] / SUM_ONE, MOST_DENSITY) : 0;
    density = density < LEAST_DENSITY ? 0 : density;
    if (is_on_site && a->settles_site)
        density = MAX(density, SITE_DENSITY);
    uint8_t shade = MAX((uint8_t)(UINT8_MAX * density), raster_byte(&a->earlier, point));
    a->pixels[i] = a->keeps_to_site && !is_on_site ? 0 : shade;
}
