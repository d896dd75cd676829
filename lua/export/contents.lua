-- What the nodes of an export show: meshes, cameras and lights.
--
-- An entity's node holds one of these itself. Any other, and one that needs a transform of its own,
-- is on a "part": a child node that is no entity.

local geometry = require("@tools::export.geometry")
local gltf = require("@native::gltf")
local looks = require("@tools::export.looks")
local native = require("@native::entity")
local newList = require("@tools::export.list")
local notices = require("@builtin::support.notices")

local contents = {}

local PROGRESS_STEP = 8192

local MESH = '{"name": %, "primitives": [{"attributes": {"NORMAL": %, "POSITION": %}, "indices": %, "material": %}]}'
local PART_START = '{"name": %, "extras": {"diorama": %}, '
local FORMS = {
  Mesh = { member = '"mesh": %', pose = ', "translation": %, "scale": %' },
  Camera = { member = '"camera": %', pose = ', "translation": %' },
  Light = { member = '"extensions": {"' .. looks.LIGHTS .. '": {"light": %}}', pose = ', "rotation": %' },
}

---@class ExportContents
---@field world World
---@field members table<integer, string> By slot, what the entity's own node holds, as JSON.
---@field partsOf table<integer, integer[]> By slot, the indexes of its parts' nodes.
---@field parts ExportList They follow the entities' nodes.
---@field meshes ExportList
---@field materials ExportList
---@field cameras ExportList
---@field lights ExportList
---@field buffer GeometryBuffer
---@field glowing boolean? Whether a material has an emissive strength.
---@field models integer How many meshes only name a model.
---@field ambient integer How many lights are ambient.

---@param e Entity
---@return string
local function nameOf(e)
  local name = e.name
  return name ~= "" and name or e.id
end

---@param self ExportContents
---@param e Entity
---@param component string
---@param index integer Of the mesh, the camera or the light.
---@param first number[]? With `second`, what the component's pose has.
---@param second number[]?
local function attach(self, e, component, index, first, second)
  local slot, forms = native.slot(e), FORMS[component]
  if not first and not self.members[slot] then
    self.members[slot] = gltf.format(forms.member, index)
    return
  end
  local form = PART_START .. forms.member .. (first and forms.pose or "") .. "}"
  local note = gltf.format('{"part": %, "of": %}', component, e.id)
  local part = self.parts:add(gltf.format(form, nameOf(e) .. " " .. component, note, index, first, second))
  self.partsOf[slot] = self.partsOf[slot] or {}
  table.insert(self.partsOf[slot], self.world:count() + part)
end

---@param self ExportContents
---@param e Entity
---@param mesh any
local function addMesh(self, e, mesh)
  local triangles, size, offset, name = geometry.of(mesh)
  if not triangles then
    local isModel = type(mesh) == "table" and mesh.source ~= nil and mesh.visible ~= false
    self.models = self.models + (isModel and 1 or 0)
    return
  end
  local data, isSized = self.buffer:add(triangles, size, offset)
  local material, hasStrength = looks.material(native.get(e, "components", "Material"), triangles.sheet)
  self.glowing = self.glowing or hasStrength
  local materialIndex = self.materials.indexes[material] or self.materials:add(material, material)
  local key = data.number << 32 | materialIndex
  local index = self.meshes.indexes[key]
    or self.meshes:add(gltf.format(MESH, name, data.normals, data.positions, data.indices, materialIndex), key)
  attach(self, e, "Mesh", index, not isSized and offset or nil, size)
end

---@param self ExportContents
---@param e Entity
---@param fields any
local function addCamera(self, e, fields)
  local camera, place = looks.camera(fields)
  if camera then
    camera.name = nameOf(e)
    attach(self, e, "Camera", self.cameras:add(camera), place)
  end
end

---@param self ExportContents
---@param e Entity
---@param fields any
local function addLight(self, e, fields)
  local light, turn = looks.light(fields)
  if light then
    light.name = nameOf(e)
    attach(self, e, "Light", self.lights:add(light), turn)
  elseif type(fields) == "table" then
    self.ambient = self.ambient + 1
  end
end

---@param self ExportContents
---@param component string
---@param add fun(self: ExportContents, e: Entity, fields: any)
local function addAll(self, component, add)
  local entities, label = self.world:findAll({ component = component }), "exporting each " .. component
  for index, e in ipairs(entities) do
    add(self, e, native.get(e, "components", component))
    if index % PROGRESS_STEP == 0 then
      notices.tell("progress", label, index / #entities)
    end
  end
end

---@param world World
---@return ExportContents
function contents.of(world)
  local self = { world = world, members = {}, partsOf = {}, buffer = geometry.buffer(), models = 0, ambient = 0 }
  self.parts, self.meshes, self.materials = newList(), newList(), newList()
  self.cameras, self.lights = newList(), newList()
  addAll(self, "Mesh", addMesh)
  addAll(self, "Camera", addCamera)
  addAll(self, "Light", addLight)
  return self
end

return contents
