#include "kernels/street_model/facades.h"
#include "kernels/street_model/flat_roof.h"
#include "kernels/street_model/front_garden.h"
#include "kernels/street_model/pitched_roof.h"
#include "kernels/street_model/town.h"

KERNEL_FN void building_build(Pen *pen, const BuildingArgs *a, uint32_t building) {
    Plot plot = {0};
    plot_survey(&plot, &a->world, &a->footprints, building);
    Style style = style_choose(&plot, building);
    pen->x = plot.x;
    pen->y = plot.y;
    pen->id = world_building_id(&a->world, building);
    for (int side = 0; side < plot.outline.count; side++)
        facade_build(pen, &plot, &style, side);
    if (style.roof == ROOF_FLAT)
        roof_build_flat(pen, &plot, &style);
    else
        roof_build_pitched(pen, &plot, &style);
    garden_build(pen, &plot, &style);
}

// A building belongs to the window that holds its first corner.
KERNEL_HEAVY(street_build_buildings, BuildingArgs) {
    uint32_t count;
    const double *corner = polygon_corners(&a->world.city.buildings, i, &count);
    Pen pen;
    pen_begin(&pen, &a->to, i);
    if (count >= 3 && world_holds(&a->world, corner[0], corner[1]))
        building_build(&pen, a, i);
    pen_end(&pen, i);
}
