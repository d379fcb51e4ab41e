#include "api/types/road/maps/map_tone.h"

#include "api/io/json.h"

#define CHUNK 4096 // pixels that a thread takes at a time
#define HUGE_SAMPLE 1e30
// A mark for a gap is taken for one only if it is this far from every other sample.
#define MARK_DISTANCE 500

// A picture's white is the greatest sample of its type. Measurements have no such value, so for them it is
// the greatest in the data.
static bool is_measured(const Image *image) {
    return image->is_data && georeference_is_on_earth(&image->georeference);
}

static bool has_fixed_white(const Image *image, const MapKeys *keys) {
    return keys->has_range || keys->reads_alpha ||
           (!is_measured(image) && (image->type == SAMPLE_U8 || image->type == SAMPLE_U16));
}

static bool holds_heights(const RoadRequest *request, MapKind kind) {
    return kind == MAP_ELEVATION && !request->elevation_range;
}

// In eight bits the greatest only tells a mask of 0 and 1 from the rest, for which the window will do.
bool tone_needs_whole(const RoadRequest *request, MapKind kind, const Image *header, const MapKeys *keys) {
    return !has_fixed_white(header, keys) && header->type != SAMPLE_U8 &&
           (!holds_heights(request, kind) || keys->inverts);
}

// The brightness of a pixel in the image's own units. Grey is exact, whether stored as one band or three.
static double brightness(const Image *image, size_t pixel) {
    double first = image_sample(image, pixel, 0);
    if (image->bands < 3)
        return first;
    return first + 0.587 * (image_sample(image, pixel, 1) - first) +
           0.114 * (image_sample(image, pixel, 2) - first);
}

// Both encodings hold one number in the three bytes.
static double encoded_number(const Image *image, size_t pixel) {
    const uint8_t *color = (const uint8_t *)image->samples + pixel * (size_t)image->bands;
    return color[0] << 16 | color[1] << 8 | color[2];
}

// Gives each pixel's one number, or NAN if it has no data.
static void read_samples(const Tone *tone, size_t first, size_t count, double *samples) {
    const Image *image = tone->image;
    if (tone->keys.reads_alpha)
        for (size_t i = 0; i < count; i++)
            samples[i] = image->alpha ? image->alpha[first + i] : UINT8_MAX;
    else if (image->bands == 1)
        image_get_samples(image, first, count, samples);
    else
        for (size_t i = 0; i < count; i++)
            samples[i] =
                tone->keys.encoding ? encoded_number(image, first + i) : brightness(image, first + i);
    uint8_t is_void[CHUNK];
    if (image_find_voids(image, image->nodata, first, count, is_void))
        for (size_t i = 0; i < count; i++)
            samples[i] = is_void[i] ? NAN : samples[i];
}

// Whether a sample of heights is one that programs write for a gap, often without saying so. The high ones
// may be the white of a map that is spread over elevation_range.
static bool looks_like_mark(const Tone *tone, double sample) {
    if (!tone->gives_heights || !tone->image->is_data)
        return false;
    if (sample < 0)
        return sample == -999 || sample == -9999 || sample == INT16_MIN || sample == -INT16_MAX ||
               sample == -99999 || sample == -999999 || sample == INT32_MIN || sample < -HUGE_SAMPLE;
    return sample > HUGE_SAMPLE ||
           (tone->holds_heights && (sample == INT16_MAX || sample == UINT16_MAX || sample == 99999));
}

static void read_values(const Tone *tone, size_t first, size_t count, double *values) {
    double low = tone->least - MARK_DISTANCE, high = tone->greatest + MARK_DISTANCE;
    double scale = tone->scale, offset = tone->offset;
    read_samples(tone, first, count, values);
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        double value = values[i] * scale + offset;
        values[i] = ((values[i] < low) | (values[i] > high)) ? NAN : value;
    }
}

double tone_value(const Tone *tone, size_t pixel) {
    double value;
    read_values(tone, pixel, 1, &value);
    return value;
}

typedef struct {
    const Tone *tone;
    double (*ranges)[2]; // for each chunk
    void *out;
} TonePass;

static size_t count_chunks(const Image *image) {
    return (image_pixels(image) + CHUNK - 1) / CHUNK;
}

static size_t chunk_size(const Image *image, size_t chunk) {
    return MIN(CHUNK, image_pixels(image) - chunk * CHUNK);
}

static void survey_chunk(void *state, size_t chunk, int thread) {
    const TonePass *pass = state;
    size_t count = chunk_size(pass->tone->image, chunk);
    double samples[CHUNK], least = INFINITY, greatest = -INFINITY;
    read_samples(pass->tone, chunk * CHUNK, count, samples);
    for (size_t i = 0; i < count; i++) {
        if ((samples[i] < least || samples[i] > greatest) && !looks_like_mark(pass->tone, samples[i])) {
            least = MIN(least, samples[i]);
            greatest = MAX(greatest, samples[i]);
        }
    }
    pass->ranges[chunk][0] = least;
    pass->ranges[chunk][1] = greatest;
}

static void survey(Context *context, Tone *tone) {
    size_t chunks = count_chunks(tone->image);
    TonePass pass = {tone, context_alloc_host(context, chunks, sizeof *pass.ranges)};
    context_parallel(context, chunks, survey_chunk, &pass);
    tone->least = INFINITY;
    tone->greatest = -INFINITY;
    for (size_t i = 0; i < chunks && context_ok(context); i++) {
        tone->least = MIN(tone->least, pass.ranges[i][0]);
        tone->greatest = MAX(tone->greatest, pass.ranges[i][1]);
    }
    context_free(context, pass.ranges);
}

static void choose_scale(Tone *tone) {
    const ImageNotes *notes = &tone->image->notes;
    if (tone->keys.encoding) {
        bool is_terrarium = tone->keys.encoding == ENCODING_TERRARIUM;
        tone->scale = is_terrarium ? 1.0 / 256 : 0.1;
        tone->offset = is_terrarium ? -32768 : -10000;
    } else if (!tone->keys.reads_alpha) {
        double unit = tone->holds_heights && notes->height_unit > 0 ? notes->height_unit : 1;
        tone->scale = unit * (notes->scale != 0 ? notes->scale : 1);
        tone->offset = unit * notes->offset;
    }
}

static double white_sample(const Tone *tone) {
    const Image *image = tone->image;
    if (has_fixed_white(image, &tone->keys))
        return image->type == SAMPLE_U8 || tone->keys.reads_alpha ? UINT8_MAX : UINT16_MAX;
    if (tone->greatest <= 0 || (!is_measured(image) && tone->greatest < 1))
        return 1;
    // Eight bits run to 255, unless they are a mask of 0 and 1, which is common.
    return image->type == SAMPLE_U8 && tone->greatest > 1 ? UINT8_MAX : tone->greatest;
}

Tone tone_of(Context *context, const RoadRequest *request, MapKind kind, const Image *image,
             const MapKeys *keys) {
    Tone tone = {image,      *keys,        kind == MAP_ELEVATION, holds_heights(request, kind),
                 .scale = 1, .least = NAN, .greatest = NAN};
    choose_scale(&tone);
    if (!has_fixed_white(image, keys) || tone.holds_heights || (tone.gives_heights && image->is_data))
        survey(context, &tone);
    tone.black = keys->black;
    tone.white = keys->has_range ? keys->white : white_sample(&tone) * tone.scale + tone.offset;
    if (!isnormal(tone.white - tone.black))
        tone.white = 1;
    tone.black_height = request->elevation_range ? json_number_at(request->elevation_range, 0) : tone.black;
    tone.white_height = request->elevation_range ? json_number_at(request->elevation_range, 1) : tone.white;
    return tone;
}

// A pixel that is transparent or has no data counts as black. A gap in measured heights is different: black
// would make a pit of it, so it stays NAN, and their alpha only marks such gaps.
static void read_shares(const Tone *tone, size_t first, size_t count, double *shares) {
    const Image *image = tone->image;
    bool keeps_gaps =
        tone->gives_heights && (image->is_data || tone->holds_heights) && !tone->keys.reads_alpha;
    bool fades = image->alpha && !keeps_gaps && !tone->keys.band && !tone->keys.reads_alpha;
    double black = tone->black, span = tone->white - tone->black, gap = keeps_gaps ? NAN : 0;
    read_values(tone, first, count, shares);
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        double share = (shares[i] - black) / span;
        shares[i] = share == share ? share : gap;
    }
    for (size_t i = 0; fades && i < count; i++)
        shares[i] *= image->alpha[first + i] / 255.0;
    for (size_t i = 0; tone->keys.inverts && i < count; i++)
        shares[i] = 1 - shares[i];
}

static void put_heights(const Tone *tone, const double *shares, size_t count, float *heights) {
    double black = tone->black_height, white = tone->white_height;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        double height = math_mix(black, white, shares[i]);
        height = height < -ROAD_MAX_HEIGHT ? -ROAD_MAX_HEIGHT : height; // in this order, so that NAN stays
        heights[i] = (float)(height > ROAD_MAX_HEIGHT ? ROAD_MAX_HEIGHT : height);
    }
}

static void apply_chunk(void *state, size_t chunk, int thread) {
    const TonePass *pass = state;
    size_t first = chunk * CHUNK, count = chunk_size(pass->tone->image, chunk);
    double shares[CHUNK];
    read_shares(pass->tone, first, count, shares);
    if (pass->tone->gives_heights) {
        put_heights(pass->tone, shares, count, (float *)pass->out + first);
        return;
    }
    uint8_t *bytes = (uint8_t *)pass->out + first;
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)(255 * CLAMP(shares[i], 0.0, 1.0) + 0.5);
}

static bool changes_nothing(const Tone *tone) {
    const Image *image = tone->image;
    return image->type == SAMPLE_U8 && image->bands == 1 && !image->alpha && isnan(image->nodata) &&
           !tone->gives_heights && !tone->keys.inverts && !tone->keys.reads_alpha && tone->scale == 1 &&
           tone->offset == 0 && tone->black == 0 && tone->white == UINT8_MAX;
}

void *tone_apply(Context *context, const Tone *tone) {
    if (changes_nothing(tone))
        return tone->image->samples;
    const Image *image = tone->image;
    size_t size = tone->gives_heights ? sizeof(float) : 1;
    // Each chunk is read before it is written, so samples of the same size can make way for the map.
    bool is_in_place = image->bands == 1 && sample_size(image->type) == size;
    TonePass pass = {tone,
                     .out = is_in_place ? image->samples : context_alloc(context, image_pixels(image), size)};
    context_parallel(context, count_chunks(image), apply_chunk, &pass);
    return pass.out;
}
