// Opens a Shapefile in a ZIP archive. Only its own parts are unpacked, into the arena and under names of our
// own, so GDAL sees neither the other members nor any name from the archive.
#include "api/formats/foreign.h"
#include "api/formats/gdal/shapes_source.h"

#include <ogr_api.h>
#include <strings.h>
#include <zip.h>

#define MAX_UNPACKED_MB 512
// Beyond this size a Shapefile may be only so many times as large as its archive. A table of blank text packs
// to about a hundredth, and a file of zeros to a thousandth.
#define ANY_PACKING_MB 32
#define MAX_PACKING 300
#define EXTENSION_SIZE 4 // with its point
#define POSITION_SIZE 16
#define READ_SIZE ((size_t)4 << 20)

typedef enum {
    PART_SHP,
    PART_SHX,
    PART_PRJ,
    PART_DBF,
    PART_CPG,
    PART_COUNT
} Part;

static const char *const extensions[PART_COUNT] = {"shp", "shx", "prj", "dbf", "cpg"};

static zip_t *open_archive(const uint8_t *bytes, size_t size) {
    zip_source_t *buffer = zip_source_buffer_create(bytes, size, false, NULL);
    zip_t *archive = buffer ? zip_open_from_source(buffer, ZIP_RDONLY, NULL) : NULL;
    if (!archive)
        zip_source_free(buffer);
    return archive;
}

// macOS adds a file whose name begins with "._" for each real one.
static bool is_part(const char *name, Part part) {
    size_t length = name ? strlen(name) : 0;
    if (length <= EXTENSION_SIZE || name[length - EXTENSION_SIZE] != '.')
        return false;
    return strcasecmp(name + length - EXTENSION_SIZE + 1, extensions[part]) == 0 && !strstr(name, "/._") &&
           strncmp(name, "._", 2) != 0;
}

// Returns the chosen Shapefile's name in the archive, without its extension; or NULL on failure.
static const char *choose_stem(ShapeSource *source, zip_t *archive, const ShapeQuery *query) {
    Context *context = source->context;
    size_t members = (size_t)zip_get_num_entries(archive, 0), count = 0;
    const char **stems = CONTEXT_NEW_HOST(context, const char *, members);
    for (size_t i = 0; i < members && context_ok(context); i++) {
        const char *name = zip_get_name(archive, i, 0);
        size_t length = is_part(name, PART_SHP) ? strlen(name) - EXTENSION_SIZE : 0;
        char *stem = length ? CONTEXT_NEW_HOST(context, char, length + 1) : NULL;
        if (stem) {
            snprintf(stem, length + 1, "%s", name);
            stems[count++] = stem;
        }
    }
    const char *foreign = foreign_format(query->bytes, query->size);
    if (count == 0) {
        context_fail(context, STATUS_INVALID, "%s",
                     foreign ? foreign : "is a ZIP archive with no Shapefile in it; unpack it first");
        return NULL;
    }
    size_t chosen = source_choose(source, stems, count, query->layer);
    return context_ok(context) ? stems[chosen] : NULL;
}

// A part that the archive lacks is left without a name.
static void find_parts(zip_t *archive, const char *stem, zip_stat_t parts[PART_COUNT]) {
    size_t members = (size_t)zip_get_num_entries(archive, 0), length = strlen(stem);
    for (size_t i = 0; i < members; i++) {
        const char *name = zip_get_name(archive, i, 0);
        if (!name || strlen(name) != length + EXTENSION_SIZE || strncasecmp(name, stem, length) != 0)
            continue;
        for (Part part = 0; part < PART_COUNT; part++)
            if (is_part(name, part) && (!parts[part].name || strncmp(name, stem, length) == 0))
                zip_stat_index(archive, i, 0, &parts[part]);
    }
}

static size_t most_unpacked(size_t archive_size) {
    return CLAMP(MAX_PACKING * archive_size, (size_t)ANY_PACKING_MB << 20, (size_t)MAX_UNPACKED_MB << 20);
}

static bool check_parts(ShapeSource *source, const zip_stat_t parts[PART_COUNT], size_t archive_size) {
    double size = 0;
    for (Part part = 0; part < PART_COUNT; part++)
        size += (double)parts[part].size;
    if (size > (double)most_unpacked(archive_size))
        return context_fail(source->context, STATUS_TOO_LARGE,
                            "is a ZIP archive whose Shapefile unpacks to more than the limit of %d MB, or of "
                            "%d times the archive's size; convert it to GeoPackage",
                            MAX_UNPACKED_MB, MAX_PACKING);
    return parts[PART_SHX].name ||
           context_fail(
               source->context, STATUS_INVALID,
               "is a ZIP archive whose Shapefile has no .shx; zip the .shp with its .shx, .dbf and .prj");
}

// No more is unpacked than the archive says the member holds. The last read checks the member's CRC.
static const char *unpack(Context *context, zip_t *archive, const zip_stat_t *part) {
    char *bytes = CONTEXT_NEW_HOST(context, char, part->size + 1);
    zip_file_t *member = bytes ? zip_fopen_index(archive, part->index, 0) : NULL;
    if (!member) {
        context_fail(context, STATUS_INVALID, "is a ZIP archive that cannot be unpacked: %s",
                     zip_strerror(archive));
        return NULL;
    }
    size_t size = 0;
    zip_int64_t got = 1;
    while (got > 0 && size <= part->size && context_ok(context)) {
        got = zip_fread(member, bytes + size, MIN(part->size + 1 - size, READ_SIZE));
        size += (size_t)MAX(got, 0);
    }
    zip_fclose(member);
    if (got < 0 || size != part->size)
        context_fail(context, STATUS_INVALID, "is a ZIP archive that is damaged");
    return context_ok(context) ? bytes : NULL;
}

static bool lend_parts(ShapeSource *source, zip_t *archive, const ShapeQuery *query) {
    const char *stem = choose_stem(source, archive, query);
    zip_stat_t parts[PART_COUNT] = {0};
    if (!stem)
        return false;
    find_parts(archive, stem, parts);
    if (!check_parts(source, parts, query->size))
        return false;
    GdalPath path = gdal_new_path(extensions[PART_SHP]);
    for (Part part = 0; part < (query->reads_properties ? PART_COUNT : PART_DBF); part++) {
        const char *bytes = parts[part].name ? unpack(source->context, archive, &parts[part]) : NULL;
        memcpy(strrchr(path.text, '.') + 1, extensions[part], EXTENSION_SIZE);
        if (bytes)
            source_lend(source, path, bytes, parts[part].size);
    }
    return context_ok(source->context);
}

bool shapefile_open(ShapeSource *source, const ShapeQuery *query) {
    zip_t *archive = open_archive(query->bytes, query->size);
    if (!archive)
        return context_fail(source->context, STATUS_INVALID, "is a ZIP archive that is damaged or cut short");
    bool is_lent = lend_parts(source, archive, query);
    zip_discard(archive);
    if (!is_lent)
        return false;
    source->dataset = gdal_open(source->lent[PART_SHP].text, "ESRI Shapefile", GDAL_OF_VECTOR, NULL);
    if (!source->dataset)
        return source_fail(source);
    if (!source_choose_layer(source, NULL))
        return false;
    source->has_loose_rings =
        wkbFlatten(OGR_L_GetGeomType(source->layer)) == wkbPolygon; // unlike a multipatch
    return true;
}

// The layer is not known here, so each part counts as the largest of its kind.
ShapeSurvey shapefile_survey(const uint8_t *bytes, size_t size) {
    zip_t *archive = open_archive(bytes, size);
    size_t largest[PART_COUNT] = {0}, most = most_unpacked(size), sum = 0;
    if (!archive)
        return (ShapeSurvey){0};
    zip_stat_t member;
    for (size_t i = 0; zip_stat_index(archive, i, 0, &member) == 0; i++)
        for (Part part = 0; part < PART_COUNT; part++)
            if (is_part(member.name, part))
                largest[part] = MAX(largest[part], MIN(member.size, most));
    zip_discard(archive);
    for (Part part = 0; part < PART_COUNT; part++)
        sum += largest[part];
    // One shape may be all of the .shp, and GDAL holds it in up to three forms.
    return (ShapeSurvey){largest[PART_SHP] / POSITION_SIZE, MIN(sum, most) + 3 * largest[PART_SHP]};
}
