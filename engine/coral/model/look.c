#include "engine/coral/model/look.h"

#include "engine/coral/model/moulded.h"
#include "engine/coral/mould/traits.h"

#define CLASSIC_COLOR 0xf2705cff
#define USUAL_GRAIN 1.3F // sites: paint is mottled as on a coral of particles if a mould's grain is this

// Polyps on a coral of particles are so many sites apart, and more on a large one.
#define PARTICLE_SPACING 1.0F
#define SPACING_POWER 0.3
#define TEXELS_FOR_A_POLYP 420 // with the gaps between the charts

static const struct {
    SkinKind kind;
    float spacing; // in a mould's grains
    float steepness;
} skins[CORAL_FORM_COUNT] = {
    [CORAL_CLASSIC] = {SKIN_CUPS, 1, 0.8F},        [CORAL_BRANCHING] = {SKIN_CUPS, 1.3F, 0.8F},
    [CORAL_TABLE] = {SKIN_CUPS, 1.4F, 0.8F},       [CORAL_FAN] = {SKIN_PITS, 1.8F, 1.5F},
    [CORAL_MASSIVE] = {SKIN_CELLS, 0.42F, 1},      [CORAL_COLUMN] = {SKIN_FURROWS, 0.3F, 1.1F},
    [CORAL_STAGHORN] = {SKIN_CUPS, 1.25F, 1.1F},   [CORAL_BRAIN] = {SKIN_RIBS, 0.36F, 0.8F},
    [CORAL_CAULIFLOWER] = {SKIN_CUPS, 0.5F, 0.8F}, [CORAL_PLATE] = {SKIN_CUPS, 1.6F, 0.8F},
    [CORAL_REEF] = {SKIN_PITS, 0.8F, 2},
};

// A reef that is one body has the look of its first colony.
static const MouldPart *part_of(const CoralShape *shape) {
    return shape->part ? shape->part : coral_shape_mould(shape).parts;
}

// The rock keeps its own colour.
static Color color_of(const CoralShape *shape) {
    const MouldPart *part = part_of(shape);
    if (part && (!shape->color || part->form == CORAL_REEF))
        return part->color;
    return shape->color                   ? shape->color
           : shape->form == CORAL_CLASSIC ? CLASSIC_COLOR
                                          : mould_traits(shape->form)->colors[0];
}

CoralPaint coral_shape_paint(const CoralShape *shape) {
    return (CoralPaint){color_of(shape), (uint32_t)shape->seed,
                        coral_shape_is_moulded(shape) ? USUAL_GRAIN / part_of(shape)->grain : 1};
}

static float spacing_of(const CoralShape *shape) {
    if (coral_shape_is_moulded(shape))
        return skins[part_of(shape)->form].spacing * part_of(shape)->grain;
    double size = (double)result_rows(shape->result, "parents") / CORAL_USUAL_PARTICLES;
    return PARTICLE_SPACING * (float)math_pow(MAX(size, 1), SPACING_POWER);
}

// Only a mould has the ridges that ribs lie across.
Skin coral_shape_skin(const CoralShape *shape) {
    if (!shape->has_polyps)
        return (Skin){SKIN_NONE};
    if (!coral_shape_is_moulded(shape)) {
        CoralForm form = shape->form == CORAL_BRAIN ? CORAL_MASSIVE : shape->form;
        return (Skin){skins[form].kind, spacing_of(shape), skins[form].steepness};
    }
    const MouldPart *part = part_of(shape);
    return (Skin){skins[part->form].kind, spacing_of(shape), skins[part->form].steepness, part->origin};
}

double coral_shape_texels(const CoralShape *shape) {
    double spacing = spacing_of(shape);
    return TEXELS_FOR_A_POLYP * coral_shape_area(shape) / (spacing * spacing);
}
