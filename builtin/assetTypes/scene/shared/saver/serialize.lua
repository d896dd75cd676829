-- A live world as the records and settings that its file carries.

local builders = require("@native::builder")
local connections = require("@builtin::assetTypes.scene.shared.connections")
local conversion = require("@builtin::assetTypes.scene.shared.definitions.conversion")
local edits = require("@builtin::assetTypes.scene.shared.prefabs.edits")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local policy = require("@builtin::assetTypes.scene.shared.saver.policy")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local tables = require("@builtin::support.tables")
local values = require("@native::values")
local versions = require("@builtin::assetTypes.scene.shared.definitions.versions")
local writing = require("@builtin::assetTypes.scene.shared.writing")

local serialize = {}

---Hands the builder the values of the entities that need Lua, for hooks or for overrides.
---@param builder Builder
---@param world World
---@param only Entity?
local function substitute(builder, world, only)
  for _, e in ipairs(only and { only } or conversion.converted(world)) do
    local components = (only or not builder:omission(e)) and conversion.savedComponents(e)
    if components then
      builder:substitute(e, "components", components)
    end
  end
  for _, instance in ipairs(edits.changed(world, only, builder)) do
    local extra = native.get(instance.root, "extra")
    extra.overrides = instance.overrides
    builder:substitute(instance.root, "extra", extra)
  end
end

---A builder for the world's authored records. Most entities never leave C.
---@param world World
---@param only Entity? The one entity that the builder is for.
---@param itemize boolean?
---@return Builder
function serialize.builder(world, only, itemize)
  local builder = builders.new(world, tables.merged(policy.forWorld(world), { itemize = itemize }))
  if only then
    substitute(builder, world, only)
  else
    conversion.exporting(world, function() substitute(builder, world) end)
  end
  return builder
end

---@param e Entity
---@return table record
function serialize.record(e)
  local builder <close> = serialize.builder(native.worldOf(e), e)
  return builder:record(e)
end

---Takes what is not authored out of the header's own values.
---@param builder Builder
---@param world World
---@param header table
---@param note fun(finding: Finding) Gets each finding, with its path from the top of the file.
function serialize.cleanSettings(builder, world, header, note)
  local function clean(owner, key, path, rule)
    if type(owner[key]) == "table" then
      owner[key] = builder:clean(owner[key], rule)
      for _, finding in ipairs(builder:takeFindings()) do
        finding.path = tables.appended(path, table.unpack(finding.path))
        note(finding)
      end
    end
  end
  clean(header, "resources", { "resources" })
  clean(header.lighting or {}, "sky", { "lighting", "sky" })
  for _, role in ipairs({ "player", "camera" }) do
    local block = header[role] or {}
    clean(block, "components", { role, "components" }, registries.rule(world, "saved"))
    clean(block, "attributes", { role, "attributes" })
    for id in pairs(type(block.overrides) == "table" and block.overrides or {}) do
      clean(block.overrides, id, { role, "overrides", id })
    end
  end
end

---The authored keys of the document, other than "entities".
---@param builder Builder
---@param world World
---@param note fun(finding: Finding)
---@param warn fun(message: string)
---@return table
function serialize.header(builder, world, note, warn)
  local header = writing.header(world)
  serialize.cleanSettings(builder, world, header, note)
  if type(header.generator) == "table" and header.generator.hash == nil then
    header.generator = nil -- a claim that was typed by hand must not be vouched for
  end
  header.lighting = tables.unlessEmpty(header.lighting)
  header.resources = tables.unlessEmpty(header.resources)
  header.componentVersions = versions.inUse(world, header, builder)
  header.connections = connections.gather(world, function(e) return builder:omission(e) ~= native.TEMPORARY end, warn)
  return setmetatable(header, values.objectClass)
end

---The digest of the world's authored content. Two worlds that save alike have the same one.
---@param world World
---@return string
function serialize.digest(world)
  local builder <close> = serialize.builder(world)
  local function ignore() end
  return writing.bodyDigest(builder, serialize.header(builder, world, ignore, ignore))
end

return misuse.strict("saver.serialize", serialize)
