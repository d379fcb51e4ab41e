#include "api/formats/svg.h"

#include "kernels/math.h"

#define DECIMALS 2

typedef struct {
    Sink *sink;
    const Viewport *viewport;
    Layer layer;
    bool in_layer;
} Writer;

static void write_length(const Writer *writer, const char *name, double length) {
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

static void write_point(const Writer *writer, const double *point, const char *between) {
    double x, y;
    viewport_to_pixels(writer->viewport, point, &x, &y);
    sink_number(writer->sink, x, DECIMALS);
    sink_text(writer->sink, between);
    sink_number(writer->sink, y, DECIMALS);
}

static void end_layer(Writer *writer) {
    if (writer->in_layer)
        sink_text(writer->sink, "</g>\n");
}

static void begin_layer(void *state, const Layer *layer) {
    Writer *writer = state;
    end_layer(writer);
    writer->layer = *layer;
    writer->in_layer = true;
    sink_printf(writer->sink, "<g id=\"%s\" inkscape:groupmode=\"layer\" inkscape:label=\"%s\"", layer->name,
                layer->name);
    write_paint(writer->sink, "fill", layer->fill);
    write_paint(writer->sink, "stroke", layer->stroke);
    write_length(writer, "stroke-width", layer->width);
    sink_text(writer->sink, ">\n");
}

static void write_path(const Writer *writer, const Shape *shape) {
    Sink *sink = writer->sink;
    sink_text(sink, "<path");
    if (shape->fill)
        write_paint(sink, "fill", shape->fill);
    if (shape->kind == SHAPE_LINE && color_channel(writer->layer.fill, 3))
        sink_text(sink, " fill=\"none\"");
    sink_text(sink, " d=\"");
    const double *point = shape->points;
    for (size_t ring = 0; ring < shape_ring_count(shape); ring++) {
        for (size_t i = 0; i < shape_ring_size(shape, ring); i++, point += 2) {
            sink_char(sink, i == 0 ? 'M' : 'L');
            write_point(writer, point, " ");
        }
        sink_text(sink, shape->kind == SHAPE_AREA ? "Z" : "");
    }
    sink_text(sink, "\"/>\n");
}

static void write_dots(const Writer *writer, const Shape *shape) {
    for (size_t i = 0; i < shape->count; i++) {
        sink_text(writer->sink, "<circle cx=\"");
        write_point(writer, shape->points + 2 * i, "\" cy=\"");
        sink_char(writer->sink, '"');
        write_length(writer, "r", writer->layer.size);
        sink_text(writer->sink, "/>\n");
    }
}

static void write_text(const Writer *writer, const Shape *shape) {
    Sink *sink = writer->sink;
    double x, y, toward_x, toward_y;
    viewport_to_pixels(writer->viewport, shape->points, &x, &y);
    viewport_to_pixels(writer->viewport, shape->points + 2, &toward_x, &toward_y);
    sink_text(sink, "<text transform=\"translate(");
    write_point(writer, shape->points, " ");
    sink_text(sink, ") rotate(");
    sink_number(sink, math_atan2(toward_y - y, toward_x - x) / MATH_DEGREE, 1);
    sink_text(sink, ")\" dy=\"0.34em\" paint-order=\"stroke\"");
    write_length(writer, "font-size", writer->layer.size);
    sink_char(sink, '>');
    sink_xml_text(sink, shape->text);
    sink_text(sink, "</text>\n");
}

static void take_shape(void *state, const Shape *shape) {
    if (shape->kind == SHAPE_DOTS)
        write_dots(state, shape);
    else if (shape->kind == SHAPE_TEXT)
        write_text(state, shape);
    else
        write_path(state, shape);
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
    Writer writer = {.sink = sink, .viewport = viewport};
    if (context_ok(sink->context))
        drawing->emit(sink->context, drawing->model, viewport,
                      &(DrawingSink){begin_layer, take_shape, &writer});
    end_layer(&writer);
    sink_text(sink, "</svg>\n");
}
