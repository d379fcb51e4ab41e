#include "api/types/segment/image_input.h"

#include "api/formats/gdal/projection.h"
#include "api/formats/image/image_advice.h"
#include "api/formats/image/image_read.h"
#include "api/io/json.h"
#include "api/request/input.h"
#include "engine/image/stack.h"
#include "kernels/math/math.h"

#include <stdio.h>

#define LEAST_STRIP_BYTES ((size_t)8 << 20) // so that opening the files again costs little beside it
#define GRID_TOLERANCE 0.01                 // pixels

// One of the image's files.
typedef struct {
    const Input *input;
    InputName name;
} Part;

static size_t count_parts(const Input *input) {
    return input->kind == INPUT_LIST ? input->count : 1;
}

static Part part_of(const Input *input, size_t index) {
    if (input->kind == INPUT_LIST)
        return (Part){&input->items[index], input_item_name("image", index)};
    return (Part){input, {"image"}};
}

// 0 for all the bands, and -1 for a value that is no band's number.
static int band_of(const Part *part) {
    const json_t *band = json_object_get(part->input->value, "band");
    if (!band || json_is_null(band))
        return 0;
    return json_is_whole(band, 1, IMAGE_MAX_BAND_NUMBER) ? (int)json_number_value(band) : -1;
}

static ImageFile file_of(const Part *part) {
    return (ImageFile){part->input->bytes, part->input->size, part->name.text, band_of(part),
                       .is_for_tiles = true};
}

static bool describe_part(const Part *part, Image *image, Faults *faults) {
    const char *name = part->name.text;
    if (part->input->kind == INPUT_JOB)
        faults_add(faults, name, "is a %s job, not an image; upload its PNG instead", part->input->job_type);
    if (part->input->kind != INPUT_BYTES)
        return false;
    ImageFile file = file_of(part);
    if (file.band < 0) {
        char path[sizeof part->name.text + sizeof "/band"];
        snprintf(path, sizeof path, "%s/band", name);
        faults_add(faults, path, "must be a band's number, counted from 1");
        return false;
    }
    return image_read_header(&file, image, faults) && image_check_size(&file, image, faults);
}

static bool has_same_corners(const Image *one, const Image *other) {
    for (int corner = 0; corner < 3; corner++) {
        double own[] = {corner == 1 ? one->width : 0, corner == 2 ? one->height : 0};
        double point[] = {own[0], own[1]};
        georeference_from_pixel(&one->georeference, point);
        georeference_to_pixel(&other->georeference, point);
        if (!(fabs(point[0] - own[0]) + fabs(point[1] - own[1]) < GRID_TOLERANCE))
            return false;
    }
    return true;
}

// A file that has no grid of its own is taken to lie on the others'.
static bool check_grid(const Image *stack, const Image *image, const char *name, Faults *faults) {
    const Georeference *first = &stack->georeference, *own = &image->georeference;
    if (image->width != stack->width || image->height != stack->height)
        faults_add(faults, name,
                   "is %u x %u pixels, but the files before it are %u x %u; resample them to one grid",
                   image->width, image->height, stack->width, stack->height);
    else if (georeference_is_on_earth(first) && georeference_is_on_earth(own) &&
             !projection_same_system(first->system, own->system))
        faults_add(faults, name,
                   "has another coordinate system than the files before it; warp them to one grid");
    else if (first->has_transform && own->has_transform && !has_same_corners(stack, image))
        faults_add(faults, name, "lies elsewhere than the files before it; warp them to one grid");
    else if (stack->bands + image->bands > IMAGE_MAX_BANDS)
        faults_add(faults, name, "brings the bands to %d, and the limit is %d", stack->bands + image->bands,
                   IMAGE_MAX_BANDS);
    return !faults_mention(faults, "image");
}

// image_read_memory allows for a second copy of the samples. Plain ones that GDAL reads need none.
static size_t pixel_memory_of(const Image *image) {
    bool is_direct = image->notes.window_rows > 0 && !image->has_alpha && !image->notes.has_palette;
    return (image_read_memory(image, 1) - image->notes.decoder_memory) / (is_direct ? 2 : 1);
}

// A strip is twice as tall as the files' own pieces, so that no piece is decoded many times.
static uint32_t least_rows_of(const Image *image, uint32_t window_rows) {
    size_t row_bytes = stack_memory(image) / image->height;
    return (uint32_t)MIN(MAX(2 * (size_t)window_rows, LEAST_STRIP_BYTES / row_bytes), image->height);
}

bool segment_image_describe(const Input *input, SegmentHeader *header, Faults *faults) {
    *header = (SegmentHeader){0};
    uint32_t window_rows = 0;
    for (size_t i = 0; i < count_parts(input); i++) {
        Part part = part_of(input, i);
        Image image;
        if (!describe_part(&part, &image, faults) ||
            (i > 0 && !check_grid(&header->image, &image, part.name.text, faults)))
            return false;
        stack_describe(&header->image, &image);
        header->pixel_memory = MAX(header->pixel_memory, pixel_memory_of(&image));
        header->decoder_memory = MAX(header->decoder_memory, image.notes.decoder_memory);
        window_rows = MAX(window_rows, image.notes.window_rows ? image.notes.window_rows : image.height);
    }
    if (count_parts(input) > 1)
        header->pixel_memory += stack_memory(&header->image) / image_pixels(&header->image);
    header->least_rows = least_rows_of(&header->image, window_rows);
    return true;
}

size_t segment_image_memory(const SegmentHeader *header, uint32_t rows) {
    return (size_t)rows * header->image.width * header->pixel_memory + header->decoder_memory;
}

static bool read_part(Context *context, const Part *part, ImageWindow window, bool advises, Image *image) {
    ImageFile file = file_of(part);
    file.window = window;
    if (!image_read(context, &file, image))
        return false;
    if (!advises)
        return true;
    image_warn_of_pages(context, image, file.name,
                        "if they are channels, save each by itself and give image a list of the files");
    if (image->is_data && !file.band && image_has_graded_alpha(image))
        image_warn_of_alpha(context, file.name,
                            "to use it, give image a list that names the file once for each \"band\"");
    return true;
}

// `window` is all zeros for the whole image.
static bool read_window(Context *context, const Input *input, const SegmentHeader *header, ImageWindow window,
                        bool advises, Image *image) {
    if (count_parts(input) == 1) {
        Part only = part_of(input, 0);
        return read_part(context, &only, window, advises, image);
    }
    *image = header->image;
    image->height = window.height ? window.height : image->height;
    stack_open(context, image);
    int filled = 0;
    for (size_t i = 0; i < input->count && context_ok(context); i++) {
        uint64_t mark = context_mark(context);
        Part part = part_of(input, i);
        Image bands;
        if (!read_part(context, &part, window, advises, &bands))
            return false;
        stack_add(context, image, filled, &bands);
        filled += bands.bands;
        context_release(context, mark);
    }
    return context_ok(context);
}

bool segment_image_read(Context *context, const Input *input, const SegmentHeader *header, Image *image) {
    return read_window(context, input, header, (ImageWindow){0}, true, image);
}

typedef struct {
    const Input *input;
    const SegmentHeader *header;
    bool has_advised;
} StripSource;

// The advice comes once, from the middle of the image, since a scene's edges are often empty.
static bool read_strip(Context *context, void *state, uint32_t top, uint32_t count, Image *rows) {
    StripSource *source = state;
    const Image *image = &source->header->image;
    bool advises = !source->has_advised && top + count > image->height / 2;
    source->has_advised |= advises;
    return read_window(context, source->input, source->header, (ImageWindow){0, top, image->width, count},
                       advises, rows);
}

StripReader segment_image_open(Context *context, const Input *input, const SegmentHeader *header) {
    StripSource *source = CONTEXT_NEW_HOST(context, StripSource, 1);
    if (source)
        *source = (StripSource){input, header};
    return (StripReader){read_strip, source, header->least_rows};
}
