// Warnings about an image that any job may give. `name` is the parameter's, and `remedy` ends the sentence.
#pragma once

#include "engine/image/image.h"

// Whether much of the image is partly transparent. In a file of measurements that is rather a band which its
// writer has called alpha, as many do with the fourth.
bool image_has_graded_alpha(const Image *image);
void image_warn_of_alpha(Context *context, const char *name, const char *remedy);

// Does nothing if the file has only one page.
void image_warn_of_pages(Context *context, const Image *image, const char *name, const char *remedy);
