// The window is cut into slabs of whole strips or tiles, so that none is decoded twice.
#include "api/formats/gdal/raster_samples.h"

#include "api/formats/gdal/raster_coding.h"
#include "kernels/math/math.h"

#define SLAB_BYTES ((size_t)1 << 20)

typedef struct {
    ImageDecoder *decoder;
    const RasterSource *source;
    GDALDatasetH *datasets; // for each thread; NULL until it needs one
    uint32_t slab_rows, first_slab;
    atomic_bool has_failed;
} SlabPass;

// Reads a box of the file, whose first pixel goes to `pixel` of the image.
static bool read_box(const SlabPass *pass, GDALDatasetH dataset, ImageWindow box, size_t pixel) {
    const RasterSource *source = pass->source;
    const Image *image = pass->decoder->image;
    int x = (int)box.x, y = (int)box.y, width = (int)box.width, height = (int)box.height;
    GSpacing size = (GSpacing)decoder_pixel_size(pass->decoder);
    if (GDALDatasetRasterIOEx(dataset, GF_Read, x, y, width, height, (char *)image->samples + pixel * size,
                              width, height, source->type, source->band_count, (int *)source->bands, size,
                              size * image->width, (GSpacing)sample_size(image->type), NULL) != CE_None)
        return false;
    if (!source->has_mask)
        return true;
    GDALRasterBandH mask = GDALGetMaskBand(GDALGetRasterBand(dataset, source->bands[0]));
    return GDALRasterIOEx(mask, GF_Read, x, y, width, height, image->alpha + pixel, width, height, GDT_Byte,
                          1, image->width, NULL) == CE_None;
}

static bool read_rows(const SlabPass *pass, GDALDatasetH dataset, size_t slab) {
    const Image *image = pass->decoder->image;
    const ImageWindow *window = &pass->decoder->file->window;
    size_t start = (pass->first_slab + slab) * pass->slab_rows;
    uint32_t top = (uint32_t)MAX(start, window->y);
    uint32_t rows = (uint32_t)MIN(start + pass->slab_rows, (size_t)window->y + image->height) - top;
    uint32_t columns = MIN(image->width, (uint32_t)GDALGetRasterXSize(dataset) - window->x);
    size_t pixel = (size_t)(top - window->y) * image->width;
    return read_box(pass, dataset, (ImageWindow){window->x, top, columns, rows}, pixel) &&
           (columns == image->width ||
            read_box(pass, dataset, (ImageWindow){0, top, image->width - columns, rows}, pixel + columns));
}

static void read_slab(void *state, size_t slab, int thread) {
    SlabPass *pass = state;
    if (pass->has_failed)
        return;
    gdal_begin();
    GDALDatasetH *dataset = &pass->datasets[thread];
    if (!*dataset)
        *dataset = gdal_open(pass->source->path.text, pass->source->driver, GDAL_OF_RASTER, NULL);
    if (*dataset)
        raster_keep_as_stored(*dataset);
    if (*dataset && read_rows(pass, *dataset, slab))
        GDALFlushCache(*dataset);
    else if (!atomic_exchange(&pass->has_failed, true))
        decoder_fail(pass->decoder, "is %s that cannot be read: %s", pass->decoder->format->name,
                     gdal_error());
}

void raster_read_samples(ImageDecoder *decoder, const RasterSource *source) {
    Context *context = decoder->context;
    Image *image = decoder->image;
    size_t piece_bytes = (size_t)source->piece_rows * image->width * decoder_pixel_size(decoder);
    SlabPass pass = {
        decoder, source,
        context_alloc_host_filled(context, (size_t)context_threads(context), sizeof(GDALDatasetH), 0),
        .slab_rows = source->piece_rows * (uint32_t)MAX(SLAB_BYTES / piece_bytes, 1)};
    if (source->has_mask)
        image->alpha = CONTEXT_NEW_HOST(context, uint8_t, image_pixels(image));
    if (!context_ok(context))
        return;
    pass.first_slab = decoder->file->window.y / pass.slab_rows;
    size_t slabs = (decoder->file->window.y + image->height - 1) / pass.slab_rows - pass.first_slab + 1;
    if (raster_can_be_shared(source->dataset))
        context_parallel(context, slabs, read_slab, &pass);
    else
        for (size_t slab = 0; slab < slabs && context_ok(context); slab++)
            read_slab(&pass, slab, 0);
    for (int thread = 0; thread < context_threads(context); thread++)
        if (pass.datasets[thread])
            GDALClose(pass.datasets[thread]);
    context_free(context, pass.datasets);
}
