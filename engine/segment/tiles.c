// Tiles are merged in reading order. The regions at a tile's right or bottom edge are dissolved, and
// their pixels are merged afresh with the next tile, whose window has a margin for them. So no border that is
// kept was made by an edge.
//
// For that a region must fit the margin. One that is half as long is ripe, and waits with those that would
// choose it. That holds all over the tile, so its edges are like any other place. Afterwards the regions of
// all tiles go on merging as one graph.
#include "engine/segment/tiles.h"

#include "engine/segment/graph.h"

#define SALT_STEP 1024    // more than the rounds of a tile
#define WIDEST_MARGIN 128 // pixels; it adds 6% to a tile of 4096

Tiling tiling_of(const Image *image, uint32_t tile_size) {
    uint32_t side = tile_size ? tile_size : MAX(image->width, image->height);
    uint32_t margin = MIN(side, WIDEST_MARGIN), height = MIN(side + margin, image->height);
    size_t columns = (image->width - 1) / side + 1, rows = (image->height - 1) / side + 1;
    return (Tiling){.side = side,
                    .margin = margin,
                    .ripe_side = margin / 2,
                    .columns = columns,
                    .count = columns * rows,
                    .window_height = height,
                    .window_pixels = (size_t)MIN(side + margin, image->width) * height};
}

static PixelWindow window_of(const Tiling *tiling, const Image *image, size_t tile) {
    uint32_t x = (uint32_t)(tile % tiling->columns) * tiling->side;
    uint32_t y = (uint32_t)(tile / tiling->columns) * tiling->side;
    uint32_t left = x - MIN(x, tiling->margin), top = y - MIN(y, tiling->margin);
    return (PixelWindow){left, top, MIN(x + tiling->side, image->width) - left,
                         MIN(y + tiling->side, image->height) - top};
}

static void check_pair_count(Context *context, size_t pairs) {
    if (pairs >> SEGMENT_PAIR_BITS)
        context_fail(
            context, STATUS_TOO_LARGE,
            "the tiles leave more than %d pairs of adjacent regions, which is the limit; raise scale",
            1 << SEGMENT_PAIR_BITS);
}

RegionGraph tiles_merge(Context *context, const SegmentPlan *plan, const Tones *tones, uint32_t *labels,
                        uint32_t *rounds) {
    const Image *image = &tones->image;
    Tiling tiling = tiling_of(image, plan->tile_size);
    RegionGraph *parts = CONTEXT_NEW_HOST(context, RegionGraph, tiling.count);
    ToneRoom room = tones_make_room(context, tones, tiling.window_pixels);
    Strip strip = {0};
    size_t tile = 0, pairs = 0;
    double share = TILES_PROGRESS / (double)tiling.count;
    for (uint32_t regions = 0; tile < tiling.count; tile++) {
        PixelWindow window = window_of(&tiling, image, tile);
        double progress = share * (double)tile;
        context_progress(context, "pixels", progress);
        if (!strip_cover(context, image, &tones->reader, window.top, window.top + window.height, &strip))
            break;
        tones_cut(context, tones, &strip, room, &window);
        Merger merger = merger_of(context, plan, tones, plan->scale, progress, progress + share);
        merger.args.labels = labels;
        merger.args.salt = (uint32_t)tile * SALT_STEP;
        merger.args.ripe_side = tiling.ripe_side;
        merger_start_pixels(&merger, &window);
        merger_run(&merger, "merging");
        *rounds = MAX(*rounds, merger.args.round);
        context_progress(context, "labels", progress + share);
        parts[tile] = graph_of_pixels(&merger, labels, regions, tiling.margin);
        regions += parts[tile].count;
        pairs += parts[tile].pair_count;
        check_pair_count(context, pairs);
    }
    strip_close(context, image, &strip);
    context_free(context, room.tones);
    context_free(context, room.is_void);
    return graph_join(context, parts, tile, (size_t)image->bands);
}
