#include "api/formats/points/table/wkt.h"

#include "kernels/math/math.h"

#include <strings.h>

// Passes over the word, in either case, and the spaces after it.
static bool take(Slice *text, const char *word) {
    if (slice_size(*text) < strlen(word) || strncasecmp(text->at, word, strlen(word)) != 0)
        return false;
    for (text->at += strlen(word); slice_starts(*text, " ");)
        text->at++;
    return true;
}

// PostGIS puts the number of a coordinate system first.
static Slice without_system(Slice cell) {
    const char *end = take(&cell, "SRID=") ? memchr(cell.at, ';', slice_size(cell)) : NULL;
    return (Slice){end ? end + 1 : cell.at, cell.end};
}

int wkt_point(Slice cell, double point[3]) {
    cell = without_system(cell);
    if (!take(&cell, "POINT"))
        return 0;
    bool has_z = take(&cell, "Z"), has_measure = take(&cell, "M");
    if (!take(&cell, "(") || cell.at == cell.end || *--cell.end != ')')
        return 0;
    double values[4];
    int count = 0;
    for (Slice word = slice_word(&cell); word.at < word.end; word = slice_word(&cell))
        if (count == COUNT_OF(values) || !slice_number(word, &values[count++]))
            return 0;
    if (count < 2)
        return 0;
    count = MIN(count, has_measure && !has_z ? 2 : 3);
    memcpy(point, values, (size_t)count * sizeof *point);
    return count;
}

bool wkt_is_shape(Slice cell) {
    cell = without_system(cell);
    take(&cell, "MULTI");
    if (!take(&cell, "POINT") && !take(&cell, "LINESTRING") && !take(&cell, "POLYGON") &&
        !take(&cell, "GEOMETRYCOLLECTION"))
        return false;
    take(&cell, "Z");
    take(&cell, "M");
    return take(&cell, "(") && cell.at < cell.end && cell.end[-1] == ')' && cell.at[0] &&
           strchr("(-.0123456789PLM", cell.at[0]);
}
