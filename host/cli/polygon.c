#include "cli/polygon.h"

#include <math.h>

/* In pixels, and square pixels. */
static const double TOUCHING = 1e-6, SMALLEST_AREA = 1e-3;

dio_box dio_box_around(const dio_point *points, size_t count) {
  dio_box box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
  for (const dio_point *p = points; p < points + count; p++) {
    box.low = (dio_point){p->x < box.low.x ? p->x : box.low.x, p->y < box.low.y ? p->y : box.low.y};
    box.high =
        (dio_point){p->x > box.high.x ? p->x : box.high.x, p->y > box.high.y ? p->y : box.high.y};
  }
  return box;
}

void dio_box_sides(dio_box box, dio_linear sides[4]) {
  sides[0] = (dio_linear){1, 0, -box.low.x};
  sides[1] = (dio_linear){-1, 0, box.high.x};
  sides[2] = (dio_linear){0, 1, -box.low.y};
  sides[3] = (dio_linear){0, -1, box.high.y};
}

double dio_polygon_area(const dio_polygon *polygon) {
  const dio_point *p = polygon->corners;
  double twice = 0;
  for (size_t i = 2; i < polygon->count; i++)
    twice += (p[i - 1].x - p[0].x) * (p[i].y - p[0].y) - (p[i - 1].y - p[0].y) * (p[i].x - p[0].x);
  return twice / 2;
}

static void copy(dio_polygon *to, const dio_point *corners, size_t count) {
  to->count = count;
  memcpy(to->corners, corners, count * sizeof *corners);
}

static void append(dio_polygon *polygon, dio_point corner) {
  if (polygon->count < DIO_MOST_CORNERS)
    polygon->corners[polygon->count++] = corner;
}

static double least_on(const dio_polygon *polygon, dio_linear side) {
  double least = INFINITY;
  for (size_t i = 0; i < polygon->count; i++) {
    double value = dio_linear_at(side, polygon->corners[i]);
    least = value < least ? value : least;
  }
  return least;
}

static void keep_side(dio_polygon *polygon, dio_linear side) {
  if (least_on(polygon, side) >= 0)
    return;
  dio_polygon kept;
  kept.count = 0;
  for (size_t i = 0; i < polygon->count; i++) {
    dio_point p = polygon->corners[i], q = polygon->corners[(i + 1) % polygon->count];
    double here = dio_linear_at(side, p), next = dio_linear_at(side, q);
    if (here >= 0)
      append(&kept, p);
    if ((here > 0 && next < 0) || (here < 0 && next > 0)) {
      double share = here / (here - next);
      append(&kept, (dio_point){p.x + (q.x - p.x) * share, p.y + (q.y - p.y) * share});
    }
  }
  copy(polygon, kept.corners, kept.count);
}

bool dio_polygon_clip(dio_polygon *polygon, const dio_linear *sides, size_t count) {
  for (size_t i = 0; i < count && polygon->count > 0; i++)
    keep_side(polygon, sides[i]);
  return fabs(dio_polygon_area(polygon)) > SMALLEST_AREA;
}

bool dio_polygon_crop(dio_polygon *polygon, dio_box box) {
  dio_linear sides[4];
  dio_box_sides(box, sides);
  return dio_polygon_clip(polygon, sides, 4);
}

bool dio_pieces_add(dio_pieces *pieces, const dio_polygon *polygon) {
  if (!DIO_RESERVE(pieces, 1) || !DIO_RESERVE(&pieces->corners, polygon->count))
    return false;
  pieces->items[pieces->count++] = (struct dio_piece){
      pieces->corners.count, polygon->count, dio_box_around(polygon->corners, polygon->count)};
  memcpy(pieces->corners.items + pieces->corners.count, polygon->corners,
         polygon->count * sizeof(dio_point));
  pieces->corners.count += polygon->count;
  return true;
}

void dio_pieces_get(const dio_pieces *pieces, size_t index, dio_polygon *polygon) {
  copy(polygon, pieces->corners.items + pieces->items[index].first, pieces->items[index].count);
}

/* Adds what is left of `rest` around the hole, a slice for each side that borders the hole. */
static bool add_around(dio_pieces *pieces, dio_polygon *rest, const dio_polygon *hole,
                       const dio_linear *sides, size_t count) {
  for (const dio_linear *side = sides; side < sides + count; side++) {
    if (least_on(hole, *side) > TOUCHING * (fabs(side->a) + fabs(side->b)))
      continue;
    dio_polygon slice;
    copy(&slice, rest->corners, rest->count);
    if (dio_polygon_clip(&slice, &(dio_linear){-side->a, -side->b, -side->c}, 1) &&
        !dio_pieces_add(pieces, &slice))
      return false;
    keep_side(rest, *side);
  }
  return true;
}

bool dio_pieces_subtract(dio_pieces *pieces, const dio_linear *sides, size_t count, dio_box box) {
  for (size_t index = pieces->count; index-- > 0;) {
    if (!dio_boxes_meet(pieces->items[index].box, box))
      continue;
    dio_polygon rest, hole;
    dio_pieces_get(pieces, index, &hole);
    if (!dio_polygon_clip(&hole, sides, count))
      continue;
    dio_pieces_get(pieces, index, &rest);
    pieces->items[index] = pieces->items[--pieces->count];
    if (!add_around(pieces, &rest, &hole, sides, count))
      return false;
  }
  return true;
}

void dio_pieces_free(dio_pieces *pieces) {
  free(pieces->corners.items);
  free(pieces->items);
}

dio_stretch dio_line_clip(dio_point start, dio_point end, dio_stretch within,
                          const dio_linear *sides, size_t count) {
  for (size_t i = 0; i < count && within.from < within.to; i++) {
    double first = dio_linear_at(sides[i], start), last = dio_linear_at(sides[i], end);
    if (first <= 0 && last <= 0)
      within.to = within.from;
    else if (first < 0)
      within.from = fmax(within.from, first / (first - last));
    else if (last < 0)
      within.to = fmin(within.to, first / (first - last));
  }
  return within;
}
