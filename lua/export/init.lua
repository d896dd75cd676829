-- Writes a world as glTF 2.0. "@tools::import.gltf.restoring" reads it back.

local container = require("@tools::export.container")
local contents = require("@tools::export.contents")
local gltf = require("@native::gltf")
local looks = require("@tools::export.looks")
local sceneNote = require("@tools::export.sceneNote")
local tables = require("@builtin::support.tables")
local values = require("@native::values")
local vertices = require("@native::vertices")

local export = {}

---The `extras.diorama` of a node. It is JSON inside a string, since other tools do not keep the
---kinds of numbers, or even booleans, in the extras that they can read.
---@class ExportNote
---@field record table The entity's, with what its prefab supplies.
---@field order integer Its place among all entities, depth-first.
---@field awaits string? The id of a parent that is not there.
---@field supplied string[]? The ids of its children that a prefab supplies.
---@field part "Mesh"|"Camera"|"Light"|nil What a node that is no entity shows, in place of the above.
---@field of string? The id of that part's entity.

---glTF has no empty lists.
---@param output Output
---@param start string
---@param items string?
---@param finish string
local function writeAny(output, start, items, finish)
  if items then
    output:write(start)
    output:write(items)
    output:write(finish)
  end
end

---@param output Output
---@param key string
---@param items string?
local function writeList(output, key, items) writeAny(output, ('"%s": [\n'):format(key), items, "\n],\n") end

---@param output Output
---@param shown ExportContents
local function writeExtensions(output, shown)
  local used = {}
  used[#used + 1] = shown.lights.count > 0 and looks.LIGHTS or nil
  used[#used + 1] = shown.glowing and looks.STRENGTH or nil
  writeAny(output, '"extensionsUsed": ', used[1] and values.encode(used), ",\n")
  writeAny(output, ('"extensions": {"%s": {"lights": [\n'):format(looks.LIGHTS), shown.lights:text(), "\n]}},\n")
end

---@param world World A prepared one.
---@param path string Normalized. Its suffix says whether the file is binary.
---@param options { name: string, overwrite: boolean? }
---@return boolean changed
---@return ExportContents
function export.write(world, path, options)
  local shown, isBinary = contents.of(world), container.kindOf(path) == "glb"
  local bytes, bufferViews = shown.buffer:finish()
  local uri = not isBinary and "data:application/octet-stream;base64," .. vertices.base64(bytes) or nil
  local buffer = bytes ~= "" and values.encode({ byteLength = #bytes, uri = uri }, true) or nil
  local scene = values.encode({
    name = options.name,
    nodes = tables.unlessEmpty(gltf.topNodes(world)),
    extras = { diorama = sceneNote(shown) },
  }, true)

  local function writeJson(output)
    writeExtensions(output, shown)
    writeList(output, "scenes", scene)
    if world:count() > 0 then
      output:write('"nodes": [\n')
      gltf.writeNodes(world, output, shown.members, shown.partsOf)
      writeAny(output, ",\n", shown.parts:text(), "")
      output:write("\n],\n")
    end
    writeList(output, "cameras", shown.cameras:text())
    writeList(output, "meshes", shown.meshes:text())
    writeList(output, "materials", shown.materials:text())
    writeList(output, "accessors", shown.buffer.accessors:text())
    writeList(output, "bufferViews", bufferViews:text())
    writeList(output, "buffers", buffer)
    output:write('"scene": 0}\n')
  end
  return container.write(path, writeJson, isBinary and bytes or nil, options.overwrite), shown
end

return export
