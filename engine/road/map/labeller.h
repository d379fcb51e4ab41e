// Puts labels on a drawing wherever no earlier one is in the way. They keep apart by marking tiles.
#pragma once

#include "engine/draw/drawing.h"
#include "kernels/road/geometry.h"

#define LABEL_HALO_COLOR 0xffffffdd
#define LABEL_HALO_WIDTH 2.8 // pixels, of both sides together

typedef struct {
    Drawing *drawing;
    uint8_t *taken;
    int columns, rows;
    double margin;     // pixels that labels keep from the picture's sides; the caller may raise it from 0
    Label *next_label; // in a block with room for all that the picture can hold
    Layer *layer;      // that labels are added to
} Labeller;

// Returns false if the context has failed.
bool labeller_open(Labeller *labeller, Context *context, Drawing *drawing);

// Begins a layer of text that is so many pixels high.
void labeller_begin_layer(Labeller *labeller, const char *name, Color color, double pixels);

// In the drawing's units, at the size of the current layer.
double labeller_width(const Labeller *labeller, const char *text);

// Returns whether there was room. Later labels keep `clearance` pixels from it.
bool labeller_place(Labeller *labeller, const char *text, const double centre[2], Vec direction,
                    double clearance);

// The most that placing and painting the labels of a picture takes from the arena.
size_t labeller_memory(const Viewport *viewport);
