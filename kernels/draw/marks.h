// The kernels that leave a coat's marks on a canvas.
//
// No thread may be left with much to do, whatever the shapes are like. So a thread marks its shape only if
// that is small. It puts a large one in a backlog, for a launch with a thread for each corner. A line that is
// large in its turn goes into a second backlog, for a launch with a thread for each of its pieces. The order
// of a backlog is left to chance, which is harmless since the order of marks cannot matter.
#pragma once

#include "kernels/draw/contours.h"
#include "kernels/draw/line_marks.h"
#include "kernels/draw/shapes.h"

enum {
    CONTOUR_RUN = 8,       // the squares of a field that one thread looks at
    GLYPH_MAX_SIDES = 256, // of one character's outline
};

// Items that each need several threads.
typedef struct {
    uint64_t *tally;         // the number of items in the high half, and of their threads in the low half
    uint32_t *first_threads; // for each item
    uint32_t count;          // the number of items, for the launch that works them off
} Backlog;

typedef struct {
    Coat coat;
    Backlog backlog;
    PixelLine *lines; // those of the backlog
} LineMarkArgs;

typedef struct {
    LineMarkArgs out;
    Viewport viewport;
    Shapes shapes;
    bool are_open;          // whether a ring's last corner is not joined to its first
    uint32_t first, stride; // index i stands for shape first + i * stride
    Backlog backlog;
    uint32_t *large_shapes; // those of the backlog
    uint32_t first_thread;  // of the backlog's, for marks_of_corners
} ShapeMarkArgs;

// A point of a glyph's outline, in font sizes from where the glyph begins.
typedef struct {
    float along, up;
} GlyphPoint;

typedef struct {
    GlyphPoint from, to;
} GlyphSide;

typedef struct {
    PixelPoint origin, along; // the second is one font size in the direction of reading
    uint32_t first_side, side_count;
} PlacedGlyph;

typedef struct {
    LineMarkArgs out;
    const GlyphSide *sides;
    const PlacedGlyph *glyphs;
} GlyphMarkArgs;

typedef struct {
    Coat coat;
    Viewport viewport;
    Contours contours; // whose squares are a few pixels wide at most
} ContourMarkArgs;

// The runs in a row of a field's squares, of which there is one more than of samples.
KERNEL_FN uint32_t contour_row_runs(const SampleGrid *field) {
    return (uint32_t)field->columns / CONTOUR_RUN + 1;
}

KERNEL_DECLARE(marks_of_shapes, ShapeMarkArgs);
KERNEL_DECLARE(marks_of_corners, ShapeMarkArgs);    // for the threads of the shapes' backlog
KERNEL_DECLARE(marks_of_glyphs, GlyphMarkArgs);     // GLYPH_MAX_SIDES indices for each glyph
KERNEL_DECLARE(marks_of_pieces, LineMarkArgs);      // for the threads of the lines' backlog
KERNEL_DECLARE(marks_of_contours, ContourMarkArgs); // for each run, in one more row than there is of samples
