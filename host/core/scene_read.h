/* Reads a scene document into a world, as it stands in the file. */
#ifndef DIO_SCENE_READ_H
#define DIO_SCENE_READ_H

#include "core/finding.h"
#include "core/json_read.h"
#include "core/world.h"

/* Fills an empty world. Record number N goes to slot N, and the document's other keys to the
 * root's DIO_EXTRA. A record whose parent the file does not hold keeps that id in DIO_PARENT: under
 * "a" for "a/b", and otherwise at the top.
 *
 * Reading goes on past wrong records. `problems` gets "record", "duplicate" (the detail is the
 * slot of the first holder; the copy gets a new id), "parent" and "cycle" (the detail is the id),
 * and "depth", with paths from the top of the document. After any but "duplicate", the world is
 * only good for naming entities. Returns false for bad JSON and when memory runs out. */
bool dio_scene_read(dio_world *world, dio_text text, dio_progress progress, dio_findings *problems,
                    dio_error *error);

/* The same for a document that is already a value. With `dumped`, it is one from dio_scene_dump. */
bool dio_scene_adopt(dio_world *world, dio_value document, bool dumped, dio_findings *problems,
                     dio_error *error);

/* The whole world as a document, with flags and notes. */
dio_value dio_scene_dump(const dio_world *world);

#endif
