-- The built-in component definitions. Each accepts further fields, and a project may redefine it.

local ALPHANUMERIC = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

---@type table<string, DefinitionSource>
return {
  Light = {
    description = "A light at the entity's place.",
    open = true,
    fields = {
      kind = { type = "enum", values = { "point", "spot", "directional", "ambient" }, default = "point" },
      color = { type = "color", default = { 1, 1, 1 } },
      intensity = { type = "number", default = 1 },
      range = { type = "number", optional = true, min = 0, description = "In metres; without one there is no limit." },
      direction = { type = "vec3", optional = true, description = "In the entity's own space; -Z without one." },
      innerAngle = { type = "number", optional = true, min = 0, max = 180, description = "Degrees from the axis." },
      outerAngle = { type = "number", optional = true, min = 0, max = 180, description = "Degrees from the axis." },
      castShadows = { type = "boolean", optional = true },
    },
  },
  Camera = {
    description = "A view along the entity's -Z.",
    open = true,
    fields = {
      projection = { type = "enum", values = { "perspective", "orthographic" }, default = "perspective" },
      fov = { type = "number", default = 60, min = 0, max = 180, description = "Vertical, in degrees." },
      size = { type = "number", optional = true, min = 0, description = "The height of an orthographic view." },
      near = { type = "number", default = 0.1 },
      far = { type = "number", default = 1000 },
    },
  },
  Mesh = {
    description = "A primitive shape centred on the entity, or a model from a file.",
    open = true,
    fields = {
      primitive = {
        type = "enum",
        values = { "box", "sphere", "cylinder", "cone", "capsule", "plane" },
        optional = true,
      },
      size = {
        type = "vec3",
        optional = true,
        description = "Of the primitive's bounding box; 1 m each way without one.",
      },
      offset = { type = "vec3", optional = true, description = "The primitive's centre, in the entity's own space." },
      outline = {
        type = "list",
        of = { type = "list", of = "number" },
        optional = true,
        description = "A flat polygon as [x, y] points in the entity's own space; the primitive is its bounding box.",
      },
      visible = { type = "boolean", optional = true },
      source = { type = "any", optional = true, description = "A path or an asset reference." },
      castShadows = { type = "boolean", optional = true },
    },
  },
  Material = {
    description = "How the entity's mesh looks.",
    open = true,
    fields = {
      color = { type = "color", optional = true },
      emissive = { type = "color", optional = true },
      roughness = { type = "number", optional = true, min = 0, max = 1 },
      metallic = { type = "number", optional = true, min = 0, max = 1 },
    },
  },
  Tags = {
    description = "The roles that the entity plays, for entity.findAll { tag = ... }.",
    open = true,
    fields = {
      tags = {
        type = "list",
        default = {},
        of = {
          type = "string",
          characters = ALPHANUMERIC .. "_.-",
          firstCharacters = ALPHANUMERIC .. "_",
          expected = "a tag: letters, digits, '_', '.' and '-', starting with a letter, digit or '_'",
        },
      },
    },
  },
  Script = {
    description = "A behaviour that runs in play, in a sandbox.",
    fields = {
      source = { type = "any", description = "Lua source, or an asset reference to a file of it." },
      parameters = { type = "map", default = {} },
    },
  },
}
