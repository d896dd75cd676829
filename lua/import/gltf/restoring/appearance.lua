-- The changes that were made to a node's mesh, material, camera and light. Each is compared with what
-- the export wrote, so that a value which glTF could not hold stays as authored.

local content = require("@tools::import.gltf.content")
local geometry = require("@tools::export.geometry")
local isObject = require("@builtin::assetTypes.scene.shared.saver.recordDiff").isObject
local json = require("@builtin::json")
local looks = require("@tools::export.looks")
local placement = require("@tools::import.gltf.restoring.placement")
local tables = require("@builtin::support.tables")
local transforms = require("@tools::import.transforms")
local vectors = require("@native::vectors")

local appearance = {}

local NOISE, IDENTITY, NOTHING = 1e-5, placement.IDENTITY, {}
local COLOR_STEP = 1.5e-4 -- colours are read to four decimals

---@param a any
---@param b any
---@param step number
---@return boolean
local function isNear(a, b, step)
  if type(a) == "number" and type(b) == "number" then
    return math.abs(a - b) <= step + NOISE * math.abs(a)
  elseif type(a) ~= "table" or type(b) ~= "table" then
    return a == b
  end
  for index, number in ipairs(b) do
    if not isNear(a[index], number, COLOR_STEP) then
      return false
    end
  end
  return true
end

---@param value any
---@return any
local function tidied(value)
  if type(value) == "number" then
    return transforms.tidy(value)
  end
  return type(value) == "table" and value[4] == 1 and { table.unpack(value, 1, 3) } or value
end

---The fields that make an export give what was found.
---@param authored any
---@param found table
---@param asExported fun(fields: any): table What the import reads from the export of these fields.
---@param reach number? The size of what the numbers were worked out from.
---@return table? changes
local function changesTo(authored, found, asExported, reach)
  local changes = {}
  for _ = 1, 2 do -- one change can call for another: a bright colour is part of the intensity
    local exported =
      asExported(next(changes) and tables.merged(isObject(authored) and authored or nil, changes) or authored)
    for field, value in pairs(found) do
      if not isNear(exported[field], value, NOISE * (1 + (reach or 0))) then
        changes[field] = tidied(value)
      end
    end
    if not next(changes) then
      return nil
    end
  end
  return changes
end

---@param node GltfPart
---@param object table
---@return GltfPart
local function asPart(node, object) return node:inner("extras", nil, object) end

---@param fields table
---@return table
local function withEmission(fields)
  fields.emissive = fields.emissive or { 0, 0, 0 }
  return fields
end

---@param mesh GltfPart
---@return integer
local function countCorners(mesh)
  local count = 0
  for _, primitive in ipairs(mesh:objects("primitives")) do
    local corners = primitive:follow("indices", "accessors")
      or primitive:object("attributes"):follow("POSITION", "accessors")
    count = count + (corners and corners:number("count") or 0)
  end
  return count
end

---A changed vector, with its other numbers of the kinds that their author gave them.
---@param settled number[]
---@param exported number[]
---@param authored any
---@return number[]? changed Nil if it is as exported.
local function respelled(settled, exported, authored)
  if settled == exported then
    return nil
  end
  for axis = 1, type(authored) == "table" and 3 or 0 do
    settled[axis] = authored[axis] == settled[axis] and authored[axis] or settled[axis]
  end
  return settled
end

---The size and offset that a mesh has now.
---@param authored any The Mesh.
---@param mesh GltfPart
---@param within table The transform of the mesh's node in its entity.
---@return table? changes Nil if it has none.
---@return boolean isModel Whether it is some other shape now.
local function resized(authored, mesh, within)
  local triangles, size, offset, name = geometry.of(authored)
  local box = content.boxAround(mesh)
  if not triangles or not box or countCorners(mesh) ~= #triangles.corners then
    return nil, true
  elseif name == "outline" then
    local least, most = triangles.least, triangles.most
    size = { most[1] - least[1], most[2] - least[2], 0 }
    offset = { (most[1] + least[1]) / 2, (most[2] + least[2]) / 2, 0 }
  end
  local foundSize, foundOffset, reach = {}, {}, 0
  for axis = 1, 3 do
    local scale, isThin = within.scale[axis], name == "plane" and axis == 2
    foundSize[axis] = isThin and size[axis] or math.abs(box.size[axis] * scale) * (size[axis] < 0 and -1 or 1)
    foundOffset[axis] = (box.offset and box.offset[axis] or 0) * scale + within.position[axis]
    reach = math.max(reach, math.abs(size[axis]) + math.abs(offset[axis]))
  end
  local newSize = placement.settle(size, foundSize, reach * NOISE / 2, 0)
  local newOffset = placement.settle(offset, foundOffset, reach * NOISE / 2, 0)
  local changes = tables.unlessEmpty({
    size = respelled(newSize, size, authored.size),
    offset = respelled(newOffset, offset, authored.offset),
  })
  return changes, changes ~= nil and name == "outline"
end

---@alias Changes fun(component: string, fields: table?, removed: string?)

---@param change Changes
---@param authored table The exported components.
---@param holder GltfPart
---@param within table
---@param lostRotation boolean
local function compareMesh(change, authored, holder, within, lostRotation)
  local mesh = holder:follow("mesh", "meshes")
  if not mesh then
    return
  end
  local changes, isModel = resized(authored.Mesh, mesh, within)
  if isModel or changes and lostRotation then
    local model = tables.merged({ offset = IDENTITY.position, visible = true }, content.boxAround(mesh))
    change("Mesh", tables.merged(model, { source = holder.file.source:asFile() }), "outline")
    change("gltf.Node", { mesh = holder.json.mesh })
  else
    change("Mesh", changes)
  end
  local material = content.materialOf(mesh)
  local function asExported(fields)
    return withEmission(content.material(asPart(holder, json.decode((looks.material(fields))))))
  end
  change("Material", material and changesTo(authored.Material, withEmission(material), asExported))
end

---@param change Changes
---@param authored table
---@param holder GltfPart
---@param within table
local function compareCamera(change, authored, holder, within)
  ---@param camera table
  ---@param back number How far behind the entity it stands.
  local function fromEntity(camera, back)
    camera.near, camera.far = camera.near and camera.near - back, camera.far and camera.far - back
    return camera
  end
  local function asExported(fields)
    local camera, place = looks.camera(fields)
    return camera and fromEntity(content.cameraOf(asPart(holder, camera)), place and place[3] or 0) or NOTHING
  end
  local camera = holder:follow("camera", "cameras")
  local back = within.position[3]
  local found = camera and fromEntity(content.cameraOf(camera), back)
  change("Camera", found and changesTo(authored.Camera, found, asExported, math.abs(back) / 50))
end

---@param change Changes
---@param authored table
---@param holder GltfPart
---@param within table
local function compareLight(change, authored, holder, within)
  local found = content.lightOn(holder)
  if not found then
    return
  end
  local function asExported(fields)
    local light = looks.light(fields)
    return light and content.lightOf(asPart(holder, light)) or NOTHING
  end
  change("Light", changesTo(authored.Light, found, asExported))
  local _, turn = looks.light(authored.Light)
  local before = vectors.rotate(turn or IDENTITY.rotation, { 0, 0, -1 })
  local direction = { table.unpack({ vectors.unpack(vectors.rotate(within.rotation, { 0, 0, -1 })) }, 1, 3) }
  if found.kind ~= "point" and not isNear({ vectors.unpack(before) }, direction, NOISE) then
    for axis, part in ipairs(direction) do
      direction[axis] = transforms.tidy((part * 1e6 + 0.5) // 1 / 1e6)
    end
    change("Light", { direction = direction })
  end
end

local COMPARISONS = { { "Mesh", compareMesh }, { "Camera", compareCamera }, { "Light", compareLight } }

---Where the export put a part within its entity.
---@param component string
---@param authored table The entity's components.
---@return number[]
local function exportedPlace(component, authored)
  if component == "Mesh" then
    return (select(3, geometry.of(authored.Mesh)))
  end
  return component == "Camera" and select(2, looks.camera(authored.Camera)) or IDENTITY.position
end

---Takes the rounding out of a part's position, and tells whether its component can say its transform.
---@param part RestoredNode
---@param owner RestoredNode
---@return boolean
function appearance.fit(part, owner)
  local component = part.note.part --[[@as string]]
  local exported = exportedPlace(component, owner.note.record.components or NOTHING)
  local at = placement.position(exported, part.transform.position, owner.noise)
  part.transform.position = at
  local isTurned = not placement.isSameRotation(part.transform.rotation, IDENTITY.rotation)
  return (at == exported or component == "Mesh") and (not isTurned or component == "Light")
end

---Changes a copy of an exported record, whose transform has its changes already.
---@param record table
---@param node RestoredNode
function appearance.apply(record, node)
  local authored = node.note.record
  ---@type Changes
  local function change(component, fields, removed)
    if fields then
      record.components = tables.merged(record.components)
      local old = record.components[component]
      record.components[component] = tables.merged(isObject(old) and old or nil, fields)
      if removed then
        record.components[component][removed] = nil
      end
    end
  end
  -- Its rotation has gone into its vertices, if their bounds have changed too.
  local lostRotation = record.transform.rotation ~= authored.transform.rotation
    and placement.isSameRotation(record.transform.rotation, IDENTITY.rotation)
  for _, comparison in ipairs(COMPARISONS) do
    local part = node.parts[comparison[1]]
    local holder, within = (part or node).part, part and part.transform or IDENTITY
    comparison[2](change, authored.components or NOTHING, holder, within, lostRotation)
  end
end

return appearance
