#include "api/formats/foreign.h"

#include "api/io/slice.h"
#include "kernels/math/math.h"

#include <ctype.h>

enum {
    START_SIZE = 4096, // how much of a file is looked at
    ZIP_NAME_SIZE_AT = 26,
    ZIP_NAME_AT = 30,
    LAS_RECORD_FORMAT_AT = 104,
    LAS_COMPRESSED_BITS = 0xc0,
};

#define REFUSAL(what, advice) "is " what ", which cannot be read; " advice
#define PHOTO(what) REFUSAL(what, "save it as JPEG or PNG")
#define PICTURE(what) REFUSAL(what, "save it as PNG")
#define RASTER(what) REFUSAL(what, "convert it to GeoTIFF, as gdal_translate does")
#define SHAPES(what) REFUSAL(what, "convert it to GeoPackage or GeoJSON, as ogr2ogr does")
#define CLOUD(what) REFUSAL(what, "convert it to LAS or PLY")
#define MODEL(what) REFUSAL(what, "export it as GLB, OBJ or PLY")
#define TABLE(what) REFUSAL(what, "save it as CSV")
#define PACKED(what) REFUSAL(what, "unpack it first")

typedef struct {
    size_t offset;
    const char *bytes;
    size_t size;
    const char *refusal;
} Signature;

#define BYTES(text) text, sizeof(text) - 1

// A signature must be one that no table of points could begin with.
static const Signature signatures[] = {
    {4, BYTES("ftyphei"), PHOTO("a HEIC photo")},
    {4, BYTES("ftyphev"), PHOTO("a HEIC photo")},
    {4, BYTES("ftypavi"), PHOTO("an AVIF image")},
    {4, BYTES("ftypmif1"), PHOTO("a HEIF image (HEIC or AVIF)")},
    {4, BYTES("ftypmsf1"), PHOTO("a HEIF image (HEIC or AVIF)")},
    {4, BYTES("ftypcrx "), PHOTO("a camera's raw photo (CR3)")},
    {4, BYTES("ftypisom"), REFUSAL("an MP4 video", "save a frame as JPEG or PNG")},
    {4, BYTES("ftypmp4"), REFUSAL("an MP4 video", "save a frame as JPEG or PNG")},
    {4, BYTES("ftypqt  "), REFUSAL("a QuickTime video", "save a frame as JPEG or PNG")},
    {0, BYTES("FUJIFILMCCD-RAW"), PHOTO("a camera's raw photo (RAF)")},
    {0, BYTES("\xff\x0a"), PHOTO("a JPEG XL image")},
    {0, BYTES("\0\0\0\x0cJXL "), PHOTO("a JPEG XL image")},
    {0, BYTES("GIF87a"), PICTURE("a GIF image")},
    {0, BYTES("GIF89a"), PICTURE("a GIF image")},
    {0, BYTES("8BPS\0"), PICTURE("a Photoshop file (PSD)")},
    {0, BYTES("gimp xcf "), PICTURE("a GIMP file (XCF)")},
    {0, BYTES("DDS |\0"), PICTURE("a DDS texture")},
    {0, BYTES("\xabKTX "), PICTURE("a KTX texture")},
    {0, BYTES("qoif\0"), PICTURE("a QOI image")},
    {0, BYTES("%PDF-"), REFUSAL("a PDF document", "export its picture as PNG, or its table as CSV")},
    {0, BYTES("%!PS"), PICTURE("a PostScript drawing")},
    {0, BYTES("v/1\x01"), REFUSAL("an OpenEXR image", "save it as TIFF")},
    {0, BYTES("#?RADIANCE"), REFUSAL("a Radiance HDR image", "save it as TIFF")},
    {128, BYTES("DICM\x02\0"), REFUSAL("a DICOM image", "save it as TIFF or PNG")},
    {0, BYTES("SIMPLE  =  "), RASTER("a FITS image")},
    {0, BYTES("CDF\x01"), RASTER("a netCDF file")},
    {0, BYTES("CDF\x02"), RASTER("a netCDF file")},
    {0, BYTES("CDF\x05"), RASTER("a netCDF file")},
    {0, BYTES("\x89HDF"), REFUSAL("an HDF5 or netCDF file", "convert it to GeoTIFF, or its points to NPY")},
    {0, BYTES("\x0e\x03\x13\x01"), RASTER("an HDF4 file")},
    {0, BYTES("GRIB\0"), RASTER("a GRIB file")},
    {0, BYTES("EHFA_HEADER_TAG"), RASTER("an Erdas Imagine file")},
    {0, BYTES("NITF0"), RASTER("a NITF image")},
    {0, BYTES("msid\0"), RASTER("a MrSID image")},
    {0, BYTES("\0\0\x27\x0a"),
     "is one part of a Shapefile, which cannot be read alone; zip the .shp with its .shx, .dbf and .prj"},
    {0, BYTES("PMTiles\x03"), SHAPES("a PMTiles archive")},
    {0, BYTES("\xff\xe0\x04o5m"), REFUSAL("an O5M file", "convert it to OpenStreetMap PBF")},
    {0, BYTES("AutoCAD Binary DXF"), SHAPES("a DXF drawing")},
    {0, BYTES("ASTM-E57"), CLOUD("an E57 scan")},
    {0, BYTES("Kaydara FBX Binary"), MODEL("an FBX model")},
    {0, BYTES("; FBX "), MODEL("an FBX model")},
    {0, BYTES("BLENDER-v"), MODEL("a Blender file")},
    {0, BYTES("BLENDER_v"), MODEL("a Blender file")},
    {0, BYTES("BLENDER17-"), MODEL("a Blender file")},
    {0, BYTES("PXR-USDC"), MODEL("a USD scene")},
    {0, BYTES("#usda "), MODEL("a USD scene")},
    {0, BYTES("#VRML V"), MODEL("a VRML scene")},
    {0, BYTES("# vtk DataFile"), MODEL("a VTK file")},
    {0, BYTES("ISO-10303-21;"), MODEL("a STEP or IFC model")},
    {0, BYTES("3D Geometry File Format"), MODEL("a Rhino model")},
    {0, BYTES("\xff\xfe\xff\x0eS\0k\0"), MODEL("a SketchUp model")},
    {0, BYTES("DRACO\x02"), MODEL("a Draco mesh")},
    {0, BYTES("\xd0\xcf\x11\xe0"), TABLE("an Excel workbook (XLS) or another Office file")},
    {0, BYTES("PAR1\x15"), REFUSAL("a Parquet table", "save it as CSV, or its shapes as GeoPackage")},
    {0, BYTES("ARROW1\0"), TABLE("an Arrow or Feather table")},
    {0, BYTES("MATLAB 5.0 MAT-file"), TABLE("a MATLAB file")},
    {0, BYTES("MATLAB 7.3 MAT-file"), TABLE("a MATLAB file")},
    {0, BYTES("\x80\x04\x95"), REFUSAL("a Python pickle", "save it as NPY or CSV")},
    {0, BYTES("\x80\x05\x95"), REFUSAL("a Python pickle", "save it as NPY or CSV")},
    {0, BYTES("\x1f\x8b"), "is compressed with gzip; unpack it first"},
    {4, BYTES("1AY&SY"), "is compressed with bzip2; unpack it first"},
    {0, BYTES("\xfd\x37zXZ\0"), "is compressed with xz; unpack it first"},
    {0, BYTES("\x28\xb5\x2f\xfd"), "is compressed with Zstandard; unpack it first"},
    {0, BYTES("7z\xbc\xaf"), PACKED("a 7z archive")},
    {0, BYTES("Rar!\x1a"), PACKED("a RAR archive")},
    {257, BYTES("ustar\0"), PACKED("a tar archive")},
    {257, BYTES("ustar  \0"), PACKED("a tar archive")},
};

// Formats that are built on ZIP, XML or JSON are told apart by a word. Each list ends with a NULL word.
typedef struct {
    const char *word, *refusal;
} Keyword;

#define WORKBOOK TABLE("an Excel workbook (XLSX) or another Office file")

// These are looked for in the name of the first member.
static const Keyword zip_words[] = {
    {"[Content_Types].xml", WORKBOOK},
    {"_rels/", WORKBOOK},
    {"docProps/", WORKBOOK},
    {"xl/w", WORKBOOK},
    {"mimetype", TABLE("an OpenDocument file (ODS)")},
    {".kml", SHAPES("a KMZ file")},
    {".npy", REFUSAL("an NPZ archive", "save one of its arrays as NPY")},
    {"3dmodel.model", MODEL("a 3MF model")},
    {".usd", MODEL("a USDZ scene")},
    {".gdb/", SHAPES("a zipped File Geodatabase")},
    {0},
};

static const Keyword xml_words[] = {
    {"<VRTDataset", RASTER("a VRT, a list of other files")},
    {"<OGRVRTDataSource", SHAPES("a VRT, a list of other files")},
    {"<html", "is a web page (HTML), as a failed download often is; send the file itself"},
    {"<svg", PICTURE("an SVG drawing")},
    {"<kml", SHAPES("a KML file")},
    {"<gpx", SHAPES("a GPX file")},
    {"opengis.net/gml", SHAPES("a GML file")},
    {"<LandXML", REFUSAL("a LandXML file", "export its points as CSV")},
    {"<COLLADA", MODEL("a COLLADA model")},
    {"<X3D", MODEL("an X3D scene")},
    {"<VTKFile", MODEL("a VTK file")},
    {"<Workbook", TABLE("an Excel workbook in XML")},
    {0},
};

#define TEXT_GLTF REFUSAL("glTF as text", "export it as GLB, which holds its buffers")

static const Keyword json_words[] = {
    {"\"asset\":{", TEXT_GLTF},           {"\"asset\": {", TEXT_GLTF},
    {"\"asset\" : {", TEXT_GLTF},         {"\"componentType\"", TEXT_GLTF},
    {"\"Topology\"", SHAPES("TopoJSON")}, {"\"esriGeometry", SHAPES("Esri's JSON")},
    {"\"CityJSON\"", MODEL("CityJSON")},  {0},
};

static const char *find_keyword(Slice text, const Keyword *keywords) {
    while (keywords->word && !memmem(text.at, slice_size(text), keywords->word, strlen(keywords->word)))
        keywords++;
    return keywords->refusal;
}

static const char *by_signature(Slice start) {
    for (const Signature *known = signatures; known < signatures + COUNT_OF(signatures); known++)
        if (slice_size(start) >= known->offset + known->size &&
            memcmp(start.at + known->offset, known->bytes, known->size) == 0)
            return known->refusal;
    return NULL;
}

static Slice first_zip_name(Slice start) {
    const uint8_t *size = (const uint8_t *)start.at + ZIP_NAME_SIZE_AT;
    start.at += ZIP_NAME_AT;
    return (Slice){start.at, start.at + MIN(slice_size(start), (size_t)(size[0] | size[1] << 8))};
}

static Slice after_spaces(Slice text) {
    while (text.at < text.end && isspace((unsigned char)*text.at))
        text.at++;
    return text;
}

// Passes over blank lines, and comments in the styles of the shell and of C.
static Slice after_comments(Slice text) {
    for (;;) {
        text = after_spaces(text);
        if (slice_starts(text, "/*")) {
            const char *end = memmem(text.at, slice_size(text), "*/", 2);
            text.at = end ? end + 2 : text.end;
        } else if (slice_starts(text, "#") || slice_starts(text, "//")) {
            slice_line(&text);
        } else {
            return text;
        }
    }
}

// Returns how many numbers the next line holds, or 0 if it holds anything else.
static int take_line_of_numbers(Slice *text) {
    Slice line = slice_line(text);
    int count = 0;
    double number;
    for (Slice word = slice_word(&line); word.at < word.end; word = slice_word(&line), count++)
        if (!slice_number(word, &number))
            return 0;
    return count;
}

static bool is_laz(Slice start) {
    return slice_starts(start, "LASF") && slice_size(start) > LAS_RECORD_FORMAT_AT &&
           memchr(start.at, 0, LAS_RECORD_FORMAT_AT) && start.at[LAS_RECORD_FORMAT_AT] & LAS_COMPRESSED_BITS;
}

// The version, such as AC1027, could also be a point's name, but no table has a NUL after that.
static bool is_dwg(Slice start) {
    const size_t version_size = strlen("AC1027");
    return slice_starts(start, "AC10") && slice_size(start) > version_size && start.at[version_size] == 0;
}

static bool is_dxf(Slice start) {
    Slice code = slice_word(&start);
    if (slice_is(code, "999")) { // a comment, on the next line
        slice_line(&start);
        slice_line(&start);
        code = slice_word(&start);
    }
    return slice_is(code, "0") && slice_is(slice_word(&start), "SECTION") &&
           slice_is(slice_word(&start), "2");
}

static bool is_pcd(Slice start) {
    start = after_comments(start);
    if (slice_starts(start, "VERSION "))
        slice_line(&start);
    return slice_starts(slice_line(&start), "FIELDS ") && slice_starts(start, "SIZE ");
}

// The keyword may have letters before it, as in COFF. The counts of vertices, faces and edges follow it.
static bool is_off(Slice start) {
    start = after_comments(start);
    while (start.at < start.end && *start.at && strchr("STCN", *start.at))
        start.at++;
    if (!slice_starts(start, "OFF"))
        return false;
    start = after_comments((Slice){start.at + strlen("OFF"), start.end});
    return take_line_of_numbers(&start) == 3;
}

// The header has a grid's columns and rows, the scanner's place and three axes, and a matrix.
static bool is_ptx(Slice start) {
    static const int numbers[] = {1, 1, 3, 3, 3, 3, 4, 4, 4, 4};
    for (size_t line = 0; line < COUNT_OF(numbers); line++)
        if (take_line_of_numbers(&start) != numbers[line])
            return false;
    return true;
}

static bool is_netpbm(Slice start) {
    Slice kind = slice_word(&start);
    start = after_comments(start);
    return (slice_is(kind, "P5") || slice_is(kind, "P6")) && take_line_of_numbers(&start) == 2 &&
           take_line_of_numbers(&start) == 1;
}

static bool is_commented_json(Slice start) {
    Slice json = after_comments(start);
    if (json.at == after_spaces(start).at || json.at == json.end)
        return false;
    Slice inside = after_comments((Slice){json.at + 1, json.end});
    if (*json.at == '{')
        return slice_starts(inside, "\"");
    return *json.at == '[' && (slice_starts(inside, "[") || slice_starts(inside, "{"));
}

// It has no header: only two bytes for each height of a square of one degree. Text has no such low bytes.
static bool is_srtm_tile(Slice start, size_t size) {
    const size_t coarse_side = 1201, fine_side = 3601;
    bool has_its_size = size == 2 * coarse_side * coarse_side || size == 2 * fine_side * fine_side;
    return has_its_size && (uint8_t)start.at[0] < '\t' && (uint8_t)start.at[2] < '\t';
}

static const char *by_layout(Slice start) {
    static const struct {
        bool (*matches)(Slice start);
        const char *refusal;
    } layouts[] = {
        {is_laz, REFUSAL("a LAZ point cloud", "unpack it to LAS, as laszip or PDAL does")},
        {is_dwg, REFUSAL("a DWG drawing", "export its shapes as GeoPackage, or its points as CSV")},
        {is_dxf, SHAPES("a DXF drawing")},
        {is_pcd, CLOUD("a PCD point cloud")},
        {is_off, MODEL("an OFF mesh")},
        {is_ptx, CLOUD("a PTX scan")},
        {is_netpbm, PICTURE("a PGM or PPM image")},
        {is_commented_json, "begins with a comment, which JSON does not allow; remove the comment"},
    };
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (layouts[i].matches(start))
            return layouts[i].refusal;
    return NULL;
}

const char *foreign_format(const uint8_t *bytes, size_t size) {
    if (size == 0)
        return NULL;
    Slice start = {(const char *)bytes, (const char *)bytes + MIN(size, START_SIZE)};
    if (slice_starts(start, "PK\3\4") && size > ZIP_NAME_AT)
        return find_keyword(first_zip_name(start), zip_words);
    const char *refusal = by_signature(start);
    if (refusal)
        return refusal;
    start = slice_without_mark(start);
    if (slice_starts(after_spaces(start), "<"))
        return find_keyword(start, xml_words);
    if (slice_starts(after_spaces(start), "{"))
        return find_keyword(start, json_words);
    refusal = by_layout(start);
    return refusal || !is_srtm_tile(start, size) ? refusal : RASTER("an SRTM tile (.hgt)");
}
