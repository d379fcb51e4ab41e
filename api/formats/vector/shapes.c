#include "api/formats/vector/shapes.h"

#include "api/io/slice.h"
#include "kernels/math/math.h"

#include <strings.h>

#define XML_START_SIZE 1024
#define PBF_HEADER_AT 4 // after the size of the first block's header

const ShapeProperty *shape_property(ShapeProperties properties, const char *name) {
    const ShapeProperty *alike = NULL;
    for (size_t i = 0; i < properties.count; i++) {
        const ShapeProperty *property = &properties.list[i];
        if (strcmp(property->name, name) == 0)
            return property;
        if (!alike && strcasecmp(property->name, name) == 0)
            alike = property;
    }
    return alike;
}

ShapeProperty shape_text_property(const char *name, const char *text) {
    Slice rest = slice_of(text), word = slice_word(&rest);
    double number;
    bool is_number = slice_number(word, &number) && isfinite(number) && slice_size(slice_word(&rest)) == 0;
    return (ShapeProperty){name, text, is_number ? number : NAN};
}

static bool is_osm_xml(Slice start) {
    start = slice_without_mark(start);
    if (!slice_starts(slice_word(&(Slice){start.at, start.end}), "<"))
        return false;
    const char *tag = memmem(start.at, slice_size(start), "<osm", strlen("<osm"));
    Slice after = {tag ? tag + strlen("<osm") : start.end, start.end};
    return after.at < after.end && (*after.at == '>' || (unsigned char)*after.at <= ' ');
}

ShapeFormat shape_format_of(const uint8_t *bytes, size_t size) {
    if (size < PBF_HEADER_AT)
        return SHAPES_NONE;
    Slice start = {(const char *)bytes, (const char *)bytes + MIN(size, XML_START_SIZE)};
    if (slice_starts(start, "SQLite format 3"))
        return SHAPES_GEOPACKAGE;
    if (slice_starts(start, "fgb\3fgb"))
        return SHAPES_FLATGEOBUF;
    if (slice_starts(start, "PK\3\4"))
        return SHAPES_ZIP;
    if (slice_starts((Slice){start.at + PBF_HEADER_AT, start.end}, "\n\tOSMHeader"))
        return SHAPES_OSM_PBF;
    return is_osm_xml(start) ? SHAPES_OSM_XML : SHAPES_NONE;
}

const char *shape_format_name(ShapeFormat format) {
    static const char *const names[] = {[SHAPES_GEOPACKAGE] = "a GeoPackage",
                                        [SHAPES_FLATGEOBUF] = "a FlatGeobuf file",
                                        [SHAPES_ZIP] = "a ZIP archive",
                                        [SHAPES_OSM_XML] = "an OpenStreetMap file",
                                        [SHAPES_OSM_PBF] = "an OpenStreetMap file"};
    return names[format];
}
