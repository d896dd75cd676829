/* Entity records, between the object that a file holds and the fields that a world holds. */
#ifndef DIO_RECORD_H
#define DIO_RECORD_H

#include "core/finding.h"
#include "core/world.h"

/* Splits a record object into owned fields, with defaults for a missing transform. Whatever is
 * wrong is added to `problems`, as "record" with its path below `path`. Keys that say nothing, such
 * as "name": null, go to the note "setAside". Returns false only when memory runs out, and then
 * holds nothing. */
bool dio_record_parse(dio_store *store, dio_value object, dio_record *record, const dio_path *path,
                      dio_findings *problems);

/* Adds the values that are nested too deep among a document's keys other than "entities". */
bool dio_header_check(dio_store *store, dio_value header, dio_findings *problems);

/* The object that a file would hold. Notes are no part of it. */
dio_value dio_record_object(const dio_store *store, const dio_record *record);

/* The fields of the entity, borrowed, with DIO_PARENT set to its parent's id. */
static inline dio_record dio_record_of(const dio_world *world, dio_slot slot) {
  const dio_node *node = dio_node_at(world, slot);
  dio_record record = node->record;
  if (!record.field[DIO_PARENT])
    record.field[DIO_PARENT] = dio_field_of(world, node->parent, DIO_ID);
  return record;
}

#endif
