/* The stage's specks as coloured cells. Their size in bytes is bounded by the picture's area,
 * however many specks there are. */
#include "cli/stage.h"

#include <math.h>

enum { EMPTY = -1 };

/* The colour 0xRGB of the nearest speck that shows in a cell. */
static int color_of(const dio_stage *stage, double samples_each, long column, long row) {
  size_t left = (size_t)((double)column * samples_each), top = (size_t)((double)row * samples_each);
  size_t span = (size_t)ceil(samples_each);
  const dio_sample *nearest = NULL;
  for (size_t y = top; y < top + span && y < stage->rows; y++)
    for (size_t x = left; x < left + span && x < stage->columns; x++) {
      const dio_sample *sample = &stage->samples[y * stage->columns + x];
      if (sample->solid && stage->solids.items[sample->solid - 1].finish == DIO_SPECK &&
          (!nearest || sample->depth > nearest->depth))
        nearest = sample;
    }
  if (!nearest)
    return EMPTY;
  uint32_t color = dio_shaded(stage->solids.items[nearest->solid - 1].color, nearest->shade);
  int coarse = 0;
  for (unsigned channel = 0; channel < 3; channel++)
    coarse |= (int)((color >> 8 * channel & 255) + 8) / 17 << 4 * channel;
  return coarse;
}

bool dio_stage_mosaic(const dio_stage *stage, unsigned size, dio_buffer paths[DIO_MOSAIC_COLORS]) {
  struct pen {
    long column, row;
  } pens[DIO_MOSAIC_COLORS] = {0};
  long columns = (long)ceil(stage->frame.high.x / size);
  for (long row = 0; (double)(row * size) < stage->frame.high.y; row++) {
    int color = EMPTY;
    for (long start = 0, column = 0; column <= columns; column++) {
      int next = column < columns ? color_of(stage, size * stage->density, column, row) : EMPTY;
      if (next == color)
        continue;
      if (color != EMPTY) {
        long move[] = {start - pens[color].column, row - pens[color].row}, length = column - start;
        if (!dio_path_append(&paths[color], 'm', move, 2) ||
            !dio_path_append(&paths[color], 'h', &length, 1))
          return false;
        pens[color] = (struct pen){column, row};
      }
      color = next;
      start = column;
    }
  }
  return true;
}
