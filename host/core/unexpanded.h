/* The world that a file would hold, made without writing and reading that file. */
#ifndef DIO_UNEXPANDED_H
#define DIO_UNEXPANDED_H

#include "core/builder.h"

/* Fills a zeroed world with the builder's records, in the file's order. The scene's own keys are
 * left to the caller. On failure, dio_world_free still applies. */
bool dio_world_unexpanded(dio_world *world, dio_builder *builder, dio_progress progress,
                          dio_error *error);

#endif
