// What a build with GDAL=0 has in place of the readers of shapes.
#include "api/formats/foreign.h"
#include "api/formats/gdal/shapes_read.h"

bool shapes_open(ShapeFile *file, Context *context, const ShapeQuery *query) {
    const char *foreign = foreign_format(query->bytes, query->size);
    *file = (ShapeFile){shape_format_of(query->bytes, query->size)};
    if (foreign)
        return context_fail(context, STATUS_INVALID, "%s", foreign);
    return context_fail(context, STATUS_INVALID,
                        "is %s, which cannot be read: this program was built with GDAL=0",
                        shape_format_name(file->format));
}

void shapes_close(ShapeFile *file) {
}

void shapes_visit(ShapeFile *file, const ShapeVisitor *visitor) {
}

bool shapes_stated_bounds(ShapeFile *file, double bounds[4]) {
    return false;
}

ShapeSurvey shapes_survey(const uint8_t *bytes, size_t size) {
    return (ShapeSurvey){0};
}
