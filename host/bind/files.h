/* The userdata of "@native::files", for other bindings. */
#ifndef DIO_FILES_H
#define DIO_FILES_H

#include "bind/binding.h"
#include "core/file.h"

dio_text dio_check_text(lua_State *L, int index);

/* Pushes nil, the message, the line and the column of a reader's error, and returns 4. */
int dio_push_read_failure(lua_State *L, dio_text text, const dio_error *error);

/* Pushes nil and the message, with a third result that is true for a missing file; returns 3. */
int dio_push_failure(lua_State *L, const dio_error *error);

/* `target` is one of the DIO_OUTPUT_TO values. */
dio_output *dio_push_output(lua_State *L, int target);
dio_output *dio_check_output(lua_State *L, int index);

/* Pushes all that was written to memory, and frees the output. */
void dio_push_output_text(lua_State *L, dio_output *output);

/* Adds the functions that open outputs to the table on top of the stack. */
void dio_register_outputs(lua_State *L);

#endif
