-- Reads what an export left in `extras.diorama`. Any other value there is someone else's.

local data = require("@tools::import.data")
local files = require("@native::files")
local isObject = require("@builtin::assetTypes.scene.shared.saver.recordDiff").isObject
local vectors = require("@native::vectors")

local notes = {}

---@param value any
---@param test fun(value: any): any
---@return boolean
local function isAbsentOrAll(value, test)
  if type(value) ~= "table" then
    return value == nil
  end
  for _, item in pairs(value) do
    if not test(item) then
      return false
    end
  end
  return true
end

---@param value any
---@return boolean
local function isString(value) return type(value) == "string" end

---@param record any
---@return boolean
local function isRecord(record)
  if not isObject(record) or not isObject(record.transform) then
    return false
  end
  local transform = record.transform
  return isString(record.id)
    and isString(record.name or "")
    and isObject(record.components or {})
    and isObject(record.attributes or {})
    and data.areNumbers(transform.position, 3)
    and data.areNumbers(transform.scale, 3)
    and pcall(vectors.rotation, transform.rotation)
end

---@param prefab any
---@return boolean
local function isPrefab(prefab)
  return isObject(prefab)
    and isString(prefab.path)
    and isObject(prefab.document)
    and isAbsentOrAll(prefab.document.entities, isObject)
end

---Whether a note is whole, by its first key.
---@type table<string, fun(note: table): any>
local FORMS = {
  order = function(note)
    return type(note.order) == "number"
      and isRecord(note.record)
      and isString(note.awaits or "")
      and isAbsentOrAll(note.supplied, isString)
  end,
  part = function(note) return isString(note.of) and ({ Mesh = true, Camera = true, Light = true })[note.part] end,
  document = function(note)
    return isObject(note.document)
      and isAbsentOrAll({ note.document.player, note.document.camera }, isObject)
      and isAbsentOrAll(note.prefabs, isPrefab)
  end,
}

---@param holder GltfPart
---@param kinds table<string, true>
---@return any
local function read(holder, kinds)
  local extras = holder.json.extras
  local json = type(extras) == "table" and extras.diorama
  local kind = type(json) == "string" and json:match('^{"(%a+)": ')
  if not kinds[kind] then
    return nil
  end
  local content <close> = files.text(json)
  local note = content:decode(true)
  if not note or not FORMS[kind](note) then
    holder:fail({ "extras", "diorama" }, "is damaged; remove it to import the rest")
  end
  return note
end

local OF_NODE, OF_SCENE = { order = true, part = true }, { document = true }

---@param node GltfPart
---@return ExportNote?
function notes.ofNode(node) return read(node, OF_NODE) end

---@param root GltfPart
---@return SceneNote?
function notes.ofScene(root)
  for _, scene in ipairs(root:objects("scenes")) do
    local note = read(scene, OF_SCENE)
    if note then
      return note
    end
  end
  return nil
end

return notes
