/* Convex polygons in a picture, and cutting them with straight lines. */
#ifndef DIO_POLYGON_H
#define DIO_POLYGON_H

#include "core/buffer.h"

typedef struct {
  double x, y;
} dio_point;

/* a x + b y + c. It is a plane's depth at each point, or a side: the points where it is positive.
 */
typedef struct {
  double a, b, c;
} dio_linear;

static inline double dio_linear_at(dio_linear f, dio_point p) {
  return f.a * p.x + f.b * p.y + f.c;
}

/* Further corners are dropped, which leaves a polygon convex. */
enum { DIO_MOST_CORNERS = 128 };

typedef struct {
  size_t count;
  dio_point corners[DIO_MOST_CORNERS];
} dio_polygon;

typedef struct {
  dio_point low, high;
} dio_box;

static inline bool dio_boxes_meet(dio_box a, dio_box b) {
  return a.low.x < b.high.x && b.low.x < a.high.x && a.low.y < b.high.y && b.low.y < a.high.y;
}

dio_box dio_box_around(const dio_point *points, size_t count);

/* Positive if the corners turn from +X toward +Y. */
double dio_polygon_area(const dio_polygon *polygon);

/* Keeps what lies on all the sides. False if that is too little to see. */
bool dio_polygon_clip(dio_polygon *polygon, const dio_linear *sides, size_t count);

/* The same for a box. */
bool dio_polygon_crop(dio_polygon *polygon, dio_box box);

/* Polygons that do not overlap, one after another. */
typedef struct {
  struct {
    dio_point *items;
    size_t count, capacity;
  } corners;
  struct dio_piece {
    size_t first, count;
    dio_box box;
  } * items;
  size_t count, capacity;
} dio_pieces;

/* These two return false when memory runs out. */
bool dio_pieces_add(dio_pieces *pieces, const dio_polygon *polygon);

/* Takes away what lies on all the sides, which is within `box`. */
bool dio_pieces_subtract(dio_pieces *pieces, const dio_linear *sides, size_t count, dio_box box);

void dio_pieces_get(const dio_pieces *pieces, size_t index, dio_polygon *polygon);
void dio_pieces_free(dio_pieces *pieces);

/* A stretch of a line, where 0 is its start and 1 its end. It is empty unless from < to. */
typedef struct {
  double from, to;
} dio_stretch;

/* The part of `within` that lies on all the sides. */
dio_stretch dio_line_clip(dio_point start, dio_point end, dio_stretch within,
                          const dio_linear *sides, size_t count);

void dio_box_sides(dio_box box, dio_linear sides[4]);

#endif
