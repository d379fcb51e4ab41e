#include "api/formats/gdal/shapes_source.h"

#include "api/io/slice.h"

#include <ogr_api.h>
#include <strings.h>

#define LIST_SIZE 280

const char *source_lend(ShapeSource *source, GdalPath path, const void *bytes, size_t size) {
    VSIFCloseL(VSIFileFromMemBuffer(path.text, (GByte *)bytes, size, false));
    source->lent[source->lent_count] = path;
    source->lent_bytes[source->lent_count] = bytes;
    return source->lent[source->lent_count++].text;
}

bool source_fail(ShapeSource *source) {
    return context_fail(source->context, STATUS_INVALID, "is %s that cannot be read: %s",
                        shape_format_name(source->format), gdal_error());
}

static void list_names(const char *const *names, size_t count, char *list, size_t room) {
    size_t used = 0, i = 0;
    for (; i < count && used < LIST_SIZE; i++) {
        char name[EXCERPT_SIZE];
        slice_excerpt(slice_of(names[i]), name);
        used += (size_t)snprintf(list + used, room - used, "%s\"%s\"", i ? ", " : "", name);
    }
    snprintf(list + used, room - used, i < count ? " and more" : "%s", "");
}

size_t source_choose(ShapeSource *source, const char *const *names, size_t count, const char *wanted) {
    size_t found = 0, matches = 0;
    for (size_t i = 0; i < count; i++) {
        const char *slash = strrchr(names[i], '/');
        if (wanted && strcmp(names[i], wanted) == 0)
            return i;
        if (!wanted || strcasecmp(slash ? slash + 1 : names[i], wanted) == 0) {
            found = i;
            matches++;
        }
    }
    if (matches == 1)
        return found;
    char list[LIST_SIZE + 2 * EXCERPT_SIZE], name[EXCERPT_SIZE];
    list_names(names, count, list, sizeof list);
    slice_excerpt(slice_of(wanted ? wanted : ""), name);
    if (wanted)
        context_fail(source->context, STATUS_INVALID, "has %s layer \"%s\"; its layers are %s",
                     matches ? "more than one" : "no", name, list);
    else
        context_fail(source->context, STATUS_INVALID,
                     "has %zu layers: %s; pick one with \"layer\" beside the reference", count, list);
    return 0;
}

static bool has_lines(OGRLayerH layer) {
    OGRwkbGeometryType type = wkbFlatten(OGR_L_GetGeomType(layer));
    return OGR_GT_IsCurve(type) || OGR_GT_IsSubClassOf(type, wkbMultiCurve);
}

// NULL unless exactly one has lines.
static const char *find_layer_of_lines(OGRLayerH *layers, size_t count) {
    const char *name = NULL;
    for (size_t i = 0; i < count; i++) {
        if (name && has_lines(layers[i]))
            return NULL;
        name = has_lines(layers[i]) ? OGR_L_GetName(layers[i]) : name;
    }
    return name;
}

bool source_choose_layer(ShapeSource *source, const char *wanted) {
    Context *context = source->context;
    size_t all = (size_t)GDALDatasetGetLayerCount(source->dataset), count = 0;
    OGRLayerH *layers = CONTEXT_NEW_HOST(context, OGRLayerH, all);
    const char **names = CONTEXT_NEW_HOST(context, const char *, all);
    for (size_t i = 0; i < all && context_ok(context); i++) {
        layers[count] = GDALDatasetGetLayer(source->dataset, (int)i);
        names[count] = OGR_L_GetName(layers[count]);
        count += OGR_L_GetGeomType(layers[count]) != wkbNone;
    }
    if (count == 0)
        return context_fail(context, STATUS_INVALID, "is %s with no layer of shapes",
                            shape_format_name(source->format));
    if (!wanted && source->wants_lines)
        wanted = find_layer_of_lines(layers, count);
    source->layer = layers[source_choose(source, names, count, wanted)];
    return context_ok(context);
}
