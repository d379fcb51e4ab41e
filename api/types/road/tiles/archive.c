// The archive's directories come before its tiles, so all the tiles are made first, and kept in the arena.
#include "api/types/road/tiles/archive.h"

#include "api/formats/tiles/pmtiles_write.h"
#include "api/io/gzip.h"
#include "api/io/json.h"
#include "api/types/road/tiles/shortbread.h"

#include <stdlib.h>

#define TILES_AT_ONCE 32
#define WORK_FOR_A_TILE ((size_t)4 << 20) // in an arena of its own

// Of gzipped tiles, over all zooms.
#define BYTES_FOR_AN_EDGE 60
#define BYTES_FOR_A_BUILDING 20
#define BYTES_FOR_A_SQUARE_KILOMETRE 4000

const Param city_archive_options[] = {
    {"max_zoom", PARAM_INTEGER, offsetof(ArchiveOptions, max_zoom), "14", 0, VECTOR_MAX_ZOOM,
     .description = "The last zoom to hold. Only 14 is sure to have the buildings."},
    {0},
};

typedef struct {
    const CityAtlas *atlas;
    const EarthWorld *world;
    TileAddress address;
    Context context;
    SinkMemory gzipped;
} TileTask;

static void write_tile(Sink *sink, const void *state) {
    const TileTask *task = state;
    shortbread_write(sink, task->atlas, task->world, task->address);
}

static void make_tile(void *tasks, size_t index, int thread) {
    TileTask *task = (TileTask *)tasks + index;
    context_open(&task->context, backend_cpu(), 1);
    task->gzipped = gzip_to_memory(&task->context, write_tile, task);
    context_close(&task->context);
}

static ArchivedTile keep_tile(Context *context, TileTask *task) {
    if (task->context.status != STATUS_OK)
        context_fail(context, task->context.status, "%s", task->context.message);
    const TileAddress *address = &task->address;
    void *bytes = task->gzipped.size > 0 ? context_alloc_host(context, task->gzipped.size, 1) : NULL;
    if (bytes)
        memcpy(bytes, task->gzipped.bytes, task->gzipped.size);
    free(task->gzipped.bytes);
    return (ArchivedTile){pmtiles_id(address->zoom, (uint32_t)address->column, (uint32_t)address->row), bytes,
                          task->gzipped.size};
}

static ArchivedTile *make_tiles(const WriteCall *call, const EarthWorld *world, const TileAddress *addresses,
                                size_t count) {
    Context *context = call->context;
    ArchivedTile *tiles = CONTEXT_NEW_HOST(context, ArchivedTile, count);
    TileTask *tasks = CONTEXT_NEW_HOST(context, TileTask, TILES_AT_ONCE);
    for (size_t first = 0; first < count && context_progress(context, "tiles", (double)first / (double)count);
         first += TILES_AT_ONCE) {
        size_t batch = MIN(count - first, TILES_AT_ONCE);
        for (size_t at = 0; at < batch; at++)
            tasks[at] = (TileTask){call->atlas, world, addresses[first + at]};
        context_parallel(context, batch, make_tile, tasks);
        for (size_t at = 0; at < batch; at++)
            tiles[first + at] = keep_tile(context, &tasks[at]);
    }
    return tiles;
}

// Returns how many there are. Without `addresses` it only counts.
static size_t list_addresses(const EarthWorld *world, int max_zoom, TileAddress *addresses) {
    size_t count = 0;
    for (int zoom = 0; zoom <= max_zoom; zoom++) {
        TileAddress first, last;
        earth_world_tiles(world, zoom, &first, &last);
        int64_t columns = last.column - first.column + 1, tiles = columns * (last.row - first.row + 1);
        for (int64_t at = 0; at < tiles && addresses; at++)
            addresses[count + (size_t)at] = (TileAddress){
                zoom, (first.column + at % columns) % ((int64_t)1 << zoom), first.row + at / columns};
        count += (size_t)tiles;
    }
    return count;
}

void city_write_archive(const WriteCall *call) {
    Context *context = call->context;
    int max_zoom = (int)((const ArchiveOptions *)call->options)->max_zoom;
    EarthWorld world = city_earth_world(call);
    size_t count = list_addresses(&world, max_zoom, NULL);
    if (count > PMTILES_MAX_TILES)
        context_fail(context, STATUS_TOO_LARGE,
                     "the bounds cover %zu tiles, and the limit is %d; give a lower max_zoom", count,
                     PMTILES_MAX_TILES);
    TileAddress *addresses = CONTEXT_NEW_HOST(context, TileAddress, count);
    if (!addresses)
        return;
    list_addresses(&world, max_zoom, addresses);
    ArchivedTile *tiles = make_tiles(call, &world, addresses, count);
    if (!context_ok(context))
        return;
    json_t *metadata =
        json_pack("{ss ss so}", "name", "Sprawl", "type", "baselayer", "vector_layers", shortbread_layers());
    char *text = json_text(metadata);
    CityOverview overview = city_overview(&world);
    TileArchive archive = {tiles, count, text, max_zoom, MIN((int)overview.zoom, max_zoom)};
    memcpy(archive.bounds, overview.bounds, sizeof archive.bounds);
    memcpy(archive.centre, overview.centre, sizeof archive.centre);
    pmtiles_write(call->sink, &archive);
    free(text);
    json_decref(metadata);
}

size_t city_archive_memory(const Result *result, const void *options) {
    City city = city_of(result);
    return city_atlas_memory(&city) + TILES_AT_ONCE * WORK_FOR_A_TILE + BYTES_FOR_AN_EDGE * city.edge_count +
           BYTES_FOR_A_BUILDING * city.buildings.count +
           (size_t)(BYTES_FOR_A_SQUARE_KILOMETRE * city.width * city.height / 1e6);
}
