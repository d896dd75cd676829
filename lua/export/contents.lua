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

---The JSON of a component's place in a node, and of a part that holds it.
---@param kind integer
---@param component string
---@param member string
---@param pose string
---@return table
local function formsOf(kind, component, member, pose)
  local start = '{"name": %, "extras": {"diorama": %}, ' .. member
  local forms = { kind = kind, member = member, plain = start .. "}", posed = start .. ", " .. pose .. "}" }
  forms.suffix, forms.note = " " .. component, '{"part": "' .. component .. '", "of": %}'
  return forms
end

local FORMS = {
  Mesh = formsOf(1, "Mesh", '"mesh": %', '"translation": %, "scale": %'),
  Camera = formsOf(2, "Camera", '"camera": %', '"translation": %'),
  Light = formsOf(3, "Light", '"extensions": {"' .. looks.LIGHTS .. '": {"light": %}}', '"rotation": %'),
}

---@class ExportContents
---@field world World
---@field members table<integer, string> By slot, what the entity's own node holds, as JSON.
---@field partsOf table<integer, integer>[] For each kind of part, the index of its node by its entity's slot.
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
  local note = gltf.format(forms.note, e.id)
  local part =
    self.parts:add(first and forms.posed or forms.plain, nameOf(e) .. forms.suffix, note, index, first, second)
  self.partsOf[forms.kind][slot] = self.world:count() + part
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
  local paint = self.materials:share(material, material)
  local index =
    self.meshes:share(data.number << 32 | paint, MESH, name, data.normals, data.positions, data.indices, paint)
  attach(self, e, "Mesh", index, not isSized and offset or nil, size)
end

---@param self ExportContents
---@param e Entity
---@param fields any
local function addCamera(self, e, fields)
  local camera, place = looks.camera(fields)
  if camera then
    camera.name = nameOf(e)
    attach(self, e, "Camera", self.cameras:add("%", camera), place)
  end
end

---@param self ExportContents
---@param e Entity
---@param fields any
local function addLight(self, e, fields)
  local light, turn = looks.light(fields)
  if light then
    light.name = nameOf(e)
    attach(self, e, "Light", self.lights:add("%", light), turn)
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
  local self =
    { world = world, members = {}, partsOf = { {}, {}, {} }, buffer = geometry.buffer(), models = 0, ambient = 0 }
  self.parts, self.meshes, self.materials = newList(), newList(), newList()
  self.cameras, self.lights = newList(), newList()
  addAll(self, "Mesh", addMesh)
  addAll(self, "Camera", addCamera)
  addAll(self, "Light", addLight)
  return self
end

return contents
