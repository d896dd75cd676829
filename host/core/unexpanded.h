/* The world that a file would hold, made without writing and reading that file. */
#ifndef DIO_UNEXPANDED_H
#define DIO_UNEXPANDED_H

#include "core/builder.h"

/* Fills a zeroed world with the builder's records, in the file's order. The scene's own keys are
 * left to the caller. On failure, dio_world_free still applies.
 *
 * `like` is NULL, or an earlier result. If it has the same entities in the same places, the two
 * share every page that is equal, which makes comparing them cheap. */
bool dio_world_unexpanded(dio_world *world, dio_builder *builder, const dio_world *like,
                          dio_progress progress, dio_error *error);

#endif
