/* Minting ids: 64 bits, written as 13 digits in base 32. */
#ifndef DIO_IDS_H
#define DIO_IDS_H

#include "core/world.h"

/* An id that no entity of the world has: random, or while a level script runs, a hash of the
 * script, the parent's id, the name and how often that name has been spawned there. Temporary
 * entities are counted apart. */
dio_value dio_mint_id(dio_world *world, dio_slot parent, dio_value name, bool temporary);

/* The same for a record that a file gave no id, so that every load gives it the same one. */
dio_value dio_derive_id(dio_world *world, dio_value parent_id, dio_value name);

/* An id for the file at `path`: random, or a hash of the running script and the path. */
dio_value dio_mint_uid(dio_store *store, dio_value path);

/* Why an author may not give `id` to an entity, or NULL. */
const char *dio_id_problem(dio_value id);

void dio_tally_free(dio_tally *tally);

#endif
