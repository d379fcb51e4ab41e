// Writes a drawing as SVG, with a group for each layer. Coordinates are in pixels, to two decimals.
#include "api/formats/picture_formats.h"

#include "engine/draw/contour.h"

#define DECIMALS 2

typedef struct {
    Sink *sink;
    const Viewport *viewport;
    const LayerStyle *group; // the style of the first layer in the group that is open
} SvgWriter;

static void write_length(const SvgWriter *writer, const char *name, double length) {
    sink_printf(writer->sink, " %s=\"", name);
    sink_number(writer->sink, length / writer->viewport->pixel, DECIMALS + 1);
    sink_char(writer->sink, '"');
}

static void write_paint(Sink *sink, const char *name, Color color) {
    uint8_t alpha = color_channel(color, 3);
    if (alpha == 0)
        sink_printf(sink, " %s=\"none\"", name);
    else
        sink_printf(sink, " %s=\"#%06x\"", name, color >> 8);
    if (alpha != 0 && alpha != 255)
        sink_printf(sink, " %s-opacity=\"%.3f\"", name, alpha / 255.0);
}

// A layer that shares its group with earlier ones says on each element how it differs from the first.
static void write_own_style(const SvgWriter *writer, const LayerStyle *style) {
    if (style->fill != writer->group->fill)
        write_paint(writer->sink, "fill", style->fill);
    if (style->stroke != writer->group->stroke)
        write_paint(writer->sink, "stroke", style->stroke);
    if (style->width != writer->group->width)
        write_length(writer, "stroke-width", style->width);
}

static void write_place(Sink *sink, PixelPoint place, const char *between) {
    sink_number(sink, place.x, DECIMALS);
    sink_text(sink, between);
    sink_number(sink, place.y, DECIMALS);
}

static void write_point(const SvgWriter *writer, const double *point, const char *between) {
    write_place(writer->sink, viewport_to_pixels(writer->viewport, point), between);
}

static void write_path(const SvgWriter *writer, const Layer *layer, uint32_t shape) {
    Sink *sink = writer->sink;
    const Shapes *shapes = &layer->shapes;
    sink_text(sink, "<path");
    write_own_style(writer, &layer->style);
    if (layer->palette)
        write_paint(sink, "fill", layer->palette[shape % layer->palette_size]);
    if (layer->kind == SHAPE_LINE && color_channel(layer->style.fill, 3))
        sink_text(sink, " fill=\"none\"");
    sink_text(sink, " d=\"");
    uint32_t end_ring = shape_first_ring(shapes, shape + 1);
    for (uint32_t ring = shape_first_ring(shapes, shape); ring < end_ring; ring++) {
        uint32_t begin = shape_ring_start(shapes, ring), end = shape_ring_start(shapes, ring + 1);
        for (uint32_t corner = begin; corner < end; corner++) {
            sink_char(sink, corner == begin ? 'M' : 'L');
            write_point(writer, shape_corner(shapes, corner), " ");
        }
        if (layer->kind == SHAPE_AREA)
            sink_char(sink, 'Z');
    }
    sink_text(sink, "\"/>\n");
}

static void write_dot(const SvgWriter *writer, const Layer *layer, uint32_t shape) {
    sink_text(writer->sink, "<circle cx=\"");
    write_point(writer, shape_corner(&layer->shapes, shape), "\" cy=\"");
    sink_char(writer->sink, '"');
    write_own_style(writer, &layer->style);
    write_length(writer, "r", layer->style.size);
    sink_text(writer->sink, "/>\n");
}

static void write_shapes(const SvgWriter *writer, const Layer *layer) {
    const Shapes *shapes = &layer->shapes;
    const Viewport *viewport = writer->viewport;
    double margin = (layer->style.width + layer->style.size) / viewport->pixel;
    for (uint32_t shape = 0; shape < shapes->count && sink_ok(writer->sink); shape++) {
        if (!shape_is_chosen(shapes, shape) ||
            shape_first_corner(shapes, shape) == shape_first_corner(shapes, shape + 1) ||
            !viewport_shows(viewport, shape_box(shapes, shape, viewport), margin))
            continue;
        (layer->kind == SHAPE_DOT ? write_dot : write_path)(writer, layer, shape);
    }
}

static void write_contours(const SvgWriter *writer, const Layer *layer) {
    Context *context = writer->sink->context;
    for (int level = 0; level < layer->contours.level_count; level++) {
        uint64_t mark = context_mark(context);
        Shapes area = contour_trace(context, &layer->contours.field, contour_level(&layer->contours, level));
        write_shapes(writer, &(Layer){layer->style, SHAPE_AREA, .shapes = area});
        context_release(context, mark);
    }
}

static void write_rectangle(Sink *sink, PixelBox box, Color color) {
    const PixelPoint corners[] = {
        {box.left, box.top}, {box.right, box.top}, {box.right, box.bottom}, {box.left, box.bottom}};
    sink_text(sink, "<path");
    write_paint(sink, "fill", color);
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        sink_text(sink, i == 0 ? " d=\"M" : "L");
        write_place(sink, corners[i], " ");
    }
    sink_text(sink, "Z\"/>\n");
}

// Neighbours in a row that have the same colour become one rectangle.
static void write_squares(Sink *sink, const SquareGrid *squares) {
    double side = squares->side;
    for (int row = 0; row < squares->rows && sink_ok(sink); row++) {
        const Color *colors = squares->colors + (size_t)row * squares->columns;
        for (int begin = 0, end = 0; begin < squares->columns; begin = end) {
            while (end < squares->columns && colors[end] == colors[begin])
                end++;
            if (colors[begin])
                write_rectangle(sink, (PixelBox){begin * side, row * side, end * side, (row + 1) * side},
                                colors[begin]);
        }
    }
}

static void write_label(const SvgWriter *writer, const Label *label, const LayerStyle *style) {
    Sink *sink = writer->sink;
    PixelPoint centre = viewport_to_pixels(writer->viewport, label->centre);
    PixelPoint toward = viewport_to_pixels(writer->viewport, label->toward);
    sink_text(sink, "<text transform=\"translate(");
    write_place(sink, centre, " ");
    sink_text(sink, ") rotate(");
    sink_number(sink, math_atan2(toward.y - centre.y, toward.x - centre.x) / MATH_DEGREE, 1);
    sink_text(sink, ")\" dy=\"0.34em\" paint-order=\"stroke\"");
    write_own_style(writer, style);
    write_length(writer, "font-size", style->size);
    sink_char(sink, '>');
    sink_xml_text(sink, label->text);
    sink_text(sink, "</text>\n");
}

static void open_group(SvgWriter *writer, const LayerStyle *style) {
    Sink *sink = writer->sink;
    writer->group = style;
    sink_printf(sink, "<g id=\"%s\" inkscape:groupmode=\"layer\" inkscape:label=\"%s\"", style->name,
                style->name);
    write_paint(sink, "fill", style->fill);
    write_paint(sink, "stroke", style->stroke);
    write_length(writer, "stroke-width", style->width);
    sink_text(sink, ">\n");
}

static void write_layer(const SvgWriter *writer, const Layer *layer) {
    Sink *sink = writer->sink;
    const LayerStyle *style = &layer->style;
    if (layer->kind == SHAPE_TEXT)
        for (size_t i = 0; i < layer->labels.count; i++)
            write_label(writer, &layer->labels.list[i], style);
    else if (layer->kind == SHAPE_CONTOUR)
        write_contours(writer, layer);
    else if (layer->kind == SHAPE_SQUARE)
        write_squares(sink, &layer->squares);
    else
        write_shapes(writer, layer);
}

void svg_write_drawing(Sink *sink, const Drawing *drawing) {
    const Viewport *viewport = &drawing->viewport;
    sink_printf(
        sink,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" "
        "xmlns:inkscape=\"http://www.inkscape.org/namespaces/inkscape\" "
        "width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" fill-rule=\"evenodd\" stroke-linecap=\"round\" "
        "stroke-linejoin=\"round\" font-family=\"DejaVu Sans, sans-serif\" text-anchor=\"middle\">\n",
        viewport->width, viewport->height, viewport->width, viewport->height);
    if (color_channel(viewport->background, 3)) {
        sink_text(sink, "<rect id=\"background\" width=\"100%\" height=\"100%\"");
        write_paint(sink, "fill", viewport->background);
        sink_text(sink, "/>\n");
    }
    SvgWriter writer = {sink, viewport};
    for (int i = 0; i < drawing->layer_count && context_ok(sink->context);) {
        open_group(&writer, &drawing->layers[i].style);
        for (; i < drawing->layer_count && strcmp(drawing->layers[i].style.name, writer.group->name) == 0;
             i++)
            write_layer(&writer, &drawing->layers[i]);
        sink_text(sink, "</g>\n");
    }
    sink_text(sink, "</svg>\n");
}
