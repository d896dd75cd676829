/* Reading the hierarchy. No policy is involved, so these go straight to the core. */
#include "core/hierarchy.h"
#include "core/transform.h"
#include "library/host.h"

/* Serials are counted for each host, so the store tells one host's entities from another's. */
static const dio_node *node_of(const dio_host *host, dio_entity entity) {
  const dio_world *world = entity.layer;
  bool exists = world && host->binding && world->store == &host->binding->store &&
                entity.slot != DIO_ROOT && dio_world_holds(world, entity.slot, entity.serial);
  return exists ? dio_node_at(world, entity.slot) : NULL;
}

bool dio_exists(const dio_host *host, dio_entity entity) { return node_of(host, entity) != NULL; }

dio_entity dio_next(const dio_host *host, dio_entity entity) {
  dio_slot next = node_of(host, entity) ? dio_walk(entity.layer, entity.slot, DIO_ROOT) : 0;
  return dio_entity_at(entity.layer, next);
}

dio_entity dio_parent(const dio_host *host, dio_entity entity) {
  const dio_node *node = node_of(host, entity);
  return dio_entity_at(entity.layer, node ? node->parent : 0);
}

dio_entity dio_first_child(const dio_host *host, dio_entity entity) {
  const dio_node *node = node_of(host, entity);
  return dio_entity_at(entity.layer, node ? node->first : 0);
}

dio_entity dio_next_sibling(const dio_host *host, dio_entity entity) {
  const dio_node *node = node_of(host, entity);
  return dio_entity_at(entity.layer, node ? node->next : 0);
}

static dio_value field_of(const dio_host *host, dio_entity entity, dio_field field) {
  const dio_node *node = node_of(host, entity);
  return node ? node->record.field[field] : DIO_NONE;
}

const char *dio_id(const dio_host *host, dio_entity entity) {
  dio_value id = field_of(host, entity, DIO_ID);
  return id ? dio_bytes(id) : NULL;
}

const char *dio_name(const dio_host *host, dio_entity entity) {
  dio_value name = field_of(host, entity, DIO_NAME);
  return name ? dio_bytes(name) : NULL;
}

const char *dio_component_type(const dio_host *host, dio_entity entity, size_t index) {
  dio_value components = field_of(host, entity, DIO_COMPONENTS);
  return index < dio_count(components) ? dio_bytes(dio_members(components)[index].key) : NULL;
}

bool dio_has_component(const dio_host *host, dio_entity entity, const char *type) {
  dio_value components = field_of(host, entity, DIO_COMPONENTS);
  return components && type &&
         dio_object_get(components, dio_key_find(&host->binding->store, type, strlen(type)));
}

dio_status dio_world_matrix(dio_host *host, dio_entity entity, double matrix[16]) {
  if (!node_of(host, entity)) /* for the same message as every other call gives */
    return dio_get_property(host, entity, "worldPosition", NULL);
  dio_affine transform = dio_world_transform(entity.layer, entity.slot);
  for (size_t i = 0; i < 4; i++) {
    dio_vec3 column = i < 3 ? transform.axis[i] : transform.origin;
    memcpy(matrix + i * 4, (double[]){column.x, column.y, column.z, i == 3}, 4 * sizeof *matrix);
  }
  return DIO_OK;
}
