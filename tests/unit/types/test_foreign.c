// Formats that are not read are named, and files that only resemble them are not.
#include "tests/unit/support.h"

#include "api/formats/foreign.h"

typedef struct {
    const char *bytes;
    size_t size;
    const char *word; // that the refusal holds
} Sample;

#define BYTES(text) text, sizeof(text) - 1
#define ZIP(name_size) "PK\3\4\x14\0\0\0\x08\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0" name_size "\0\0\0"

static const Sample foreign[] = {
    {BYTES("\0\0\0\x18\x66typheic\0\0\0\0mif1heic"), "HEIC"},
    {BYTES("\0\0\0\x1c\x66typavif"), "AVIF"},
    {BYTES("GIF89a\1\0\1\0"), "GIF"},
    {BYTES("%PDF-1.7\n"), "PDF"},
    {BYTES("\x89HDF\r\n\x1a\n"), "netCDF"},
    {BYTES("\0\0\x27\x0a\0\0\0\0"), "zip the .shp"},
    {BYTES("Kaydara FBX Binary  \0"), "FBX"},
    {BYTES("ASTM-E57\1\0\0\0"), "E57"},
    {BYTES("AC1027\0\0\0\0\0"), "DWG"},
    {BYTES("BZh91AY&SY"), "bzip2"},
    {BYTES("  0\r\nSECTION\r\n  2\r\nHEADER\r\n"), "DXF"},
    {BYTES("999\nmade by dxflib\n0\nSECTION\n2\nHEADER\n"), "DXF"},
    {BYTES("# .PCD v0.7\nVERSION 0.7\nFIELDS x y z\nSIZE 4 4 4\n"), "PCD"},
    {BYTES("OFF\n12 0 0\n1 2 3\n"), "OFF"},
    {BYTES("# a cube\nCOFF\n# counts\n8 6 12\n"), "OFF"},
    {BYTES("OFF490 518 0\n"), "OFF"},
    {BYTES("2\n2\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n1 2 3 0.5\n"), "PTX"},
    {BYTES("P5\n# grey\n2 2\n255\n\1\2\3\4"), "PGM"},
    {BYTES("\xef\xbb\xbf<?xml version=\"1.0\"?>\n<kml xmlns=\"\">"), "KML"},
    {BYTES("<VRTDataset rasterXSize=\"1\">"), "VRT"},
    {BYTES("\n<!DOCTYPE html>\n<html><svg>"), "HTML"},
    {BYTES("{\"asset\": {\"version\": \"2.0\"}}"), "GLB"},
    {BYTES("// made by hand\n[[0, 0], [1, 1]]"), "comment"},
    {BYTES("/* a\nlake */ {\"type\": \"Polygon\"}"), "comment"},
    {BYTES(ZIP("\x13") "[Content_Types].xml"), "XLSX"},
    {BYTES(ZIP("\x09") "arr_0.npy"), "NPZ"},
};

static const Sample others[] = {
    {BYTES("")},
    {BYTES("OFFSET,x,y\n1,2,3\n")},
    {BYTES("OFF 1.5 2.5\nON 3.5 4.5\n")},
    {BYTES("AC1027,1,2\n")},
    {BYTES("P5 1 2\nP6 3 4\n")},
    {BYTES("0 SECTION 1 2\n")},
    {BYTES("3\n4\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n")},
    {BYTES("# a survey\n[2020 season]\nx,y\n1,2\n")},
    {BYTES("[[0, 0], [1, 1]]")},
    {BYTES("<?xml version=\"1.0\"?>\n<osm version=\"0.6\">")},
    {BYTES(ZIP("\x08") "lake.shp.npy")},
};

static void foreign_formats_are_named(void **state) {
    for (const Sample *sample = foreign; sample < foreign + COUNT_OF(foreign); sample++) {
        const char *refusal = foreign_format((const uint8_t *)sample->bytes, sample->size);
        if (!refusal || !strstr(refusal, sample->word))
            fail_msg("wanted %s, and got %s", sample->word, refusal ? refusal : "nothing");
    }
}

static void files_that_resemble_them_are_not(void **state) {
    for (const Sample *sample = others; sample < others + COUNT_OF(others); sample++) {
        const char *refusal = foreign_format((const uint8_t *)sample->bytes, sample->size);
        if (refusal)
            fail_msg("%s %s", sample->bytes, refusal);
    }
}

static void only_a_compressed_las_file_is_laz(void **state) {
    const size_t record_format_at = 104;
    uint8_t header[227] = "LASF";
    header[record_format_at] = 3;
    assert_null(foreign_format(header, sizeof header));
    header[record_format_at] |= 0x80;
    assert_non_null(strstr(foreign_format(header, sizeof header), "LAZ"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(foreign_formats_are_named),
        cmocka_unit_test(files_that_resemble_them_are_not),
        cmocka_unit_test(only_a_compressed_las_file_is_laz),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
