/* The stage's solids as path data. */
#include "cli/stage.h"

#include <math.h>

bool dio_path_append(dio_buffer *path, char command, const long *numbers, size_t count) {
  char text[48], *end = text + sizeof text, *at = end;
  while (count-- > 0) {
    long rest = labs(numbers[count]);
    do
      *--at = (char)('0' + rest % 10);
    while (rest /= 10);
    if (numbers[count] < 0 || count > 0)
      *--at = numbers[count] < 0 ? '-' : ' ';
  }
  *--at = command;
  return dio_buffer_append(path, at, (size_t)(end - at));
}

static bool trace(dio_buffer *path, const dio_point *points, size_t count, bool backward) {
  long x = 0, y = 0;
  for (size_t i = 0; i < count; i++) {
    dio_point p = points[backward ? count - 1 - i : i];
    long move[] = {lround(p.x * 10) - x, lround(p.y * 10) - y};
    if ((i == 0 || move[0] || move[1]) && !dio_path_append(path, i == 0 ? 'M' : 'l', move, 2))
      return false;
    x += move[0];
    y += move[1];
  }
  return true;
}

/* What a convex body, or one face of a sheet, can hide. It hides the points that lie on all its
 * borders' sides and behind all its fronts. */
typedef struct {
  size_t first, borders, fronts; /* in `lines`, in this order */
  dio_box box;
} screen;

typedef struct {
  dio_linear *items;
  size_t count, capacity;
} linears;

typedef struct {
  screen *items;
  size_t count, capacity;
  linears lines;
} screens;

typedef struct {
  dio_stage *stage;
  size_t index;
  dio_box frame; /* a little larger than the stage's, so that no cut shows */
  screens obstacles, caster;
  linears sides, fronts;
  dio_pieces pieces;
  struct {
    dio_stretch *items;
    size_t count, capacity;
  } hidden;
} drafting;

static bool push(linears *list, dio_linear line) {
  if (!DIO_RESERVE(list, 1))
    return false;
  list->items[list->count++] = line;
  return true;
}

static bool faces_viewer(const dio_shape *shape, const dio_affine *placement, int32_t index) {
  dio_face face;
  return index >= 0 && dio_face_of(shape, placement, (size_t)index, &face);
}

/* Adds the screen of the faces from `from` up to `to`. */
static bool add_screen(drafting *draft, screens *list, const dio_shape *shape,
                       const dio_affine *placement, size_t from, size_t to) {
  screen made = {.first = list->lines.count, .box = dio_box_around(NULL, 0)};
  draft->fronts.count = 0;
  dio_face face;
  for (size_t f = from; f < to; f++) {
    if (!dio_face_of(shape, placement, f, &face))
      continue;
    if (!push(&draft->fronts, face.depth))
      return false;
    for (size_t i = 0; i < face.outline.count; i++) {
      if (!shape->sheet &&
          faces_viewer(shape, placement, shape->corners[shape->faces[f].first + i].across))
        continue;
      dio_point p = face.outline.corners[i], q = face.outline.corners[(i + 1) % face.outline.count];
      double a = (p.y - q.y) * face.winding, b = (q.x - p.x) * face.winding;
      if (!push(&list->lines, (dio_linear){a, b, -a * p.x - b * p.y}))
        return false;
      made.box = made.borders++ ? dio_box_around((dio_point[]){made.box.low, made.box.high, p}, 3)
                                : (dio_box){p, p};
    }
  }
  for (; made.fronts < draft->fronts.count; made.fronts++)
    if (!push(&list->lines, draft->fronts.items[made.fronts]))
      return false;
  if (!DIO_RESERVE(list, 1))
    return false;
  list->items[list->count] = made;
  list->count += made.fronts > 0;
  return true;
}

static bool add_screens(drafting *draft, screens *list, const dio_shape *shape,
                        dio_affine placement) {
  size_t faces_each = shape->sheet ? 1 : shape->face_count;
  for (size_t from = 0; from < shape->face_count; from += faces_each)
    if (!add_screen(draft, list, shape, &placement, from, from + faces_each))
      return false;
  return true;
}

/* Sets `sides` to those of the region where the screen is in front of a plane by over `margin`. */
static bool find_sides(drafting *draft, const screens *list, const screen *which, dio_linear depth,
                       double margin) {
  draft->sides.count = 0;
  for (size_t i = 0; i < which->borders + which->fronts; i++) {
    dio_linear line = list->lines.items[which->first + i];
    if (i >= which->borders)
      line = (dio_linear){line.a - depth.a, line.b - depth.b, line.c - depth.c - margin};
    if (!push(&draft->sides, line))
      return false;
  }
  return true;
}

/* Appends what the obstacles leave of a polygon that lies in the plane `depth`. */
static bool fill(drafting *draft, dio_polygon *polygon, dio_linear depth, dio_buffer *path) {
  if (!dio_polygon_crop(polygon, draft->frame))
    return true;
  dio_pieces *pieces = &draft->pieces;
  pieces->count = pieces->corners.count = 0;
  if (!dio_pieces_add(pieces, polygon))
    return false;
  dio_box box = pieces->items[0].box;
  for (size_t i = 0; i < draft->obstacles.count; i++) {
    const screen *obstacle = &draft->obstacles.items[i];
    if (dio_boxes_meet(obstacle->box, box) &&
        !(find_sides(draft, &draft->obstacles, obstacle, depth, DIO_LEVEL) &&
          dio_pieces_subtract(pieces, draft->sides.items, draft->sides.count, obstacle->box)))
      return false;
  }
  bool backward = dio_polygon_area(polygon) < 0; /* so that overlapping shadows never cancel */
  for (const struct dio_piece *p = pieces->items; p < pieces->items + pieces->count; p++)
    if (!trace(path, pieces->corners.items + p->first, p->count, backward) ||
        !dio_buffer_append(path, "z", 1))
      return false;
  return true;
}

static int by_start(const void *a, const void *b) {
  double first = ((const dio_stretch *)a)->from, second = ((const dio_stretch *)b)->from;
  return (first > second) - (first < second);
}

/* Appends what the obstacles leave of a line that lies in the plane `depth`. */
static bool stroke(drafting *draft, dio_point p, dio_point q, dio_linear depth, dio_buffer *path) {
  dio_linear frame[4];
  dio_box_sides(draft->frame, frame);
  dio_stretch rest = dio_line_clip(p, q, (dio_stretch){0, 1}, frame, 4);
  dio_box box = dio_box_around((dio_point[]){p, q}, 2);
  draft->hidden.count = 0;
  if (!DIO_RESERVE(&draft->hidden, draft->obstacles.count + 1))
    return false;
  for (size_t i = 0; i < draft->obstacles.count; i++) {
    const screen *obstacle = &draft->obstacles.items[i];
    if (!dio_boxes_meet(obstacle->box, box))
      continue;
    if (!find_sides(draft, &draft->obstacles, obstacle, depth, DIO_LEVEL))
      return false;
    dio_stretch part = dio_line_clip(p, q, rest, draft->sides.items, draft->sides.count);
    draft->hidden.items[draft->hidden.count] = part;
    draft->hidden.count += part.from < part.to;
  }
  qsort(draft->hidden.items, draft->hidden.count, sizeof(dio_stretch), by_start);
  draft->hidden.items[draft->hidden.count++] = (dio_stretch){rest.to, rest.to};
  double shortest = 0.1 / hypot(q.x - p.x, q.y - p.y);
  for (size_t i = 0; i < draft->hidden.count; i++) {
    dio_stretch gap = draft->hidden.items[i];
    dio_point ends[] = {{p.x + (q.x - p.x) * rest.from, p.y + (q.y - p.y) * rest.from},
                        {p.x + (q.x - p.x) * gap.from, p.y + (q.y - p.y) * gap.from}};
    if (gap.from - rest.from > shortest && !trace(path, ends, 2, false))
      return false;
    rest.from = fmax(rest.from, gap.to);
  }
  return true;
}

static bool stroke_edges(drafting *draft, size_t f, const dio_face *face, dio_buffer *path) {
  const dio_solid *solid = &draft->stage->solids.items[draft->index];
  const dio_point *points = face->outline.corners;
  for (size_t i = 0; i < face->outline.count; i++) {
    const dio_corner *corner = &solid->shape->corners[solid->shape->faces[f].first + i];
    bool is_drawn = (corner->crease && corner->across < (int32_t)f) ||
                    !faces_viewer(solid->shape, &solid->placement, corner->across);
    if (is_drawn &&
        !stroke(draft, points[i], points[(i + 1) % face->outline.count], face->depth, path))
      return false;
  }
  return true;
}

/* A shadow is what a solid hides of the face when both are seen along the light. */
static bool cast_shadows(drafting *draft, size_t f, const dio_face *face, dio_buffer *path) {
  const double lowest_caster = 0.5;
  const dio_stage *stage = draft->stage;
  const dio_solid *solid = &stage->solids.items[draft->index];
  dio_affine placement = dio_placement_from_light(stage, solid->placement);
  dio_face lit;
  if (dio_face_lighting(stage, face) < 0.05 || !dio_face_of(solid->shape, &placement, f, &lit))
    return true;
  dio_box box = dio_box_around(lit.outline.corners, lit.outline.count);
  for (const dio_solid *other = stage->solids.items;
       other < stage->solids.items + stage->solids.count; other++) {
    if (other == solid || other->finish != DIO_OPAQUE || other->glows ||
        !dio_boxes_meet(other->box_from_light, box))
      continue;
    screens *caster = &draft->caster;
    caster->count = caster->lines.count = 0;
    if (!add_screens(draft, caster, other->shape,
                     dio_placement_from_light(stage, other->placement)))
      return false;
    for (size_t i = 0; i < caster->count; i++) {
      dio_polygon shadow = lit.outline;
      if (!find_sides(draft, caster, &caster->items[i], lit.depth, lowest_caster))
        return false;
      if (!dio_polygon_clip(&shadow, draft->sides.items, draft->sides.count))
        continue;
      for (dio_point *p = shadow.corners; p < shadow.corners + shadow.count; p++) {
        dio_vec3 back =
            dio_from_light(stage, (dio_vec3){p->x, p->y, -dio_linear_at(lit.depth, *p)});
        *p = (dio_point){back.x, back.y};
      }
      if (!fill(draft, &shadow, face->depth, path))
        return false;
    }
  }
  return true;
}

static bool draw(drafting *draft, bool with_shadows, dio_drawing *drawing) {
  dio_stage *stage = draft->stage;
  const dio_solid *solid = &stage->solids.items[draft->index];
  dio_sight sight;
  if (!dio_stage_look(stage, draft->index, &sight))
    return false;
  for (size_t i = 0; i < stage->obstacles.count; i++) {
    const dio_solid *obstacle = &stage->solids.items[stage->obstacles.items[i]];
    if (!add_screens(draft, &draft->obstacles, obstacle->shape, obstacle->placement))
      return false;
  }
  dio_face face;
  for (size_t f = 0; f < solid->shape->face_count; f++) {
    if (!dio_face_of(solid->shape, &solid->placement, f, &face) ||
        !dio_stage_shows(stage, draft->index, &face))
      continue;
    bool takes_shadows = with_shadows && !solid->glows && !solid->shape->faces[f].smooth;
    if (!stroke_edges(draft, f, &face, &drawing->edges) ||
        (takes_shadows && !cast_shadows(draft, f, &face, &drawing->shadows)) ||
        !fill(draft, &face.outline, face.depth,
              &drawing->faces[dio_face_shade(stage, solid, &face)]))
      return false;
  }
  return true;
}

bool dio_stage_draw(dio_stage *stage, size_t index, bool with_shadows, dio_drawing *drawing) {
  const double overhang = 4;
  dio_point far = {stage->frame.high.x + overhang, stage->frame.high.y + overhang};
  drafting draft = {.stage = stage, .index = index, .frame = {{-overhang, -overhang}, far}};
  bool drawn = draw(&draft, with_shadows, drawing);
  free(draft.obstacles.items);
  free(draft.obstacles.lines.items);
  free(draft.caster.items);
  free(draft.caster.lines.items);
  free(draft.sides.items);
  free(draft.fronts.items);
  free(draft.hidden.items);
  dio_pieces_free(&draft.pieces);
  return drawn;
}
