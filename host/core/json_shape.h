/* A shape is a JSON value with `null` in place of each scalar. The records of a scene have few
 * distinct shapes, so cJSON parses each once, into a plan that builds values from their scalars. */
#ifndef DIO_JSON_SHAPE_H
#define DIO_JSON_SHAPE_H

#include "core/store.h"

enum { DIO_REMEMBERED_SHAPES = 256 };

typedef struct dio_plan dio_plan;

/* A zeroed one is ready. */
typedef struct {
  dio_plan *plans[DIO_REMEMBERED_SHAPES];
  dio_value duplicate; /* after a failure: the path to a key that stands twice, or none */
} dio_shapes;

/* Builds the value from the scalars at `base` and above, which it pops on success. Fails for bad
 * grammar, a duplicate key or lack of memory. */
dio_value dio_shape_build(dio_shapes *shapes, dio_store *store, const char *shape, size_t length,
                          dio_stack *scalars, size_t base);

void dio_shapes_free(dio_shapes *shapes);

#endif
