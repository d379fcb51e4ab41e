// The file is its header, the root directory, the metadata, any leaf directories, and the tiles in the order
// of their ids. Directories and the metadata are gzipped.
#include "api/formats/tiles/pmtiles_write.h"

#include "api/io/gzip.h"
#include "kernels/math/math.h"

#include <stdlib.h>

enum {
    HEADER_SIZE = 127,
    VERSION = 3,
    COMPRESSION_GZIP = 2,
    TYPE_MVT = 1,
    // The root must end within the first 16 kB, and an entry takes no more than 11 bytes.
    MOST_ROOT_ENTRIES = 1400,
    LEAF_ENTRIES = 1024,
};

#define DEGREE_PARTS 1e7

// Tiles are numbered zoom by zoom, and within one along a Hilbert curve.
uint64_t pmtiles_id(int zoom, uint32_t column, uint32_t row) {
    uint64_t id = (((uint64_t)1 << 2 * zoom) - 1) / 3;
    for (uint32_t half = (uint32_t)1 << zoom >> 1; half > 0; half /= 2) {
        bool is_east = column & half, is_south = row & half;
        id += (uint64_t)half * half * ((is_east ? 3U : 0U) ^ is_south);
        if (is_south)
            continue;
        uint32_t turned = is_east ? ~row : row;
        row = is_east ? ~column : column;
        column = turned;
    }
    return id;
}

static int compare_ids(const void *one, const void *other) {
    uint64_t a = ((const ArchivedTile *)one)->id, b = ((const ArchivedTile *)other)->id;
    return (a > b) - (a < b);
}

static void write_varint(Sink *sink, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        sink_char(sink, (char)(value | 0x80));
    sink_char(sink, (char)value);
}

// Entries are tiles, or leaves, that lie one after another from `offset` on.
typedef struct {
    const ArchivedTile *entries;
    size_t count;
    uint64_t offset;
    bool are_leaves;
} Directory;

static void write_directory(Sink *sink, const void *state) {
    const Directory *directory = state;
    const ArchivedTile *entries = directory->entries;
    write_varint(sink, directory->count);
    for (size_t at = 0; at < directory->count; at++)
        write_varint(sink, entries[at].id - (at > 0 ? entries[at - 1].id : 0));
    for (size_t at = 0; at < directory->count; at++)
        write_varint(sink, !directory->are_leaves); // how many tiles share the entry
    for (size_t at = 0; at < directory->count; at++)
        write_varint(sink, entries[at].size);
    for (size_t at = 0; at < directory->count; at++)
        write_varint(sink, at > 0 ? 0 : directory->offset + 1); // 0 follows on from the one before
}

static void write_text(Sink *sink, const void *text) {
    sink_text(sink, text);
}

static uint64_t total_size(const ArchivedTile *entries, size_t count) {
    uint64_t size = 0;
    for (size_t at = 0; at < count; at++)
        size += entries[at].size;
    return size;
}

// A gzipped part of the file, in the arena.
static ArchivedTile pack(Context *context, void (*write)(Sink *sink, const void *state), const void *state) {
    SinkMemory memory = gzip_to_memory(context, write, state);
    void *bytes = context_alloc_host(context, memory.size, 1);
    if (bytes)
        memcpy(bytes, memory.bytes, memory.size);
    free(memory.bytes);
    return (ArchivedTile){.bytes = bytes, .size = bytes ? memory.size : 0};
}

// Returns the root's directory.
static Directory pack_leaves(Context *context, const TileArchive *archive) {
    if (archive->count <= MOST_ROOT_ENTRIES)
        return (Directory){archive->tiles, archive->count};
    size_t count = (archive->count + LEAF_ENTRIES - 1) / LEAF_ENTRIES;
    ArchivedTile *leaves = CONTEXT_NEW_HOST(context, ArchivedTile, count);
    Directory leaf = {0};
    for (size_t at = 0; at < count && leaves; at++) {
        leaf = (Directory){archive->tiles + at * LEAF_ENTRIES,
                           MIN(archive->count - at * LEAF_ENTRIES, LEAF_ENTRIES),
                           leaf.offset + total_size(leaf.entries, leaf.count)};
        leaves[at] = pack(context, write_directory, &leaf);
        leaves[at].id = leaf.entries->id;
    }
    return (Directory){leaves, leaves ? count : 0, .are_leaves = true};
}

static void write_number(Sink *sink, uint64_t value, int bytes) {
    for (int at = 0; at < bytes; at++)
        sink_char(sink, (char)(value >> 8 * at));
}

static void write_degrees(Sink *sink, const double *degrees, int count) {
    for (int at = 0; at < count; at++)
        write_number(sink, (uint32_t)math_round(degrees[at] * DEGREE_PARTS), sizeof(uint32_t));
}

static void write_header(Sink *sink, const TileArchive *archive, const uint64_t part_sizes[4]) {
    sink_text(sink, "PMTiles");
    sink_char(sink, VERSION);
    uint64_t offset = HEADER_SIZE;
    for (int part = 0; part < 4; offset += part_sizes[part++]) {
        write_number(sink, offset, sizeof(uint64_t));
        write_number(sink, part_sizes[part], sizeof(uint64_t));
    }
    for (int kind = 0; kind < 3; kind++) // of tiles, of their entries, and of their contents
        write_number(sink, archive->count, sizeof(uint64_t));
    const uint8_t is_in_order = 1, min_zoom = 0;
    const uint8_t traits[] = {is_in_order, COMPRESSION_GZIP, COMPRESSION_GZIP,
                              TYPE_MVT,    min_zoom,         (uint8_t)archive->max_zoom};
    sink_write(sink, traits, sizeof traits);
    write_degrees(sink, archive->bounds, COUNT_OF(archive->bounds));
    sink_char(sink, (char)archive->centre_zoom);
    write_degrees(sink, archive->centre, COUNT_OF(archive->centre));
}

static void write_each(Sink *sink, const ArchivedTile *parts, size_t count) {
    for (size_t at = 0; at < count && sink_ok(sink); at++)
        sink_write(sink, parts[at].bytes, parts[at].size);
}

static void put_in_order(TileArchive *archive) {
    size_t kept = 0;
    for (size_t at = 0; at < archive->count; at++)
        if (archive->tiles[at].size > 0)
            archive->tiles[kept++] = archive->tiles[at];
    archive->count = kept;
    qsort(archive->tiles, kept, sizeof *archive->tiles, compare_ids);
}

void pmtiles_write(Sink *sink, TileArchive *archive) {
    Context *context = sink->context;
    put_in_order(archive);
    Directory root = pack_leaves(context, archive);
    const ArchivedTile head[] = {pack(context, write_directory, &root),
                                 pack(context, write_text, archive->metadata)};
    size_t leaf_count = root.are_leaves ? root.count : 0;
    write_header(sink, archive,
                 (uint64_t[]){head[0].size, head[1].size, total_size(root.entries, leaf_count),
                              total_size(archive->tiles, archive->count)});
    write_each(sink, head, COUNT_OF(head));
    write_each(sink, root.entries, leaf_count);
    write_each(sink, archive->tiles, archive->count);
}
