// The protocol buffers of a Mapbox Vector Tile 2.1. A feature's properties are added first, and then its
// geometry.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct MvtEncoder MvtEncoder;

// The numbers are the format's.
typedef enum {
    MVT_POINT = 1,
    MVT_LINE = 2,
    MVT_POLYGON = 3,
} MvtKind;

#define MVT_NO_ID UINT32_MAX

MvtEncoder *mvt_encoder_open(void); // NULL if there is no memory
void mvt_encoder_close(MvtEncoder *encoder);

// Keys must last until their layer ends.
void mvt_add_text(MvtEncoder *encoder, const char *key, const char *text);
void mvt_add_integer(MvtEncoder *encoder, const char *key, int64_t number);
void mvt_add_real(MvtEncoder *encoder, const char *key, double number);
void mvt_add_boolean(MvtEncoder *encoder, const char *key, bool truth);
void mvt_end_feature(MvtEncoder *encoder, uint32_t id, MvtKind kind, const uint32_t *commands, size_t count);

// Gives the features since the last layer as a tile of one layer, or as no bytes if there were none. Such
// tiles may be joined. The bytes last until the next call. NULL if memory has run out at any time.
const char *mvt_end_layer(MvtEncoder *encoder, const char *name, uint32_t extent, size_t *size);

#ifdef __cplusplus
}
#endif
