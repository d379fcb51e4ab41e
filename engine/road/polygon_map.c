#include "engine/road/polygon_map.h"

#include "kernels/math.h"

static size_t row_words(const PolygonMap *map) {
    return (size_t)map->width / 64 + 1;
}

static void begin_polygon(PolygonMap *map) {
    map->top = map->left = INT32_MAX;
    map->bottom = map->right = 0;
}

bool polygon_map_open(PolygonMap *map, Context *context, int width, int height, bool marks_outline) {
    *map = (PolygonMap){.context = context, .width = width, .height = height, .marks_outline = marks_outline};
    map->pixels = CONTEXT_NEW_ZEROED(context, uint8_t, (size_t)width * height);
    map->crossings = CONTEXT_NEW_ZEROED(context, uint64_t, row_words(map) * height);
    begin_polygon(map);
    return context_ok(context);
}

// Marks the pixels whose insides a piece of an edge passes through.
static void mark_span(PolygonMap *map, int row, double from, double to) {
    double width = map->width;
    int first = (int)CLAMP(MIN(from, to), 0.0, width), end = (int)ceil(CLAMP(MAX(from, to), 0.0, width));
    memset(map->pixels + (size_t)row * map->width + first, 255, (size_t)(end - first));
}

void polygon_map_edge(PolygonMap *map, const double from[2], const double to[2]) {
    const double *upper = from[1] <= to[1] ? from : to, *lower = from[1] <= to[1] ? to : from;
    double height = map->height, drop = lower[1] - upper[1],
           run = drop > 0 ? (lower[0] - upper[0]) / drop : 0;
    for (int row = (int)CLAMP(upper[1], 0.0, height); row < MIN(lower[1], height); row++) {
        if (map->marks_outline)
            mark_span(map, row, row > upper[1] ? upper[0] + (row - upper[1]) * run : upper[0],
                      row + 1 < lower[1] ? upper[0] + (row + 1 - upper[1]) * run : lower[0]);
        if (row + 0.5 < upper[1] || row + 0.5 >= lower[1])
            continue;
        double x = upper[0] + (row + 0.5 - upper[1]) * run + 0.5;
        int column = (int)CLAMP(x, 0.0, (double)map->width);
        map->crossings[row * row_words(map) + (size_t)column / 64] ^= (uint64_t)1 << column % 64;
        map->top = MIN(map->top, row);
        map->bottom = MAX(map->bottom, row + 1);
        map->left = MIN(map->left, column);
        map->right = MAX(map->right, column);
    }
}

void polygon_map_fill(PolygonMap *map) {
    for (int row = map->top; row < map->bottom; row++) {
        uint64_t *words = map->crossings + row * row_words(map);
        int entered = -1;
        for (int word = map->left / 64; word <= map->right / 64; word++) {
            for (; words[word]; words[word] &= words[word] - 1) {
                int column = 64 * word + __builtin_ctzll(words[word]);
                if (entered >= 0)
                    memset(map->pixels + (size_t)row * map->width + entered, 255, (size_t)(column - entered));
                entered = entered < 0 ? column : -1;
            }
        }
    }
    begin_polygon(map);
}
