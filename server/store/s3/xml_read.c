#include "server/store/s3/xml_read.h"

#include "api/io/allocate.h"
#include "kernels/math/math.h"

#include <expat.h>

typedef struct {
    const char *name;
    bool is_inside, is_done;
    char *text;
    size_t length, room;
} XmlSearch;

static void on_start(void *user, const char *name, const char **attributes) {
    XmlSearch *search = user;
    search->is_inside = !search->is_done && strcmp(name, search->name) == 0;
}

static void on_end(void *user, const char *name) {
    XmlSearch *search = user;
    search->is_done |= search->is_inside;
    search->is_inside = false;
}

static void on_text(void *user, const char *text, int length) {
    XmlSearch *search = user;
    size_t kept = search->is_inside ? MIN((size_t)length, search->room - 1 - search->length) : 0;
    memcpy(search->text + search->length, text, kept);
    search->length += kept;
}

bool xml_find_text(const char *document, const char *name, char *text, size_t room) {
    XML_Parser parser = XML_ParserCreate(NULL);
    if (!parser)
        out_of_memory();
    XmlSearch search = {.name = name, .text = text, .room = room};
    XML_SetUserData(parser, &search);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    // S3 sends white space to keep a slow request alive, but XML allows none before its declaration.
    document += strspn(document, " \r\n");
    XML_Parse(parser, document, (int)strlen(document), XML_TRUE);
    XML_ParserFree(parser);
    text[search.is_done ? search.length : 0] = '\0';
    return text[0] != '\0';
}
