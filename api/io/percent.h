// The percent-encoding of URLs.
#pragma once

#include <stddef.h>

// Decodes each %XX in place, and returns the new length. A '%' without two digits stands for itself.
size_t percent_decode(char *text, size_t length);
