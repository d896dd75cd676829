/* The calls that builtin/embedding.lua answers. */
#include "library/host.h"

/* Unlike dio_data_entity, a zeroed handle stays one, and is refused. */
static dio_data required(dio_entity entity) {
  return (dio_data){.kind = DIO_DATA_ENTITY, .entity = entity};
}

dio_status dio_load(dio_host *host, const char *scene) {
  return DIO_CALL(host, "load", NULL, dio_data_string(scene));
}

dio_status dio_save(dio_host *host, const char *scene, bool overwrite) {
  return DIO_CALL(host, "save", NULL, dio_data_string(scene), dio_data_boolean(overwrite));
}

dio_status dio_poll_reload(dio_host *host, bool *reloaded) {
  dio_data result;
  dio_status status = dio_host_call(host, "pollReload", NULL, 0, &result);
  if (reloaded)
    *reloaded = result.boolean;
  return status;
}

dio_status dio_play(dio_host *host) { return dio_host_call(host, "play", NULL, 0, NULL); }
dio_status dio_stop(dio_host *host) { return dio_host_call(host, "stop", NULL, 0, NULL); }

dio_status dio_step(dio_host *host, double seconds) {
  return DIO_CALL(host, "step", NULL, dio_data_number(seconds));
}

static dio_entity look_up(dio_host *host, const char *function, const char *text) {
  dio_data found;
  (void)DIO_CALL(host, function, &found, dio_data_string(text));
  return found.entity;
}

dio_entity dio_first(dio_host *host) { return look_up(host, "first", NULL); }
dio_entity dio_by_id(dio_host *host, const char *id) { return look_up(host, "byId", id); }

dio_entity dio_by_name(dio_host *host, const char *name_or_path) {
  return look_up(host, "find", name_or_path);
}

dio_status dio_spawn(dio_host *host, const char *name, dio_entity parent, dio_entity *made) {
  dio_data result;
  dio_status status =
      DIO_CALL(host, "spawn", &result, dio_data_string(name), dio_data_entity(parent));
  if (made)
    *made = result.entity;
  return status;
}

dio_status dio_destroy(dio_host *host, dio_entity entity) {
  return DIO_CALL(host, "destroy", NULL, required(entity));
}

dio_status dio_get(dio_host *host, dio_entity entity, const char *type, const char *field,
                   dio_data *value) {
  return DIO_CALL(host, "get", value, required(entity), dio_data_string(type),
                  dio_data_string(field));
}

dio_status dio_set(dio_host *host, dio_entity entity, const char *type, const char *field,
                   dio_data value) {
  return DIO_CALL(host, "set", NULL, required(entity), dio_data_string(type),
                  dio_data_string(field), value);
}

dio_status dio_get_attribute(dio_host *host, dio_entity entity, const char *key, dio_data *value) {
  return DIO_CALL(host, "getAttribute", value, required(entity), dio_data_string(key));
}

dio_status dio_set_attribute(dio_host *host, dio_entity entity, const char *key, dio_data value) {
  return DIO_CALL(host, "setAttribute", NULL, required(entity), dio_data_string(key), value);
}

dio_status dio_get_property(dio_host *host, dio_entity entity, const char *name, dio_data *value) {
  return DIO_CALL(host, "getProperty", value, required(entity), dio_data_string(name));
}

dio_status dio_set_property(dio_host *host, dio_entity entity, const char *name, dio_data value) {
  return DIO_CALL(host, "setProperty", NULL, required(entity), dio_data_string(name), value);
}

dio_status dio_run(dio_host *host, const char *source, dio_data *result) {
  return DIO_CALL(host, "run", result, dio_data_string(source));
}
