// Reads points from a file in any of the formats that people keep them in. The format is told from the
// content.
#pragma once

#include "api/formats/points/point_file.h"

PointSurvey points_survey(const uint8_t *bytes, size_t size);

// The context must be on the CPU. A failure's message continues the sentence "The file ...".
PointFile points_read(Context *context, const uint8_t *bytes, size_t size, const ColumnChoice *columns);

// Reads only the first `count` points, so that a faulty file can be refused quickly. Returns their
// dimensions, or 0 if it could not tell.
int points_preview(Context *context, const uint8_t *bytes, size_t size, const ColumnChoice *columns,
                   size_t count);

// Reads `count` rows of `width` doubles, whose columns are x, y and z.
PointFile points_of_rows(Context *context, const double *rows, size_t count, int width,
                         const ColumnChoice *columns);
