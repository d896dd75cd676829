-- What the specs of `diorama export` share. Call these inside a spec of project.eachSpec.

local assert = require("luassert")
local project = require("spec.support.project")
local random = require("spec.support.randomValues")

local exports = {}

-- Runs `diorama`, which must succeed. Returns what project.shell does.
function exports.run(...)
  local result = project.diorama(...)
  assert.equal(0, result.status, result.err)
  return result
end

-- Saves the active layer as "level", exports it to level.gltf, and returns that decoded.
function exports.exported()
  saver.save("level")
  exports.run("export", "level", "-o", "level.gltf", "--overwrite")
  return json.decode(vfs.read("/level.gltf"))
end

-- The first node of this name, and its index.
function exports.node(gltf, name)
  for position, node in ipairs(gltf.nodes) do
    if node.name == name then
      return node, position - 1
    end
  end
  error("no node is called " .. name)
end

-- A scene file, decoded, without the key that says who wrote it.
function exports.document(path)
  local document = assert(require("@native::files").text(vfs.read(path)):decode(true))
  document.generator = nil
  return document
end

-- Exactly the same, but for the top-level key `ignored`.
function exports.assertSameScene(expectedPath, foundPath, ignored)
  local expected, found = exports.document(expectedPath), exports.document(foundPath)
  if ignored then
    expected[ignored], found[ignored] = nil, nil
  end
  assert.is_nil(random.difference(expected, found, expectedPath))
end

local function single(number) return math.abs(number) < 3e38 and ("f"):unpack(("f"):pack(number)) or number end

-- A copy as a careless tool would write it: every number a double, and those of glTF's own fields
-- in single precision.
function exports.worn(value, inExtras)
  if type(value) == "number" then
    local number = inExtras and value + 0.0 or single(value + 0.0)
    return math.abs(number) < 2 ^ 53 and math.tointeger(number) or number
  elseif type(value) ~= "table" then
    return value
  end
  local copy = setmetatable({}, getmetatable(value))
  for key, inner in pairs(value) do
    copy[key] = exports.worn(inner, inExtras or key == "extras")
  end
  return copy
end

local function anyNumber()
  return random.pick({ random.number(), math.random(-3, 200), math.random() * 3, math.random(), 0, 1 })
end

local function numbers(count)
  local list = {}
  for index = 1, count do
    list[index] = anyNumber()
  end
  return list
end

local function fields(makers)
  local value = {}
  for _, name in ipairs(require("@builtin::support.tables").sortedKeys(makers)) do
    local choice = math.random(12)
    if choice <= 7 then
      value[name] = makers[name]()
    elseif choice == 8 then
      value[name] = random.value(1)
    end
  end
  return math.random(30) > 1 and value or random.value(1)
end

local function oneOf(...)
  local choices = { ... }
  return function() return random.pick(choices) end
end

local function triple() return numbers(3) end
local function color() return numbers(math.random(3, 4)) end
local function outline() return { numbers(2), numbers(2), numbers(2), numbers(2), numbers(2) } end

local COMPONENTS = {
  Camera = {
    projection = oneOf("perspective", "orthographic"),
    fov = anyNumber,
    size = anyNumber,
    near = anyNumber,
    far = anyNumber,
  },
  Light = {
    kind = oneOf("point", "spot", "directional", "ambient"),
    color = color,
    intensity = anyNumber,
    range = anyNumber,
    direction = triple,
    innerAngle = anyNumber,
    outerAngle = anyNumber,
  },
  Material = { color = color, emissive = color, roughness = anyNumber, metallic = anyNumber },
  Mesh = {
    primitive = oneOf("box", "sphere", "cylinder", "cone", "capsule", "plane"),
    size = triple,
    offset = triple,
    outline = function() return math.random(4) == 1 and outline() or nil end,
  },
}

-- Writes a scene of random entities, whose built-in components hold anything from the usual to the
-- absurd and the invalid.
function exports.writeRandomScene(path, seed, count)
  math.randomseed(seed)
  local entities, line = json.array(), {}
  local function reference() return { ["$entity"] = "e" .. math.random(count + 1) } end
  for index = 1, count do
    local depth = math.random(0, #line)
    local rotation = math.random(2) == 1 and triple()
      or { math.random() - 0.5, math.random(-1, 1), 0, 0.25 + math.random() }
    local record = {
      id = "e" .. index,
      name = math.random(4) > 1 and random.text() or nil,
      parent = line[depth],
      transform = { position = triple(), rotation = rotation, scale = triple() },
      components = { Unknown = { _seen = true, ["$price"] = 1.0, [random.key()] = random.value(3, reference) } },
      attributes = math.random(2) == 1 and { [random.key()] = random.value(3, reference) } or nil,
      editor = math.random(4) == 1 and random.value(2) or nil,
    }
    for _, name in ipairs({ "Camera", "Light", "Material", "Mesh" }) do
      if math.random(3) > 1 then
        record.components[name] = fields(COMPONENTS[name])
      end
    end
    line = table.move(line, 1, depth, 1, {})
    line[depth + 1], entities[index] = record.id, record
  end
  project.writeScene(
    path,
    { entities = entities, resources = { shared = random.value(3, reference) }, own = random.value(3) }
  )
end

return exports
