/* libdiorama: load, read, change, play and save Diorama scenes from a C or C++ game.
 *
 *     cc game.c $(pkg-config --cflags --libs diorama)
 *
 * The library never exits, prints or changes process-wide state. Hosts share nothing, so a process
 * may have several; use each from one thread at a time.
 *
 * A function that can fail returns a dio_status, and dio_last_error says why it failed. Calls that
 * name no entity work on the active layer. Text is UTF-8. */
#ifndef DIORAMA_H
#define DIORAMA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DIO_VERSION "0.1.0"

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef enum { DIO_OK, DIO_ERROR } dio_status;

/* --- Hosts ------------------------------------------------------------------------------------ */

typedef struct dio_host dio_host;

typedef enum {
  DIO_WARNING, /* from a load, a save, a definition or a script in play */
  DIO_PRINTED, /* a line that Lua gave to print */
} dio_message_kind;

/* A zeroed one opens the current folder and drops all messages. */
typedef struct {
  const char *project;   /* the project folder, which becomes "/" */
  bool skip_definitions; /* does not run the project's components/ folder */
  void (*on_message)(void *context, dio_message_kind kind, const char *message);
  void *context;
} dio_options;

/* Sets `*host` also when it fails, unless memory ran out: read the error, then close it. */
dio_status dio_open(const dio_options *options, dio_host **host);

/* Takes NULL too. Saves nothing. Do not call it from one of the host's own callbacks. */
void dio_close(dio_host *host);

/* The message of the last call that failed. It lasts until another fails. */
const char *dio_last_error(const dio_host *host);

/* --- Scenes ----------------------------------------------------------------------------------- */

/* `scene` is a name ("main") or a path. A load is all or nothing, and makes earlier handles stale.
 */
dio_status dio_load(dio_host *host, const char *scene);

/* Saves authored intent; NULL means the scene last loaded or saved. Without `overwrite`, a file
 * that this host has not seen, or that has changed since, is refused. */
dio_status dio_save(dio_host *host, const char *scene, bool overwrite);

/* Brings in changes on disk to the scene and the files it uses; handles survive. When there are
 * none it costs one stat for each file, so a game may call it every frame. A file that is broken,
 * or conflicts with unsaved edits, is a warning and no error. `reloaded` may be NULL. */
dio_status dio_poll_reload(dio_host *host, bool *reloaded);

/* Play mode. A script that fails is stopped with a warning, and is no error. Stopping restores the
 * authored world. */
dio_status dio_play(dio_host *host);
dio_status dio_step(dio_host *host, double seconds);
dio_status dio_stop(dio_host *host);

/* --- Entities --------------------------------------------------------------------------------- */

/* A handle, to be copied freely while its host is open. A zeroed one is no entity. A stale one is
 * refused, and never comes to mean another entity. */
typedef struct {
  void *layer;
  uint64_t serial;
  uint32_t slot;
} dio_entity;

bool dio_exists(const dio_host *host, dio_entity entity);

static inline bool dio_same_entity(dio_entity a, dio_entity b) {
  return a.layer == b.layer && a.serial == b.serial;
}

/* These return no entity when there is none, or when the one they are given is stale. To walk a
 * scene depth-first:
 *
 *     for (dio_entity e = dio_first(host); dio_exists(host, e); e = dio_next(host, e)) */
dio_entity dio_first(dio_host *host);
dio_entity dio_next(const dio_host *host, dio_entity entity);
dio_entity dio_parent(const dio_host *host, dio_entity entity);
dio_entity dio_first_child(const dio_host *host, dio_entity entity);
dio_entity dio_next_sibling(const dio_host *host, dio_entity entity);
dio_entity dio_by_name(dio_host *host, const char *name_or_path);
dio_entity dio_by_id(dio_host *host, const char *id);

/* NULL where there is none. The text lasts until the scene is next changed. */
const char *dio_id(const dio_host *host, dio_entity entity);
const char *dio_name(const dio_host *host, dio_entity entity);

/* The type of the entity's component number `index`, from 0 and sorted; NULL past the last. */
const char *dio_component_type(const dio_host *host, dio_entity entity, size_t index);
bool dio_has_component(const dio_host *host, dio_entity entity, const char *type);

/* Column by column, as OpenGL and glTF have it: the translation is at 12, 13 and 14. */
dio_status dio_world_matrix(dio_host *host, dio_entity entity, double matrix[16]);

/* `name` and `made` may be NULL, and `parent` no entity. */
dio_status dio_spawn(dio_host *host, const char *name, dio_entity parent, dio_entity *made);
dio_status dio_destroy(dio_host *host, dio_entity entity);

/* --- Values ----------------------------------------------------------------------------------- */

typedef enum {
  DIO_DATA_NONE, /* no such value */
  DIO_DATA_NULL,
  DIO_DATA_BOOLEAN,
  DIO_DATA_INTEGER,
  DIO_DATA_NUMBER,
  DIO_DATA_STRING,
  DIO_DATA_NUMBERS, /* a list of one or more numbers that doubles can hold; written as floats */
  DIO_DATA_ENTITY,
  DIO_DATA_JSON, /* any other list or object as text; when writing, any value at all */
} dio_data_kind;

/* What the library returns through `text` and `numbers` lasts until the next call that returns a
 * dio_data. What it is given, it copies. */
typedef struct {
  dio_data_kind kind;
  bool boolean;
  int64_t integer;
  double number; /* when reading, set for an integer too */
  const char *text;
  const double *numbers;
  size_t count; /* of numbers, or of bytes; when writing, 0 means text that ends at its NUL */
  dio_entity entity;
} dio_data;

dio_data dio_data_boolean(bool value);
dio_data dio_data_integer(int64_t value);
dio_data dio_data_number(double value);
dio_data dio_data_string(const char *text);
dio_data dio_data_numbers(const double *numbers, size_t count);
dio_data dio_data_entity(dio_entity entity);
dio_data dio_data_json(const char *text);

/* A field of a component, with the definition's defaults laid over; the whole component when
 * `field` is NULL. A field may be a path, such as "steps[2].delay", with lists counted from 1. What
 * is not there reads as DIO_DATA_NONE. */
dio_status dio_get(dio_host *host, dio_entity entity, const char *type, const char *field,
                   dio_data *value);

/* Writes one field, checked as component.set would. With no field, adds the component, or changes
 * the fields named. DIO_DATA_NONE removes the field, the list's item or the component. */
dio_status dio_set(dio_host *host, dio_entity entity, const char *type, const char *field,
                   dio_data value);

dio_status dio_get_attribute(dio_host *host, dio_entity entity, const char *key, dio_data *value);
dio_status dio_set_attribute(dio_host *host, dio_entity entity, const char *key, dio_data value);

/* What Lua calls e.name, e.parent, e.position, e.rotation, e.scale, e.temporary, e.worldPosition
 * and so on. Look at a rotation's count: it is a quaternion, or three Euler angles in degrees where
 * the author gave three. */
dio_status dio_get_property(dio_host *host, dio_entity entity, const char *name, dio_data *value);
dio_status dio_set_property(dio_host *host, dio_entity entity, const char *name, dio_data value);

/* --- Lua -------------------------------------------------------------------------------------- */

/* Runs Lua source with the whole API, and gives its first result if `result` is not NULL. A result
 * that no scene could hold, such as a function or a layer, is an error after the source has run. */
dio_status dio_run(dio_host *host, const char *source, dio_data *result);

/* A game's own function. It returns NULL, or a message that Lua then raises. It may call the
 * library, and must not throw or longjmp. */
typedef const char *dio_function(void *context, const dio_data *arguments, size_t count,
                                 dio_data *result);

/* Makes it a global for dio_run and for definitions. Scripts in play never see it. */
dio_status dio_add_function(dio_host *host, const char *name, dio_function *function,
                            void *context);

/* The host's own Lua 5.4 state, for what needs Lua's C API. */
struct lua_State *dio_lua(dio_host *host);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
