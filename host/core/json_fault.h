/* cJSON says only that text is wrong. This says what a person did, and where. */
#ifndef DIO_JSON_FAULT_H
#define DIO_JSON_FAULT_H

#include "core/json_read.h"

/* Fills in `error` for the first fault of grammar up to offset `reached`. Where there is none,
 * memory ran out. */
void dio_json_explain_fault(dio_text text, size_t reached, dio_error *error);

#endif
