/* Where a world mentions files and resources. */
#ifndef DIO_MENTIONS_H
#define DIO_MENTIONS_H

#include "core/finding.h"
#include "core/world.h"

/* Adds a finding of kind "asset" or "resource" for each such reference in the document's keys and
 * in the records. Its detail is the reference, and its path starts at the record or the document.
 */
bool dio_world_mentions(const dio_world *world, dio_findings *findings);

#endif
