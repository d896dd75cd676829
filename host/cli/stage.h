/* Solids in a parallel view, turned into SVG paths that hide each other correctly.
 *
 * X runs right, Y down and Z toward the viewer, all in pixels. Solids are painted in the order in
 * which they were added, and glass after all others. A depth buffer finds where that order is
 * wrong, and there the nearer solid's exact outline is cut out of the one painted later. */
#ifndef DIO_STAGE_H
#define DIO_STAGE_H

#include "cli/polygon.h"
#include "core/geometry.h"

#include <stdint.h>

/* A corner of a face, and the edge from it to the next corner. */
typedef struct {
  dio_vec3 point;
  int32_t across; /* the face on the edge's other side, or -1 */
  bool crease;
} dio_corner;

typedef struct {
  uint32_t first, count; /* of corners */
  bool smooth;
} dio_facet;

/* A convex body with faces that run anticlockwise from outside, or a sheet of convex faces. */
typedef struct {
  const dio_corner *corners;
  const dio_facet *faces;
  size_t face_count;
  bool sheet;
} dio_shape;

typedef enum {
  DIO_OPAQUE,
  DIO_GLASS, /* hides nothing */
  DIO_SPECK, /* opaque, but drawn only in the mosaic */
} dio_finish;

typedef struct {
  const dio_shape *shape;
  dio_affine placement;
  uint32_t color; /* 0xRRGGBB */
  dio_finish finish;
  bool glows; /* is not shaded */
  /* Set by dio_stage_render, but for specks: */
  dio_box box, box_from_light;
  size_t noted_by; /* 1 + the last solid that found this one in its way */
} dio_solid;

/* Solids whose depths differ by less than this are level, and the later one shows. */
static const double DIO_LEVEL = 0.02;

enum { DIO_SHADES = 32 };

typedef struct {
  float depth;
  uint32_t solid : 27; /* 1 + its index, or 0 */
  uint32_t shade : 5;
} dio_sample;

typedef struct {
  dio_box frame;  /* from 0, 0 */
  double density; /* samples to a pixel, each way */
  dio_vec3 light; /* toward it: of length 1, with a positive Z */
  size_t columns, rows;
  dio_sample *samples;
  struct {
    dio_solid *items;
    size_t count, capacity;
  } solids;
  struct {
    size_t *items;
    size_t count, capacity;
  } obstacles; /* see dio_stage_look */
} dio_stage;

/* A face that is turned toward the viewer. */
typedef struct {
  dio_polygon outline;
  dio_linear depth;
  double winding; /* the sign of the outline's area */
} dio_face;

/* False if the face is turned away, or seen edge on. */
bool dio_face_of(const dio_shape *shape, const dio_affine *placement, size_t index, dio_face *face);

/* From -1 to 1: how squarely the light falls on the face. */
double dio_face_lighting(const dio_stage *stage, const dio_face *face);

/* Below DIO_SHADES. */
unsigned dio_face_shade(const dio_stage *stage, const dio_solid *solid, const dio_face *face);
uint32_t dio_shaded(uint32_t color, unsigned shade);

/* Where a point lies when seen along the light. Its Z stays. */
dio_vec3 dio_from_light(const dio_stage *stage, dio_vec3 point);
dio_affine dio_placement_from_light(const dio_stage *stage, dio_affine placement);

/* Fills the depth buffer afresh. Like all below, it returns false when memory runs out. */
bool dio_stage_render(dio_stage *stage);

typedef struct {
  double area;     /* that shows, in pixels */
  dio_point point; /* where it shows, near the middle of that; else where it is hidden */
  size_t cover;    /* 1 + the index of the solid that shows at that point, or 0 */
} dio_sight;

/* What shows of a solid. Lists in `obstacles` the solids that hide some of it although they are
 * painted earlier. */
bool dio_stage_look(dio_stage *stage, size_t index, dio_sight *sight);

/* Whether any of this face of the solid shows. */
bool dio_stage_shows(const dio_stage *stage, size_t index, const dio_face *face);

/* Path data, in tenths of a pixel. */
typedef struct {
  dio_buffer faces[DIO_SHADES], shadows, edges;
} dio_drawing;

/* Appends a solid's paths. */
bool dio_stage_draw(dio_stage *stage, size_t index, bool with_shadows, dio_drawing *drawing);

/* Appends a path's command letter and its one or two numbers. */
bool dio_path_append(dio_buffer *path, char command, const long *numbers, size_t count);

enum { DIO_MOSAIC_COLORS = 4096 };

/* Appends the specks that show, in square cells of `size` pixels, as horizontal lines one cell
 * thick: in units of cells, to the path of each colour 0xRGB. */
bool dio_stage_mosaic(const dio_stage *stage, unsigned size, dio_buffer paths[DIO_MOSAIC_COLORS]);

#endif
