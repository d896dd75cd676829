-- Which files the project's scenes, prefabs and data files mention.

local assetFiles = require("@builtin::assetTypes.scene.shared.assetFiles")
local dataFiles = require("@builtin::assetTypes.scene.shared.dataFiles")
local document = require("@builtin::assetTypes.scene.shared.document")
local native = require("@native::entity")
local notices = require("@builtin::support.notices")
local prefabs = require("@native::prefabs")
local sources = require("@builtin::assetTypes.scene.shared.prefabs.sources")
local storage = require("@builtin::vfs.storage")
local structure = require("@builtin::assetTypes.scene.shared.structure")
local tables = require("@builtin::support.tables")

local dependencies = {}

---@class Mention
---@field path (string|integer)[] From the top of the file.
---@field entity Entity? Whose record holds it; valid while the document is open.
---@field field (string|integer)[] The path within that record, or else the whole of it.
---@field named string The other file's path, as it is written.
---@field uid string?
---@field isPrefab boolean Whether it makes an instance.

---@param file Document
---@return boolean
function dependencies.isDataFile(file) return native.get(file.world:root(), "extra", "format") == dataFiles.FORMAT end

---@param file Document
---@param e Entity?
---@param field (string|integer)[]
---@param reference any
---@return Mention?
local function mentionOf(file, e, field, reference)
  local named, uid = sources.named(reference)
  local inBlock = not e and (field[1] == "player" or field[1] == "camera")
  local isPrefab = field[#field] == "prefab" and #field == (e and 1 or inBlock and 2)
  local path = e and { "entities", native.slot(e), table.unpack(field) } or field
  isPrefab = isPrefab and not dependencies.isDataFile(file)
  return named and { path = path, entity = e, field = field, named = named, uid = uid, isPrefab = isPrefab }
end

---Each asset reference of a file as it stands, and each prefab that it gives by name.
---@param file Document
---@return Mention[]
function dependencies.mentionsIn(file)
  local world, mentions = file.world, {}
  for _, finding in ipairs(prefabs.mentions(world)) do
    if finding.kind == "asset" then
      table.insert(mentions, mentionOf(file, finding.entity, finding.path, finding.detail))
    end
  end
  local function addIfName(e, ...)
    local name = native.get(e or world:root(), "extra", ...)
    mentions[#mentions + 1] = type(name) == "string" and mentionOf(file, e, { ... }, name) or nil
  end
  for _, e in ipairs(world:findAll({ extra = "prefab" })) do
    addIfName(e, "prefab")
  end
  addIfName(nil, "player", "prefab")
  addIfName(nil, "camera", "prefab")
  return mentions
end

---Replaces the value at a path from the top of the file.
---@param file Document
---@param path (string|integer)[]
---@param replace fun(old: any): any
function dependencies.change(file, path, replace)
  local inRecord = path[1] == "entities"
  local holder = inRecord and file.world:at(path[2] --[[@as integer]]) or file.world:root()
  local steps = { table.unpack(path, inRecord and 3 or 1) }
  local field = inRecord and (steps[1] == "components" or steps[1] == "attributes") and table.remove(steps, 1)
    or "extra"
  local key = steps[1] --[[@as string]]
  local top = { [key] = native.get(holder, field, key) }
  local container = top
  for depth = 1, #steps - 1 do
    container = container[steps[depth]]
  end
  container[steps[#steps]] = replace(container[steps[#steps]])
  native.put(holder, top[key], field, key)
end

local FORMATS = tables.setOf({ structure.FORMAT, dataFiles.FORMAT })

---Shows `visit` each scene, prefab and data file of the project, as it stands.
---@param visit fun(file: Document)
---@param unreadable fun(problem: Problem)? Gets each that is not JSON.
function dependencies.eachFile(visit, unreadable)
  local all = storage.walk("/")
  for index, path in ipairs(all) do
    notices.tell("progress", "reading the project", index / #all)
    local text = assetFiles.isJson(path) and storage.open(path)
    if text then
      local format = text:string():match('"format"%s*:%s*"(%a+)"')
      local file <close> = document.parse(text, path)
      if FORMATS[native.get(file.world:root(), "extra", "format")] then
        visit(file)
      elseif unreadable and FORMATS[format] and file.problems[1].kind == "syntax" then
        unreadable(file.problems[1])
      end
    end
  end
end

return dependencies
