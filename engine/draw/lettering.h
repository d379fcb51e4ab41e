// Text as outlines, from a font that is built into the program so that it is the same everywhere.
#pragma once

#include "kernels/draw/marks.h"
#include "kernels/runtime/context.h"

#define LABEL_TEXT_SIZE 80

typedef struct {
    char text[LABEL_TEXT_SIZE]; // UTF-8
    double centre[2];
    double toward[2]; // a point in the direction in which it reads
} Label;

// In host memory, since a picture has room for only so many.
typedef struct {
    const Label *list;
    size_t count;
} Labels;

// In the back end's memory.
typedef struct {
    const GlyphSide *sides;
    const PlacedGlyph *glyphs;
    size_t glyph_count;
} Lettering;

// Places every character of the labels, in the arena. The font size is in the drawing's units.
Lettering lettering_place(Context *context, Labels labels, double size, const Viewport *viewport);

// Whether the text fits a label and has only Latin, Greek, Cyrillic and such characters as need no shaping.
bool lettering_can_set(const char *text);

// For a font size of 1.
double lettering_width(const char *text);
