#include "engine/draw/lettering.h"

#include <pthread.h>
#include <stb/stb_truetype.h>
#include <unistr.h>

#define CURVE_PIECES 4
#define MIDDLE_HEIGHT 0.34 // of a line of text above its baseline, for a font size of 1

// The Makefile names the font file.
__asm__(".pushsection .rodata\n.balign 16\nsprawl_font:\n.incbin \"" SPRAWL_FONT "\"\n.popsection");
extern const unsigned char sprawl_font[] __attribute__((visibility("hidden")));

// The characters that are set one after another from left to right, and that the font has nearly all of.
static const struct {
    ucs4_t first, last;
} scripts[] = {
    {0x20, 0x7e},     // ASCII
    {0xa0, 0x58f},    // accented Latin, Greek, Cyrillic and Armenian
    {0x10d0, 0x10ff}, // Georgian
    {0x1e00, 0x1fff}, // more Latin, as in Vietnamese, and more Greek
    {0x2010, 0x2027}, // dashes and quotation marks
    {0x2116, 0x2116}, // the numero sign
};

static stbtt_fontinfo font_file;

static void open_font(void) {
    stbtt_InitFont(&font_file, sprawl_font, 0);
}

static const stbtt_fontinfo *font(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_font);
    return &font_file;
}

// Of the font file's coordinates, for a font size of 1.
static double font_unit(void) {
    return stbtt_ScaleForMappingEmToPixels(font(), 1);
}

// Moves `text` past a character, and gives its glyph: 0 if there is none for it. Returns false at the end.
static bool next_glyph(const char **text, int *glyph) {
    ucs4_t character;
    *text = (const char *)u8_next(&character, (const uint8_t *)*text);
    *glyph = 0;
    for (size_t i = 0; i < COUNT_OF(scripts) && *text; i++)
        if (character >= scripts[i].first && character <= scripts[i].last)
            *glyph = stbtt_FindGlyphIndex(font(), (int)character);
    return *text != NULL;
}

static double glyph_advance(int glyph) {
    int advance, bearing;
    stbtt_GetGlyphHMetrics(font(), glyph, &advance, &bearing);
    return advance * font_unit();
}

bool lettering_can_set(const char *text) {
    if (strlen(text) >= LABEL_TEXT_SIZE)
        return false;
    for (int glyph; next_glyph(&text, &glyph);)
        if (glyph == 0)
            return false;
    return true;
}

double lettering_width(const char *text) {
    double width = 0;
    for (int glyph; next_glyph(&text, &glyph);)
        width += glyph_advance(glyph);
    return width;
}

typedef struct {
    bool is_used;
    uint32_t first_side, side_count;
} GlyphOutline;

// The outlines of the glyphs that some labels use, with curves made straight, for a font size of 1.
typedef struct {
    GlyphOutline *outlines; // for each glyph of the font
    GlyphSide *sides;
    uint32_t side_count;
} Typecase;

typedef struct {
    GlyphSide *sides; // with room for GLYPH_MAX_SIDES
    uint32_t count;
    double unit;
    GlyphPoint at;
} GlyphPen;

static void pen_move(GlyphPen *pen, double x, double y, bool draws) {
    GlyphPoint to = {(float)(x * pen->unit), (float)(y * pen->unit - MIDDLE_HEIGHT)};
    if (draws && pen->count < GLYPH_MAX_SIDES)
        pen->sides[pen->count] = (GlyphSide){pen->at, to};
    pen->count += draws;
    pen->at = to;
}

// Returns how many sides it has, though no more than GLYPH_MAX_SIDES are stored.
static uint32_t trace_glyph(int glyph, int curve_pieces, GlyphSide *sides) {
    GlyphPen pen = {sides, .unit = font_unit()};
    stbtt_vertex *vertices = NULL;
    int count = stbtt_GetGlyphShape(font(), glyph, &vertices);
    for (const stbtt_vertex *to = vertices; to && to < vertices + count; to++) {
        for (int piece = 1; to->type == STBTT_vcurve && piece < curve_pieces; piece++) {
            double t = (double)piece / curve_pieces, s = 1 - t;
            pen_move(&pen, s * s * to[-1].x + 2 * s * t * to->cx + t * t * to->x,
                     s * s * to[-1].y + 2 * s * t * to->cy + t * t * to->y, true);
        }
        pen_move(&pen, to->x, to->y, to->type != STBTT_vmove);
    }
    stbtt_FreeShape(font(), vertices);
    return pen.count;
}

// An intricate glyph gets coarser curves, so that it fits.
static void add_outline(Typecase *typecase, int glyph) {
    GlyphOutline *outline = &typecase->outlines[glyph];
    outline->first_side = typecase->side_count;
    for (int pieces = CURVE_PIECES; pieces > 0 && outline->side_count == 0; pieces--) {
        uint32_t count = trace_glyph(glyph, pieces, typecase->sides + outline->first_side);
        outline->side_count = count <= GLYPH_MAX_SIDES ? count : 0;
    }
    typecase->side_count += outline->side_count;
}

// Its sides are NULL if the context has failed.
static Typecase fill_typecase(Context *context, Labels labels) {
    size_t kinds = (size_t)font()->numGlyphs, used = 0;
    Typecase typecase = {CONTEXT_NEW_HOST(context, GlyphOutline, kinds)};
    if (!typecase.outlines)
        return typecase;
    memset(typecase.outlines, 0, kinds * sizeof *typecase.outlines);
    for (size_t i = 0; i < labels.count; i++) {
        const char *text = labels.list[i].text;
        for (int glyph; next_glyph(&text, &glyph);) {
            used += !typecase.outlines[glyph].is_used;
            typecase.outlines[glyph].is_used = true;
        }
    }
    typecase.sides = CONTEXT_NEW_HOST(context, GlyphSide, used * GLYPH_MAX_SIDES);
    for (size_t glyph = 0; glyph < kinds && typecase.sides; glyph++)
        if (typecase.outlines[glyph].is_used)
            add_outline(&typecase, (int)glyph);
    return typecase;
}

// Returns the end of the glyphs that it has placed.
static PlacedGlyph *place_glyphs(const Typecase *typecase, const Label *label, double size,
                                 const Viewport *viewport, PlacedGlyph *out) {
    PixelPoint centre = viewport_to_pixels(viewport, label->centre);
    PixelPoint toward = viewport_to_pixels(viewport, label->toward);
    double x = toward.x - centre.x, y = toward.y - centre.y;
    double scale = size / viewport->pixel / sqrt(x * x + y * y), start = -lettering_width(label->text) / 2;
    PixelPoint along = {x * scale, y * scale};
    const char *text = label->text;
    for (int glyph; next_glyph(&text, &glyph);) {
        *out++ = (PlacedGlyph){{centre.x + start * along.x, centre.y + start * along.y},
                               along,
                               typecase->outlines[glyph].first_side,
                               typecase->outlines[glyph].side_count};
        start += glyph_advance(glyph);
    }
    return out;
}

Lettering lettering_place(Context *context, Labels labels, double size, const Viewport *viewport) {
    size_t most = 0;
    for (size_t i = 0; i < labels.count; i++)
        most += strlen(labels.list[i].text);
    if (most == 0)
        return (Lettering){0};
    Typecase typecase = fill_typecase(context, labels);
    PlacedGlyph *glyphs = CONTEXT_NEW_HOST(context, PlacedGlyph, most), *end = glyphs;
    if (!glyphs || !typecase.sides)
        return (Lettering){0};
    for (size_t i = 0; i < labels.count; i++)
        end = place_glyphs(&typecase, &labels.list[i], size, viewport, end);
    context_free(context, typecase.outlines);
    size_t count = (size_t)(end - glyphs);
    return (Lettering){context_import(context, typecase.sides, typecase.side_count * sizeof(GlyphSide)),
                       context_import(context, glyphs, count * sizeof *glyphs), count};
}
