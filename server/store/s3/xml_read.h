// Picks values out of the small XML documents that S3 and STS answer with.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Copies the text of the first element called `name`, cut to fit `room`. Returns false, and leaves `text`
// empty, if there is no such element or it has no text.
bool xml_find_text(const char *document, const char *name, char *text, size_t room);
