/* The stage's faces and its depth buffer. */
#include "cli/stage.h"

#include <math.h>

static double handedness(const dio_affine *placement) {
  dio_vec3 x = placement->axis[0], y = placement->axis[1], z = placement->axis[2];
  double volume =
      x.x * (y.y * z.z - y.z * z.y) + x.y * (y.z * z.x - y.x * z.z) + x.z * (y.x * z.y - y.y * z.x);
  return volume < 0 ? -1 : 1;
}

bool dio_face_of(const dio_shape *shape, const dio_affine *placement, size_t index,
                 dio_face *face) {
  const double edge_on = 1e-7;
  const dio_facet *facet = &shape->faces[index];
  dio_vec3 first = {0}, last = {0}, normal = {0};
  face->outline.count = facet->count;
  for (size_t i = 0; i < facet->count; i++) {
    dio_vec3 p = dio_affine_point(*placement, shape->corners[facet->first + i].point);
    face->outline.corners[i] = (dio_point){p.x, p.y};
    first = i == 0 ? p : first;
    p = (dio_vec3){p.x - first.x, p.y - first.y, p.z - first.z};
    normal.x += last.y * p.z - last.z * p.y;
    normal.y += last.z * p.x - last.x * p.z;
    normal.z += last.x * p.y - last.y * p.x;
    last = p;
  }
  face->winding = normal.z < 0 ? -1 : 1;
  if (!(fabs(normal.z) > edge_on * (1 + fabs(normal.x) + fabs(normal.y))) ||
      (!shape->sheet && face->winding != handedness(placement)))
    return false;
  double a = -normal.x / normal.z, b = -normal.y / normal.z;
  face->depth = (dio_linear){a, b, first.z - a * first.x - b * first.y};
  return true;
}

double dio_face_lighting(const dio_stage *stage, const dio_face *face) {
  double a = face->depth.a, b = face->depth.b;
  return (stage->light.z - a * stage->light.x - b * stage->light.y) / sqrt(1 + a * a + b * b);
}

/* The shade that leaves a colour as it is. */
enum { PLAIN = DIO_SHADES - 1 };

unsigned dio_face_shade(const dio_stage *stage, const dio_solid *solid, const dio_face *face) {
  if (solid->glows)
    return PLAIN;
  return (unsigned)lround((dio_face_lighting(stage, face) + 1) / 2 * (PLAIN - 1)) % DIO_SHADES;
}

uint32_t dio_shaded(uint32_t color, unsigned shade) {
  double brightness = 1 - 0.7 * (PLAIN - shade) / PLAIN;
  uint32_t result = 0;
  for (unsigned shift = 0; shift < 24; shift += 8)
    result |= (uint32_t)((color >> shift & 255) * brightness) << shift;
  return result;
}

dio_vec3 dio_from_light(const dio_stage *stage, dio_vec3 point) {
  double along = point.z / stage->light.z;
  return (dio_vec3){point.x - along * stage->light.x, point.y - along * stage->light.y, point.z};
}

dio_affine dio_placement_from_light(const dio_stage *stage, dio_affine placement) {
  for (int i = 0; i < 3; i++)
    placement.axis[i] = dio_from_light(stage, placement.axis[i]);
  placement.origin = dio_from_light(stage, placement.origin);
  return placement;
}

/* Goes through the samples of a face, a row at a time. */
typedef struct {
  const dio_stage *stage;
  const dio_face *face;
  size_t row, end_row;
  dio_sample *sample, *end; /* of the current row */
  double depth, slope;      /* at `sample`, and from one to the next */
} scan;

/* The first sample at or after a coordinate. */
static size_t sample_from(const dio_stage *stage, double coordinate, size_t count) {
  double index = coordinate * stage->density + 0.5;
  return index > 0 ? (index < (double)count ? (size_t)index : count) : 0;
}

static double centre_of(const dio_stage *stage, size_t sample) {
  return ((double)sample + 0.5) / stage->density;
}

static scan scan_of(const dio_stage *stage, const dio_face *face) {
  dio_box box = dio_box_around(face->outline.corners, face->outline.count);
  return (scan){.stage = stage,
                .face = face,
                .row = sample_from(stage, box.low.y, stage->rows),
                .end_row = sample_from(stage, box.high.y, stage->rows),
                .slope = face->depth.a / stage->density};
}

static bool next_row(scan *rows) {
  if (rows->row >= rows->end_row)
    return false;
  const dio_stage *stage = rows->stage;
  const dio_polygon *outline = &rows->face->outline;
  double y = centre_of(stage, rows->row), left = INFINITY, right = -INFINITY;
  for (size_t i = 0, previous = outline->count - 1; i < outline->count; previous = i++) {
    dio_point p = outline->corners[previous], q = outline->corners[i];
    if ((p.y < y) != (q.y < y)) {
      double x = p.x + (q.x - p.x) * (y - p.y) / (q.y - p.y);
      left = x < left ? x : left;
      right = x > right ? x : right;
    }
  }
  size_t first = sample_from(stage, left, stage->columns);
  dio_sample *row = stage->samples + rows->row++ * stage->columns;
  rows->sample = row + first;
  rows->end = row + sample_from(stage, right, stage->columns);
  rows->depth = dio_linear_at(rows->face->depth, (dio_point){centre_of(stage, first), y});
  return true;
}

static void step(scan *rows) {
  rows->sample++;
  rows->depth += rows->slope;
}

/* Whether something at this depth would show. A float's last digit counts as level too. */
static bool clears(const dio_sample *sample, double depth) {
  return !sample->solid || (float)(depth + DIO_LEVEL) >= sample->depth;
}

static dio_sample *sample_at(const dio_stage *stage, dio_point p) {
  double column = p.x * stage->density, row = p.y * stage->density;
  if (!(column >= 0 && row >= 0 && column < (double)stage->columns && row < (double)stage->rows))
    return NULL;
  return stage->samples + (size_t)row * stage->columns + (size_t)column;
}

static dio_box box_of(const dio_shape *shape, dio_affine placement) {
  dio_box box = dio_box_around(NULL, 0);
  const dio_facet *last = &shape->faces[shape->face_count - 1];
  for (size_t i = 0; i < last->first + last->count; i++) {
    dio_vec3 p = dio_affine_point(placement, shape->corners[i].point);
    box = (dio_box){{fmin(box.low.x, p.x), fmin(box.low.y, p.y)},
                    {fmax(box.high.x, p.x), fmax(box.high.y, p.y)}};
  }
  return box;
}

static void paint(dio_stage *stage, size_t index) {
  const dio_solid *solid = &stage->solids.items[index];
  bool covers_samples = false;
  dio_face face;
  for (size_t i = 0; i < solid->shape->face_count; i++) {
    if (!dio_face_of(solid->shape, &solid->placement, i, &face))
      continue;
    unsigned shade = dio_face_shade(stage, solid, &face);
    for (scan rows = scan_of(stage, &face); next_row(&rows);)
      for (; rows.sample < rows.end; step(&rows)) {
        covers_samples = true;
        if (clears(rows.sample, rows.depth))
          *rows.sample = (dio_sample){(float)rows.depth, index + 1, shade};
      }
  }
  dio_vec3 centre = solid->placement.origin;
  dio_sample *nearest = sample_at(stage, (dio_point){centre.x, centre.y});
  if (!covers_samples && solid->finish == DIO_SPECK && nearest && clears(nearest, centre.z))
    *nearest = (dio_sample){(float)centre.z, index + 1, PLAIN};
}

bool dio_stage_render(dio_stage *stage) {
  free(stage->samples);
  stage->columns = (size_t)ceil(stage->frame.high.x * stage->density);
  stage->rows = (size_t)ceil(stage->frame.high.y * stage->density);
  stage->samples = calloc(stage->columns * stage->rows, sizeof *stage->samples);
  if (!stage->samples)
    return false;
  for (size_t index = 0; index < stage->solids.count; index++) {
    dio_solid *solid = &stage->solids.items[index];
    if (solid->finish != DIO_GLASS)
      paint(stage, index);
    if (solid->finish != DIO_SPECK) {
      solid->box = box_of(solid->shape, solid->placement);
      solid->box_from_light =
          box_of(solid->shape, dio_placement_from_light(stage, solid->placement));
    }
  }
  return true;
}

static bool belongs(const dio_stage *stage, size_t index, const dio_sample *sample, double depth) {
  if (sample->solid == index + 1 || !sample->solid)
    return true;
  return stage->solids.items[index].finish == DIO_GLASS && clears(sample, depth);
}

static dio_point middle_of(const dio_polygon *polygon) {
  dio_point sum = {0, 0};
  for (size_t i = 0; i < polygon->count; i++)
    sum = (dio_point){sum.x + polygon->corners[i].x, sum.y + polygon->corners[i].y};
  return (dio_point){sum.x / (double)polygon->count, sum.y / (double)polygon->count};
}

bool dio_stage_shows(const dio_stage *stage, size_t index, const dio_face *face) {
  for (scan rows = scan_of(stage, face); next_row(&rows);)
    for (; rows.sample < rows.end; step(&rows))
      if (belongs(stage, index, rows.sample, rows.depth))
        return true;
  /* It may be so thin that it shows only between the samples. */
  dio_point middle = middle_of(&face->outline);
  const dio_sample *sample = sample_at(stage, middle);
  return sample && (belongs(stage, index, sample, -INFINITY) ||
                    dio_linear_at(face->depth, middle) > sample->depth + DIO_LEVEL);
}

static bool note_obstacle(dio_stage *stage, size_t index, size_t other) {
  dio_solid *obstacle = &stage->solids.items[other];
  if (obstacle->noted_by == index + 1 || obstacle->finish != DIO_OPAQUE ||
      (other > index && stage->solids.items[index].finish != DIO_GLASS))
    return true;
  obstacle->noted_by = index + 1;
  if (!DIO_RESERVE(&stage->obstacles, 1))
    return false;
  stage->obstacles.items[stage->obstacles.count++] = other;
  return true;
}

static size_t solid_at(const dio_stage *stage, dio_point p) {
  const dio_sample *sample = sample_at(stage, p);
  return sample ? sample->solid : 0;
}

/* Takes the middle of a stretch of samples as the sight's point, if the stretch is long, near the
 * solid's centre and not along a border. */
static void consider(const dio_stage *stage, const dio_sample *end, size_t length, dio_point centre,
                     dio_sight *sight, double *best) {
  size_t at = (size_t)(end - stage->samples) - (length + 1) / 2;
  dio_point p = {centre_of(stage, at % stage->columns), centre_of(stage, at / stage->columns)};
  double pixels = (double)length / stage->density, merit = pixels;
  for (int side = -1; side <= 1; side += 2)
    if (solid_at(stage, (dio_point){p.x, p.y + side * fmin(pixels / 4, 24)}) != solid_at(stage, p))
      merit /= 2;
  merit -= (fabs(p.x - centre.x) + fabs(p.y - centre.y)) / 2;
  sight->area += pixels / stage->density;
  if (merit > *best) {
    *best = merit;
    sight->point = p;
  }
}

bool dio_stage_look(dio_stage *stage, size_t index, dio_sight *sight) {
  const dio_solid *solid = &stage->solids.items[index];
  dio_box box = solid->box;
  dio_point centre = {(fmax(box.low.x, 0) + fmin(box.high.x, stage->frame.high.x)) / 2,
                      (fmax(box.low.y, 0) + fmin(box.high.y, stage->frame.high.y)) / 2};
  while (stage->obstacles.count > 0)
    stage->solids.items[stage->obstacles.items[--stage->obstacles.count]].noted_by = 0;
  *sight = (dio_sight){.point = centre};
  double best = -INFINITY;
  dio_face face;
  for (size_t i = 0; i < solid->shape->face_count; i++) {
    if (!dio_face_of(solid->shape, &solid->placement, i, &face))
      continue;
    for (scan rows = scan_of(stage, &face); next_row(&rows);)
      while (rows.sample < rows.end) {
        const dio_sample *start = rows.sample;
        while (rows.sample < rows.end && belongs(stage, index, rows.sample, rows.depth))
          step(&rows);
        if (rows.sample > start)
          consider(stage, rows.sample, (size_t)(rows.sample - start), centre, sight, &best);
        else if (note_obstacle(stage, index, rows.sample->solid - 1))
          step(&rows);
        else
          return false;
      }
  }
  sight->cover = solid_at(stage, sight->point);
  return true;
}
