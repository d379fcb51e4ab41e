#include "engine/road/atlas/plots.h"

#include "engine/road/map/areas.h"

#define BLOCKS_AT_ONCE 4096
#define LEAST_SIDE 2.5 // pixels, of a square with a block's area
// Metres. From further away the built-up area, of the same colour, stands for homes.
#define LAST_HOMES_PIXEL 10.0

typedef struct {
    const City *city;
    ShownBox *boxes;
} BlockMeasurer;

static float last_pixel_of(const City *city, size_t block) {
    LandUse use = city->block_uses[block];
    double last = sqrt(MAX(city->block_areas[block], 0)) / LEAST_SIDE;
    return !map_block_color(use) ? 0 : (float)(use == USE_RESIDENTIAL ? MIN(last, LAST_HOMES_PIXEL) : last);
}

static void measure_blocks(void *state, size_t batch, int thread) {
    const BlockMeasurer *measurer = state;
    const City *city = measurer->city;
    for (size_t block = batch * BLOCKS_AT_ONCE; block < MIN((batch + 1) * BLOCKS_AT_ONCE, city->block_count);
         block++) {
        const uint32_t *outline = &city->ring_starts[city->block_starts[block]];
        ShownBox box = BOX_OF_NOTHING;
        box.last_pixel = last_pixel_of(city, block);
        for (uint32_t corner = outline[0]; corner < outline[1]; corner++)
            shown_box_include(&box, city->positions + 3 * (size_t)city->ring_nodes[corner]);
        measurer->boxes[block] = box;
    }
}

static uint32_t block_of(const City *city, size_t building) {
    return city->lot_blocks[city->building_lots[building]];
}

// Returns how many there are. Without `runs` it only counts.
static uint32_t find_runs(const City *city, BuildingRun *runs, uint32_t *last_runs) {
    uint32_t count = 0;
    for (uint32_t first = 0, end = 0; first < city->buildings.count; first = end, count++) {
        uint32_t block = block_of(city, first);
        while (end < city->buildings.count && block_of(city, end) == block)
            end++;
        if (runs) {
            runs[count] = (BuildingRun){first, end, last_runs[block]};
            last_runs[block] = count;
        }
    }
    return count;
}

Plots plots_build(Context *context, const City *city) {
    BlockMeasurer measurer = {city, CONTEXT_NEW(context, ShownBox, city->block_count)};
    context_parallel(context, (city->block_count + BLOCKS_AT_ONCE - 1) / BLOCKS_AT_ONCE, measure_blocks,
                     &measurer);
    BoxTree blocks = box_tree_build(context, measurer.boxes, city->block_count, city_extent(city));
    uint32_t *last_runs = context_alloc_filled(context, city->block_count, sizeof *last_runs, UINT8_MAX);
    BuildingRun *runs = CONTEXT_NEW(context, BuildingRun, find_runs(city, NULL, NULL));
    if (runs)
        find_runs(city, runs, last_runs);
    return (Plots){blocks, last_runs, runs};
}

size_t plots_memory(const City *city) {
    return box_tree_memory(city->block_count) +
           city->block_count * (sizeof(uint32_t) + 2 * sizeof(BuildingRun));
}
