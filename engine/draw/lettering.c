#include "engine/draw/lettering.h"

#include <assert.h>
#include <pthread.h>
#include <stb/stb_truetype.h>

#define CURVE_PIECES 4
#define MIDDLE_HEIGHT 0.34 // of a line of text above its baseline, for a font size of 1

// The Makefile names the font file.
__asm__(".pushsection .rodata\n.balign 16\nsprawl_font:\n.incbin \"" SPRAWL_FONT "\"\n.popsection");
extern const unsigned char sprawl_font[] __attribute__((visibility("hidden")));

// The outlines of the printable characters, with curves made straight, for a font size of 1.
static struct {
    double advances[GLYPH_KINDS];
    uint32_t first_sides[GLYPH_KINDS], side_counts[GLYPH_KINDS];
    GlyphSide sides[GLYPH_KINDS * GLYPH_MAX_SIDES];
    uint32_t side_count;
} font;

typedef struct {
    double unit; // of the font file's coordinates
    GlyphPoint at;
} GlyphPen;

static void pen_move(GlyphPen *pen, double x, double y, bool draws) {
    GlyphPoint to = {(float)(x * pen->unit), (float)(y * pen->unit - MIDDLE_HEIGHT)};
    if (draws)
        font.sides[font.side_count++] = (GlyphSide){pen->at, to};
    pen->at = to;
}

static void trace_glyph(const stbtt_fontinfo *file, int character) {
    GlyphPen pen = {stbtt_ScaleForMappingEmToPixels(file, 1)};
    stbtt_vertex *vertices = NULL;
    int count = stbtt_GetCodepointShape(file, character, &vertices), advance, bearing;
    font.first_sides[character] = font.side_count;
    for (const stbtt_vertex *to = vertices; to && to < vertices + count; to++) {
        for (int piece = 1; to->type == STBTT_vcurve && piece < CURVE_PIECES; piece++) {
            double t = (double)piece / CURVE_PIECES, s = 1 - t;
            pen_move(&pen, s * s * to[-1].x + 2 * s * t * to->cx + t * t * to->x,
                     s * s * to[-1].y + 2 * s * t * to->cy + t * t * to->y, true);
        }
        pen_move(&pen, to->x, to->y, to->type != STBTT_vmove);
    }
    stbtt_FreeShape(file, vertices);
    font.side_counts[character] = font.side_count - font.first_sides[character];
    assert(font.side_counts[character] <= GLYPH_MAX_SIDES);
    stbtt_GetCodepointHMetrics(file, character, &advance, &bearing);
    font.advances[character] = advance * pen.unit;
}

static void trace_font(void) {
    stbtt_fontinfo file;
    stbtt_InitFont(&file, sprawl_font, 0);
    for (int character = ' '; character <= '~'; character++)
        trace_glyph(&file, character);
}

static int glyph_of(char character) {
    return (unsigned char)character % GLYPH_KINDS;
}

double lettering_width(const char *text) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, trace_font);
    double width = 0;
    for (; *text; text++)
        width += font.advances[glyph_of(*text)];
    return width;
}

// Returns the end of the glyphs that it has placed.
static PlacedGlyph *place_glyphs(const Label *label, double size, const Viewport *viewport,
                                 PlacedGlyph *out) {
    PixelPoint centre = viewport_to_pixels(viewport, label->centre);
    PixelPoint toward = viewport_to_pixels(viewport, label->toward);
    double x = toward.x - centre.x, y = toward.y - centre.y;
    double scale = size / viewport->pixel / sqrt(x * x + y * y), start = -lettering_width(label->text) / 2;
    PixelPoint along = {x * scale, y * scale};
    for (const char *character = label->text; *character; character++) {
        int glyph = glyph_of(*character);
        *out++ = (PlacedGlyph){{centre.x + start * along.x, centre.y + start * along.y},
                               along,
                               font.first_sides[glyph],
                               font.side_counts[glyph]};
        start += font.advances[glyph];
    }
    return out;
}

Lettering lettering_place(Context *context, Labels labels, double size, const Viewport *viewport) {
    size_t count = 0;
    for (size_t i = 0; i < labels.count; i++)
        count += strlen(labels.list[i].text);
    PlacedGlyph *glyphs = CONTEXT_NEW_HOST(context, PlacedGlyph, count), *end = glyphs;
    if (!glyphs || count == 0)
        return (Lettering){0};
    for (size_t i = 0; i < labels.count; i++)
        end = place_glyphs(&labels.list[i], size, viewport, end);
    return (Lettering){context_import(context, font.sides, font.side_count * sizeof(GlyphSide)),
                       context_import(context, glyphs, count * sizeof *glyphs), count};
}
