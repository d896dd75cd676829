-- What a glTF node's entity holds. glTF's defaults are written out, since Diorama's differ.

local data = require("@tools::import.data")
local srgb = require("@tools::srgb")
local tables = require("@builtin::support.tables")
local transforms = require("@tools::import.transforms")

local content = {}

local tidy = transforms.tidy

local LIGHTS = "KHR_lights_punctual"

---The value that stands for 1 in a normalized accessor, by its component type.
local FULL_SCALE = { [5120] = 127, [5121] = 255, [5122] = 32767, [5123] = 65535 }

---The box around a mesh, from the bounds that its position accessors state.
---@param mesh GltfPart
---@return table?
function content.boxAround(mesh)
  local least, most = { math.huge, math.huge, math.huge }, { -math.huge, -math.huge, -math.huge }
  for _, primitive in ipairs(mesh:objects("primitives")) do
    local positions = primitive:object("attributes"):follow("POSITION", "accessors")
    if positions and data.areNumbers(positions:get("min"), 3) and data.areNumbers(positions:get("max"), 3) then
      local unit = positions:get("normalized") == true and FULL_SCALE[positions:get("componentType")] or 1
      for axis = 1, 3 do
        least[axis] = math.min(least[axis], positions.json.min[axis] / unit)
        most[axis] = math.max(most[axis], positions.json.max[axis] / unit)
      end
    end
  end
  local box = { primitive = "box", size = {}, offset = {} }
  for axis = 1, 3 do
    local size = most[axis] - least[axis]
    if size < 0 or size == math.huge then
      return nil
    end
    box.size[axis], box.offset[axis] = tidy(size), tidy(least[axis] + size / 2)
  end
  if box.offset[1] == 0 and box.offset[2] == 0 and box.offset[3] == 0 then
    box.offset = nil
  end
  return box
end

---glTF's colours are linear. Alpha stays as it is.
---@param linear number[]?
---@param strength number?
---@return any[]?
local function colorOf(linear, strength)
  if not linear then
    return nil
  end
  local color = {}
  for channel = 1, 3 do
    color[channel] = data.number(srgb.fromLinear(linear[channel] * ((strength or 1) + 0.0)))
  end
  color[4] = linear[4]
  return color
end

---@param material GltfPart
---@return table
function content.material(material)
  local surface = material:object("pbrMetallicRoughness")
  local diffuse = material:extension("KHR_materials_pbrSpecularGlossiness"):numbers("diffuseFactor", 4)
  local strength = material:extension("KHR_materials_emissive_strength"):number("emissiveStrength")
  return {
    color = colorOf(surface:numbers("baseColorFactor", 4) or diffuse) or { 1, 1, 1, 1 },
    metallic = surface:number("metallicFactor") or 1,
    roughness = surface:number("roughnessFactor") or 1,
    emissive = colorOf(material:numbers("emissiveFactor", 3), strength),
  }
end

---The first material that the mesh uses.
---@param mesh GltfPart
---@return table?
function content.materialOf(mesh)
  for _, primitive in ipairs(mesh:objects("primitives")) do
    local material = primitive:follow("material", "materials")
    if material then
      return content.material(material)
    end
  end
  return nil
end

---@param camera GltfPart
---@return table
function content.cameraOf(camera)
  local projection = camera:get("type") == "orthographic" and "orthographic" or "perspective"
  local view = camera:object(projection)
  local halfHeight = view:number("ymag")
  return {
    projection = projection,
    fov = transforms.degrees(view:number("yfov")),
    size = halfHeight and data.number(math.abs(halfHeight * 2.0)),
    near = view:number("znear"),
    far = view:number("zfar"),
  }
end

---@param light GltfPart
---@return table
function content.lightOf(light)
  local cone = light:get("type") == "spot" and light:object("spot") or nil
  return {
    kind = light.file:data(light:get("type")),
    color = colorOf(light:numbers("color", 3)) or { 1, 1, 1 },
    intensity = light:number("intensity") or 1,
    range = light:number("range"),
    innerAngle = cone and transforms.degrees(cone:number("innerConeAngle") or 0),
    outerAngle = cone and transforms.degrees(cone:number("outerConeAngle") or math.pi / 4),
  }
end

---The Light that a node has.
---@param node GltfPart
---@return table?
function content.lightOn(node)
  local light = node.json.extensions and node:extension(LIGHTS):follow("light", "lights", node.root:extension(LIGHTS))
  return light and content.lightOf(light)
end

---Takes what it uses out of `rest`.
---@param record table
---@param node GltfPart
---@param rest table
function content.setTransform(record, node, rest)
  local m = node:numbers("matrix", 16)
  if m then -- column by column
    transforms.setMatrix(record, { m[1], m[2], m[3], m[5], m[6], m[7], m[9], m[10], m[11], m[13], m[14], m[15] })
    local isAffine = m[4] == 0 and m[8] == 0 and m[12] == 0 and m[16] == 1
    rest.matrix = not isAffine and m or nil
  else
    transforms.set(record, node:numbers("translation", 3), node:numbers("rotation", 4), node:numbers("scale", 3))
    rest.translation, rest.rotation, rest.scale = nil, nil, nil
  end
end

---A function that gives a node's record, without its id and its parent.
---@param root GltfPart
---@return fun(node: GltfNode): table
function content.reader(root)
  local looks, model = {}, nil

  ---Many nodes may share one mesh of many primitives.
  ---@param mesh GltfPart
  ---@return { mesh: table, material: table? }
  local function lookOf(mesh)
    model = model or root.file.source:asFile()
    looks[mesh.json] = looks[mesh.json]
      or { mesh = tables.merged(content.boxAround(mesh), { source = model }), material = content.materialOf(mesh) }
    return looks[mesh.json]
  end

  return function(node)
    local part, components = node.part, {}
    local record, rest = { name = root.file:data(part:get("name")) }, tables.merged(part.json)
    rest.name, rest.children = nil, nil
    if data.isObject(rest.extras) then
      record.attributes, rest.extras = tables.unlessEmpty(root.file:data(rest.extras)), nil
    end
    content.setTransform(record, part, rest)

    local mesh, camera = part:follow("mesh", "meshes"), part:follow("camera", "cameras")
    if mesh then
      local look = lookOf(mesh)
      components.Mesh = node.shown and look.mesh or tables.merged(look.mesh, { visible = false })
      components.Material = look.material
    end
    components.Camera = camera and content.cameraOf(camera)
    components.Light = content.lightOn(part)
    components["gltf.Node"] = root.file:data(tables.unlessEmpty(rest))
    record.components = tables.unlessEmpty(components)
    return record
  end
end

return content
