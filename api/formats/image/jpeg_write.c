// libjpeg-turbo's accurate transform is in integers, so every processor writes the same bytes.
#include "api/formats/image/jpeg_write.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#define QUALITY 80
#define CHUNK_SIZE 4096

typedef struct {
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_destination_mgr destination;
    jmp_buf escape;
    Sink *sink;
    JOCTET chunk[CHUNK_SIZE];
} JpegWriter;

// The settings are fixed, so only an allocation can fail.
static void on_error(j_common_ptr jpeg) {
    JpegWriter *writer = jpeg->client_data;
    context_fail(writer->sink->context, STATUS_OUT_OF_MEMORY, "there is no memory to write a JPEG");
    longjmp(writer->escape, 1);
}

static void begin_chunk(j_compress_ptr jpeg) {
    JpegWriter *writer = jpeg->client_data;
    writer->destination.next_output_byte = writer->chunk;
    writer->destination.free_in_buffer = CHUNK_SIZE;
}

static boolean write_full_chunk(j_compress_ptr jpeg) {
    JpegWriter *writer = jpeg->client_data;
    sink_write(writer->sink, writer->chunk, CHUNK_SIZE);
    begin_chunk(jpeg);
    return TRUE;
}

static void write_last_chunk(j_compress_ptr jpeg) {
    JpegWriter *writer = jpeg->client_data;
    sink_write(writer->sink, writer->chunk, CHUNK_SIZE - writer->destination.free_in_buffer);
}

static void write_file(JpegWriter *writer, const Picture *picture) {
    if (setjmp(writer->escape))
        return;
    j_compress_ptr jpeg = &writer->jpeg;
    jpeg_create_compress(jpeg);
    jpeg->dest = &writer->destination;
    jpeg->image_width = (JDIMENSION)picture->width;
    jpeg->image_height = (JDIMENSION)picture->height;
    jpeg->input_components = 4;
    jpeg->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    jpeg->dct_method = JDCT_ISLOW;
    // Colour keeps its full resolution, or details of a texel or two would run together.
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(jpeg, TRUE);
    for (size_t row = 0; row < jpeg->image_height; row++)
        jpeg_write_scanlines(jpeg, &(JSAMPROW){picture->pixels + 4 * row * jpeg->image_width}, 1);
    jpeg_finish_compress(jpeg);
}

void jpeg_write_picture(Sink *sink, const Picture *picture) {
    JpegWriter writer = {.sink = sink,
                         .destination = {.init_destination = begin_chunk,
                                         .empty_output_buffer = write_full_chunk,
                                         .term_destination = write_last_chunk}};
    writer.jpeg.err = jpeg_std_error(&writer.errors);
    writer.jpeg.client_data = &writer;
    writer.errors.error_exit = on_error;
    write_file(&writer, picture);
    jpeg_destroy_compress(&writer.jpeg);
}
