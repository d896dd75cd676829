/* Writes a scene document in canonical layout. */
#ifndef DIO_SCENE_WRITE_H
#define DIO_SCENE_WRITE_H

#include "core/builder.h"
#include "core/output.h"

/* Writes the keys of `header`, an object, and the builder's records as "entities". `*body` gets
 * the digest of all but "generator". That key comes last: with `*body` as its "hash" if it has
 * none, and not at all if it has another. */
bool dio_scene_write(dio_builder *builder, dio_value header, dio_output *output,
                     dio_progress progress, dio_digest *body, dio_error *error);

#endif
