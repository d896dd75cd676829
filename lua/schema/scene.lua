-- The JSON Schema (draft 7) of a scene or prefab file.

local fields = require("@tools::schema.fields")
local structure = require("@builtin::assetTypes.scene.shared.structure")
local tables = require("@builtin::support.tables")

local shared = fields.shared

local STRING = { type = "string" }

---A key of the file's own structure may be null, which counts as absent.
---@param kind string
---@param description string
---@param schema table?
---@return table
local function optional(kind, description, schema)
  return tables.merged(schema, { type = { kind, "null" }, description = description })
end

---@param key string
---@param others table?
---@return table
local function reference(key, others)
  local properties = tables.merged({ [key] = STRING }, others)
  return { type = "object", required = { key }, properties = properties, additionalProperties = false }
end

local TRANSFORM = optional("object", "Local to the parent. Y is up, and lengths are metres.", {
  properties = {
    position = fields.numbers(3, 3),
    rotation = {
      description = "A quaternion [x, y, z, w], or Euler angles in degrees, applied about Y, then X, then Z.",
      anyOf = { fields.numbers(3, 3), fields.QUATERNION },
    },
    scale = fields.numbers(3, 3),
  },
})

local CONTENT = {
  name = optional("string", "Any text."),
  transform = shared("transform"),
  attributes = optional("object", "Values by name."),
}

local BLOCK = tables.merged(CONTENT, {
  prefab = {
    description = "The prefab that this is an instance of: its name, or a reference to its file.",
    anyOf = { { type = { "string", "null" } }, reference("$asset", { uid = STRING }) },
  },
  components = shared("partialComponents"),
  overrides = optional("object", 'How the instance differs from its prefab, by child id, and by "." for the root.', {
    additionalProperties = shared("override"),
  }),
})

local RECORD = tables.merged(BLOCK, {
  id = optional("string", "Minted once, and never changed.", { pattern = "^[^/@]+$" }),
  parent = optional("string", 'An id, "@player", "@camera", or a prefab\'s child as "instanceId/childId".'),
  unique = optional("boolean", 'Whether find("%Name") finds the entity.'),
})

local OVERRIDE = tables.merged(CONTENT, {
  components = shared("partialComponents"),
  removed = {
    description = "True for a removed child, or a tree with true at each removed key.",
    type = { "boolean", "object", "null" },
  },
})

---Only on an instance may a component lack its required fields.
local WHOLE_UNLESS_INSTANCE = {
  ["if"] = { required = { "prefab" }, properties = { prefab = { ["not"] = { type = "null" } } } },
  ["else"] = { properties = { components = shared("components") } },
}

local CONNECTION = {
  type = "object",
  required = { "from", "signal", "to", "method" },
  properties = { from = shared("entity"), signal = STRING, to = shared("entity"), method = STRING },
}

local DOCUMENT = {
  format = { const = structure.FORMAT },
  version = { const = structure.VERSION },
  uid = optional("string", "The file's own id, by which a moved prefab is found."),
  componentVersions = optional("object", "The version of each defined component type; 1 for one that is not listed.", {
    additionalProperties = { type = "integer", minimum = 1 },
  }),
  lighting = optional("object", "Every light is an entity with a Light component.", {
    properties = {
      clear_color = optional("array", "Red, green, blue, and perhaps alpha.", fields.numbers(3, 4)),
      sky = true,
    },
  }),
  player = shared("block"),
  camera = shared("block"),
  resources = optional("object", "The scene's singletons, by name."),
  entities = {
    description = "Flat and depth-first. File order is child order.",
    type = "array",
    items = shared("record"),
  },
  connections = optional("array", "Signals, and the methods that they call.", { items = CONNECTION }),
}

---@param definitions table<string, Definition>
---@param partial boolean
---@return table
local function componentsSchema(definitions, partial)
  local byType = {}
  for name, definition in pairs(definitions) do
    byType[name] = not definition.runtimeOnly and fields.schema(definition.saved, partial) or nil
  end
  return optional("object", "Values by type. A type with no definition may hold anything.", { properties = byType })
end

---@param definitions table<string, Definition>
---@return table
return function(definitions)
  return {
    ["$schema"] = "http://json-schema.org/draft-07/schema#",
    title = "Diorama scene",
    type = "object",
    required = { "format", "version" },
    properties = DOCUMENT,
    definitions = {
      entity = reference("$entity"),
      asset = { anyOf = { reference("$asset", { uid = STRING }), reference("$resource") } },
      transform = TRANSFORM,
      components = componentsSchema(definitions, false),
      partialComponents = componentsSchema(definitions, true),
      override = { type = "object", properties = OVERRIDE },
      block = tables.merged(
        WHOLE_UNLESS_INSTANCE,
        optional("object", "An entity record with no id or parent.", { properties = BLOCK })
      ),
      record = tables.merged(WHOLE_UNLESS_INSTANCE, { type = "object", properties = RECORD }),
    },
  }
end
