// Text as outlines, from a font that is built into the program so that it is the same everywhere.
#pragma once

typedef void EdgeVisitor(void *state, double x0, double y0, double x1, double y1);

// In pixels, y down.
typedef struct {
    const char *text;          // ASCII
    double x, y;               // its centre
    double toward_x, toward_y; // a point in the direction in which it reads
    double height;             // the font size
} Lettering;

void lettering_trace(const Lettering *lettering, EdgeVisitor *visit, void *state);

// For a font size of 1.
double lettering_width(const char *text);
