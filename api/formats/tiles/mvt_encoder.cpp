// Wraps protozero.
#include "api/formats/tiles/mvt_encoder.h"

#include <protozero/pbf_writer.hpp>

#include <algorithm>
#include <cstring>
#include <new>
#include <string>
#include <unordered_map>
#include <vector>

namespace {

// The fields of vector_tile.proto.
enum : protozero::pbf_tag_type {
    TILE_LAYER = 3,
    LAYER_NAME = 1,
    LAYER_FEATURE = 2,
    LAYER_KEY = 3,
    LAYER_VALUE = 4,
    LAYER_EXTENT = 5,
    LAYER_VERSION = 15,
    FEATURE_ID = 1,
    FEATURE_TAGS = 2,
    FEATURE_TYPE = 3,
    FEATURE_GEOMETRY = 4,
    VALUE_STRING = 1,
    VALUE_DOUBLE = 3,
    VALUE_SINT = 6,
    VALUE_BOOL = 7,
};

constexpr uint32_t FORMAT_VERSION = 2;

// Features in a row mostly share their values, so a key remembers its last one.
struct Key {
    const char *name;
    std::string last_value{};
    uint32_t last_number = 0;
};

} // namespace

struct MvtEncoder {
    bool has_failed = false;
    std::string features, values; // the layer's fields of those kinds
    std::vector<Key> keys;
    std::unordered_map<std::string, uint32_t> value_numbers; // by their encoding
    std::vector<uint32_t> tags;                              // of the feature
    std::string value, tile;
};

// No exception may reach C.
template <typename Step> static void guarded(MvtEncoder *encoder, Step step) {
    try {
        if (!encoder->has_failed)
            step();
    } catch (const std::bad_alloc &) {
        encoder->has_failed = true;
    }
}

static uint32_t key_number(std::vector<Key> &keys, const char *name) {
    auto found = std::find_if(keys.begin(), keys.end(), [&](const Key &key) { return key.name == name; });
    if (found == keys.end())
        found = std::find_if(keys.begin(), keys.end(),
                             [&](const Key &key) { return std::strcmp(key.name, name) == 0; });
    if (found == keys.end())
        found = keys.insert(found, Key{name});
    return static_cast<uint32_t>(found - keys.begin());
}

static uint32_t value_number(MvtEncoder *encoder) {
    auto [entry, is_new] = encoder->value_numbers.try_emplace(encoder->value, encoder->value_numbers.size());
    if (is_new)
        protozero::pbf_writer(encoder->values).add_message(LAYER_VALUE, encoder->value);
    return entry->second;
}

template <typename Encode> static void add_property(MvtEncoder *encoder, const char *name, Encode encode) {
    guarded(encoder, [&] {
        encoder->value.clear();
        encode(protozero::pbf_writer(encoder->value));
        encoder->tags.push_back(key_number(encoder->keys, name));
        Key &key = encoder->keys[encoder->tags.back()];
        if (key.last_value != encoder->value) {
            key.last_number = value_number(encoder);
            key.last_value.swap(encoder->value);
        }
        encoder->tags.push_back(key.last_number);
    });
}

MvtEncoder *mvt_encoder_open() {
    return new (std::nothrow) MvtEncoder;
}

void mvt_encoder_close(MvtEncoder *encoder) {
    delete encoder;
}

void mvt_add_text(MvtEncoder *encoder, const char *key, const char *text) {
    add_property(encoder, key, [&](protozero::pbf_writer &&value) { value.add_string(VALUE_STRING, text); });
}

void mvt_add_integer(MvtEncoder *encoder, const char *key, int64_t number) {
    add_property(encoder, key, [&](protozero::pbf_writer &&value) { value.add_sint64(VALUE_SINT, number); });
}

void mvt_add_real(MvtEncoder *encoder, const char *key, double number) {
    add_property(encoder, key,
                 [&](protozero::pbf_writer &&value) { value.add_double(VALUE_DOUBLE, number); });
}

void mvt_add_boolean(MvtEncoder *encoder, const char *key, bool truth) {
    add_property(encoder, key, [&](protozero::pbf_writer &&value) { value.add_bool(VALUE_BOOL, truth); });
}

void mvt_end_feature(MvtEncoder *encoder, uint32_t id, MvtKind kind, const uint32_t *commands, size_t count) {
    guarded(encoder, [&] {
        protozero::pbf_writer layer(encoder->features);
        protozero::pbf_writer feature(layer, LAYER_FEATURE);
        if (id != MVT_NO_ID)
            feature.add_uint64(FEATURE_ID, id);
        feature.add_packed_uint32(FEATURE_TAGS, encoder->tags.begin(), encoder->tags.end());
        feature.add_enum(FEATURE_TYPE, kind);
        feature.add_packed_uint32(FEATURE_GEOMETRY, commands, commands + count);
        encoder->tags.clear();
    });
}

static void pack_layer(MvtEncoder *encoder, const char *name, uint32_t extent) {
    std::string head;
    protozero::pbf_writer layer(head);
    layer.add_uint32(LAYER_VERSION, FORMAT_VERSION);
    layer.add_string(LAYER_NAME, name);
    layer.add_uint32(LAYER_EXTENT, extent);
    for (const Key &key : encoder->keys)
        layer.add_string(LAYER_KEY, key.name);
    protozero::pbf_writer(encoder->tile)
        .add_bytes_vectored(TILE_LAYER, head, encoder->values, encoder->features);
}

const char *mvt_end_layer(MvtEncoder *encoder, const char *name, uint32_t extent, size_t *size) {
    encoder->tile.clear();
    if (!encoder->features.empty())
        guarded(encoder, [&] { pack_layer(encoder, name, extent); });
    encoder->features.clear();
    encoder->values.clear();
    encoder->keys.clear();
    encoder->value_numbers.clear();
    *size = encoder->tile.size();
    return encoder->has_failed ? nullptr : encoder->tile.data();
}
