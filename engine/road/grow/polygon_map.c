#include "engine/road/grow/polygon_map.h"

#include "kernels/math/math.h"

static size_t row_words(const PolygonMap *map) {
    return (size_t)map->width / 64 + 1;
}

static void begin_polygon(PolygonMap *map) {
    map->top = map->left = INT32_MAX;
    map->bottom = map->right = 0;
}

bool polygon_map_open(PolygonMap *map, Context *context, int width, int height, bool marks_outline) {
    *map = (PolygonMap){.context = context,
                        .width = width,
                        .height = height,
                        .tone = UINT8_MAX,
                        .marks_outline = marks_outline};
    map->pixels = CONTEXT_NEW_ZEROED(context, uint8_t, (size_t)width * height);
    map->crossings = CONTEXT_NEW_ZEROED(context, uint64_t, row_words(map) * height);
    begin_polygon(map);
    return context_ok(context);
}

// Marks the pixels whose insides a piece of an edge passes through.
static void mark_span(PolygonMap *map, int row, double from, double to) {
    double width = map->width;
    int first = (int)CLAMP(MIN(from, to), 0.0, width), end = (int)ceil(CLAMP(MAX(from, to), 0.0, width));
    memset(map->pixels + (size_t)row * map->width + first, map->tone, (size_t)(end - first));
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
                    memset(map->pixels + (size_t)row * map->width + entered, map->tone,
                           (size_t)(column - entered));
                entered = entered < 0 ? column : -1;
            }
        }
    }
    begin_polygon(map);
}

typedef struct {
    double left, right;
} Span;

static void span_include(Span *span, double x) {
    *span = (Span){MIN(span->left, x), MAX(span->right, x)};
}

// A wide line is convex, so each row crosses it once: at the disc around either end, or at its sides.
static Span stroke_span(const double *ends[2], const double side[2], double radius, double y) {
    Span span = {INFINITY, -INFINITY};
    double drop = ends[1][1] - ends[0][1];
    for (int i = 0; i < 2; i++) {
        double rise = y - ends[i][1], sign = i ? 1 : -1;
        if (fabs(rise) <= radius) {
            span_include(&span, ends[i][0] - sqrt(radius * radius - rise * rise));
            span_include(&span, ends[i][0] + sqrt(radius * radius - rise * rise));
        }
        double along = drop != 0 ? (y - ends[0][1] - sign * side[1]) / drop : -1;
        if (along >= 0 && along <= 1)
            span_include(&span, math_mix(ends[0][0], ends[1][0], along) + sign * side[0]);
    }
    return span;
}

void polygon_map_stroke(PolygonMap *map, const double from[2], const double to[2], double radius) {
    double run = to[0] - from[0], drop = to[1] - from[1], length = sqrt(run * run + drop * drop);
    double scale = length > 0 ? radius / length : 0, side[] = {-drop * scale, run * scale};
    double width = map->width, height = map->height, bottom = MIN(MAX(from[1], to[1]) + radius, height);
    if (MAX(from[0], to[0]) + radius < 0 || MIN(from[0], to[0]) - radius > width)
        return;
    for (int row = (int)CLAMP(MIN(from[1], to[1]) - radius, 0.0, height); row < bottom; row++) {
        Span span = stroke_span((const double *[]){from, to}, side, radius, row + 0.5);
        int first = (int)CLAMP(span.left + 0.5, 0.0, width), end = (int)CLAMP(span.right + 0.5, 0.0, width);
        if (first < end)
            memset(map->pixels + (size_t)row * map->width + first, map->tone, (size_t)(end - first));
    }
}
