// The image readers alone, which is hundreds of times quicker than through a request. What they read must be
// what the header promised, since memory is reserved by that.
#include "tests/fuzz/fuzz.h"

#include "api/formats/image/image_read.h"

#define MAX_PIXELS ((size_t)1 << 18)
#define MAX_DECODER_MEMORY ((size_t)64 << 20)

static void try_file(const ImageFile *file) {
    Image header, image;
    if (!image_read_header(file, &header, NULL) || image_pixels(&header) > MAX_PIXELS ||
        header.notes.decoder_memory > MAX_DECODER_MEMORY)
        return;
    Context context;
    context_open(&context, backend_cpu(), 1);
    if (image_read(&context, file, &image)) {
        REQUIRE(image.width == header.width && image.height == header.height);
        REQUIRE(image.bands == header.bands && image.type == header.type);
        REQUIRE(image.has_alpha == header.has_alpha && image.has_alpha == (image.alpha != NULL));
        uint8_t is_void;
        image_find_voids(&image, image.nodata, image_pixels(&image) - 1, 1, &is_void);
    }
    context_close(&context);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    try_file(&(ImageFile){bytes, size, "image"});
    try_file(&(ImageFile){bytes, size, "image", .band = 1 + (int)(size % 4)});
    return 0;
}
