// Reads JPEG. By default libjpeg-turbo decodes in integers, so every processor gets the same samples.
#include "api/formats/image/image_decoder.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jerror.h>
#include <jpeglib.h>
#include <libexif/exif-data.h>

#define MAX_SCANS 200 // real files have about ten, and each costs a pass over the whole image

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    ImageDecoder *decoder;
} JpegReader;

static void on_error(j_common_ptr jpeg) {
    JpegReader *reader = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    decoder_fail(reader->decoder, "is a JPEG that cannot be read: %s", message);
    longjmp(reader->escape, 1);
}

// libjpeg only warns of damaged or missing data, and paints that part grey. We make it an error.
static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
                      code == JWRN_MUST_RESYNC))
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg) {
    JpegReader *reader = jpeg->client_data;
    if (reader->jpeg.input_scan_number > MAX_SCANS)
        decoder_fail(reader->decoder, "is a JPEG of more than %d scans, which is the limit", MAX_SCANS);
    if (reader->decoder->why[0] || !context_ok(reader->decoder->context))
        longjmp(reader->escape, 1);
}

static int orientation_of(j_decompress_ptr jpeg) {
    jpeg_saved_marker_ptr marker = jpeg->marker_list;
    while (marker && (marker->data_length < 6 || memcmp(marker->data, "Exif\0", 6) != 0))
        marker = marker->next;
    ExifData *exif = marker ? exif_data_new_from_data(marker->data, marker->data_length) : NULL;
    if (!exif)
        return 1;
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    bool is_sound = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2;
    int orientation = is_sound ? exif_get_short(entry->data, exif_data_get_byte_order(exif)) : 1;
    exif_data_unref(exif);
    return orientation;
}

// Converts from CMYK. Adobe's programs, which write nearly all such files, store the inks inverted.
static void ink_to_rgb(const uint8_t *inks, uint8_t *rgb, size_t count, bool is_inverted) {
    unsigned flip = is_inverted ? 0 : 255;
    for (size_t i = 0; i < count; i++)
        for (size_t band = 0; band < 3; band++)
            rgb[3 * i + band] =
                (uint8_t)(((inks[4 * i + band] ^ flip) * (inks[4 * i + 3] ^ flip) + 127) / 255);
}

static void read_rows(JpegReader *reader) {
    j_decompress_ptr jpeg = &reader->jpeg;
    Image *image = reader->decoder->image;
    JSAMPROW inks = NULL;
    if (jpeg->out_color_space == JCS_CMYK)
        inks = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4 * image->width, 1)[0];
    jpeg->progress = &reader->progress;
    jpeg_start_decompress(jpeg);
    for (size_t row = 0; row < image->height; row++) {
        JSAMPROW out = (JSAMPROW)image->samples + row * image->width * (size_t)image->bands;
        jpeg_read_scanlines(jpeg, inks ? &inks : &out, 1);
        if (inks)
            ink_to_rgb(inks, out, image->width, jpeg->saw_Adobe_marker);
    }
}

static void read_file(JpegReader *reader) {
    if (setjmp(reader->escape))
        return;
    j_decompress_ptr jpeg = &reader->jpeg;
    ImageDecoder *decoder = reader->decoder;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, decoder->file->bytes, decoder->file->size);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, 0xffff);
    jpeg_read_header(jpeg, TRUE);
    decoder->orientation = orientation_of(jpeg);
    decoder->image->width = jpeg->image_width;
    decoder->image->height = jpeg->image_height;
    decoder->image->bands = jpeg->out_color_space == JCS_CMYK ? 3 : jpeg->num_components;
    // A file of several scans, such as a progressive one, has all its coefficients held until the last.
    if (jpeg_has_multiple_scans(jpeg))
        decoder->image->notes.decoder_memory =
            image_pixels(decoder->image) * (size_t)jpeg->num_components * sizeof(JCOEF);
    if (decoder_begin_samples(decoder))
        read_rows(reader);
}

void decode_jpeg(ImageDecoder *decoder) {
    JpegReader reader = {.decoder = decoder, .progress.progress_monitor = on_progress};
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.jpeg.client_data = &reader;
    reader.errors.error_exit = on_error;
    reader.errors.emit_message = on_message;
    read_file(&reader);
    jpeg_destroy_decompress(&reader.jpeg);
}
