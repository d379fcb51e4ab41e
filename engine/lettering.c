#include "engine/lettering.h"

#include <math.h>
#include <pthread.h>
#include <stb/stb_truetype.h>

#define CURVE_PIECES 4
#define MIDDLE_HEIGHT 0.34 // of a line of text above its baseline, for a font size of 1

// The Makefile names the font file.
__asm__(".pushsection .rodata\n.balign 16\nsprawl_font:\n.incbin \"" SPRAWL_FONT "\"\n.popsection");
extern const unsigned char sprawl_font[] __attribute__((visibility("hidden")));

static stbtt_fontinfo font;
static double font_unit;

static void open_font(void) {
    stbtt_InitFont(&font, sprawl_font, 0);
    font_unit = stbtt_ScaleForMappingEmToPixels(&font, 1);
}

static double advance_of(char character) {
    int advance, bearing;
    stbtt_GetCodepointHMetrics(&font, character, &advance, &bearing);
    return advance * font_unit;
}

double lettering_width(const char *text) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_font);
    double width = 0;
    for (; *text; text++)
        width += advance_of(*text);
    return width;
}

typedef struct {
    const Lettering *lettering;
    double along_x, along_y; // one font size in the direction of reading
    double start;            // of the glyph, in font sizes from the centre
    double x, y;             // where the outline has got to
    EdgeVisitor *visit;
    void *state;
} Pen;

static void pen_move(Pen *pen, double glyph_x, double glyph_y, int draws) {
    double along = pen->start + glyph_x * font_unit, up = glyph_y * font_unit - MIDDLE_HEIGHT;
    double x = pen->lettering->x + along * pen->along_x + up * pen->along_y;
    double y = pen->lettering->y + along * pen->along_y - up * pen->along_x;
    if (draws)
        pen->visit(pen->state, pen->x, pen->y, x, y);
    pen->x = x;
    pen->y = y;
}

static void trace_glyph(Pen *pen, char character) {
    stbtt_vertex *vertices = NULL;
    int count = stbtt_GetCodepointShape(&font, character, &vertices);
    for (const stbtt_vertex *to = vertices; to && to < vertices + count; to++) {
        for (int piece = 1; to->type == STBTT_vcurve && piece < CURVE_PIECES; piece++) {
            double t = (double)piece / CURVE_PIECES, s = 1 - t;
            pen_move(pen, s * s * to[-1].x + 2 * s * t * to->cx + t * t * to->x,
                     s * s * to[-1].y + 2 * s * t * to->cy + t * t * to->y, 1);
        }
        pen_move(pen, to->x, to->y, to->type != STBTT_vmove);
    }
    stbtt_FreeShape(&font, vertices);
}

void lettering_trace(const Lettering *lettering, EdgeVisitor *visit, void *state) {
    double x = lettering->toward_x - lettering->x, y = lettering->toward_y - lettering->y;
    double scale = lettering->height / sqrt(x * x + y * y);
    Pen pen = {lettering,      x * scale,     y * scale, -lettering_width(lettering->text) / 2,
               .visit = visit, .state = state};
    for (const char *character = lettering->text; *character; character++) {
        trace_glyph(&pen, *character);
        pen.start += advance_of(*character);
    }
}
