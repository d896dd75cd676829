local prefabs = require("spec.support.prefabs")
local project = require("spec.support.project")

local random = math.random

local function pick(list) return list[random(#list)] end
local function isOwned(e) return e.id:find("/") ~= nil end
local function isInstance(e) return not isOwned(e) and saver.serialize.record(e).prefab ~= nil end

local KEYS = { "a", "b", "c" }

local function anyValue(depth)
  local kind = random(depth > 0 and 9 or 6)
  if kind <= 4 then
    return ({ random(3), random(3) + 0.0, "text", json.null })[kind]
  elseif kind == 5 then
    return pick(entity.findAll())
  elseif kind == 6 then
    return resource.ref(pick({ "paint", "wood" }))
  elseif kind == 7 then
    return json.array(random(2) == 1 and { anyValue(depth - 1), anyValue(depth - 1) } or {})
  end
  local object = json.object()
  for _ = 1, random(0, 3) do
    object[pick(KEYS)] = anyValue(depth - 1)
  end
  return object
end

local function isBelow(e, ancestor) return e ~= nil and (e == ancestor or isBelow(e.parent, ancestor)) end

local EDITS = {
  function(e) e.name = pick({ "Bulb", "Other", false }) or nil end,
  function(e) e[pick({ "position", "rotation", "scale" })] = { random(2), random(2), random(2) } end,
  function(e) attribute.set(e, pick({ "team", "socket", "a" }), anyValue(2)) end,
  function(e) attribute.remove(e, pick({ "team", "socket", "a" })) end,
  function(e) component.remove(e, pick({ "Data", "Switch", "Material" })) end,
  function(e)
    local write = component.has(e, "Data") and component.set or component.add
    write(e, "Data", { [pick(KEYS)] = anyValue(2) })
  end,
  function(e)
    if component.has(e, "Data") then
      component.edit(e, "Data", function(data) data[pick(KEYS)] = nil end)
    end
  end,
  function(e) entity.spawn("Added", { parent = e }) end,
  function(e) prefab.instantiate("lamp", { parent = e }) end,
  function(e) signal.connect(e, pick(KEYS), pick(entity.findAll()), "ring") end,
  function(e) return e.parent and entity.destroy(e) end,
  function(e) return e.parent and #entity.findAll() < 60 and entity.duplicate(e) end,
  function(e)
    local parent = pick(entity.findAll())
    return e.parent and not isOwned(e) and not isBelow(parent, e) and e:setParent(parent)
  end,
}

local function editAtRandom(count)
  for _ = 1, count do
    pick(EDITS)(pick(entity.findAll()))
  end
end

-- A prefab with nested instances, a variant of that, and a level of both; each edited at random.
local function build(seed)
  math.randomseed(seed)
  require("@native::world").setScript("/level.lua") -- repeatable ids
  local function paint(colour) resource.set("paint", { colour = colour, on = resource.set("wood", colour) }) end
  if seed % 2 == 0 then -- a component whose live and saved forms differ
    component.define("Data", { open = true, fields = { a = { type = "any", optional = true, savedAs = "alpha" } } })
  end
  prefabs.street()
  prefabs.edit("street", function()
    paint("red")
    editAtRandom(10)
  end)
  prefabs.define("avenue", function()
    paint("green")
    prefab.instantiate("street", { id = "avenue" })
    editAtRandom(10)
  end)
  paint("blue")
  prefab.instantiate("street")
  prefab.instantiate("avenue")
  editAtRandom(25)
end

local function instances()
  local found = {}
  for _, e in ipairs(entity.findAll()) do
    found[#found + 1] = isInstance(e) and e or nil
  end
  return found
end

local function assertSurvivesReload()
  local before = prefabs.picture()
  local text = prefabs.reload()
  assert.equal(before, prefabs.picture())
  assert.equal(text, project.savedText("main"))
end

-- Operations that change how a level is stored, and nothing that it holds.
local RESHAPINGS = {
  unpack = function(instance) prefab.unpack({ instance, pick(instances()) }) end,
  pin = function(instance) prefab.pin(pick({ instance, instance.id .. "/." })) end,
  ["create a variant"] = function(instance) prefab.create(instance, "made" .. random(1 << 30)) end,
  create = function()
    local e = pick(entity.findAll())
    return not isOwned(e) and prefab.create(e, "made" .. random(1 << 30))
  end,
}

describe("random edits to prefab instances", function()
  project.eachSpec(before_each, after_each)
  before_each(function() vfs.mount("/", "memory") end)
  after_each(function() require("@native::world").setScript(nil) end)

  for seed = 1, tonumber(os.getenv("SEEDS") or 8) do
    it(("survive saves and loads (seed %d)"):format(seed), function()
      build(seed)
      for _ = 1, 3 do
        assertSurvivesReload()
        editAtRandom(15)
      end
    end)

    for _, name in ipairs({ "unpack", "pin", "create a variant", "create" }) do
      it(("survive %s (seed %d)"):format(name, seed), function()
        build(seed)
        for _ = 1, 3 do
          local before, handles = prefabs.picture(true), entity.findAll()
          RESHAPINGS[name](pick(instances()))
          assert.equal(before, prefabs.picture(true))
          assert.is_true(entity.exists(pick(handles)))
          assertSurvivesReload()
          prefab.instantiate("avenue")
          editAtRandom(8)
        end
      end)
    end

    it(("survive apply (seed %d)"):format(seed), function()
      build(seed)
      layers.active:clear() -- other instances would follow the change
      resource.set("paint", { on = resource.set("wood", "pine") })
      local kept = prefab.instantiate(pick({ "street", "avenue" }))
      editAtRandom(25)
      local before = prefabs.picture(true)
      prefab.apply(kept)
      assert.same({}, prefab.overrides(kept))
      assert.equal(before, prefabs.picture(true))
      assertSurvivesReload()
    end)

    it(("are all undone by revert, but for what was added (seed %d)"):format(seed), function()
      build(seed)
      layers.active:clear()
      local instance = prefab.instantiate("avenue")
      local before = prefabs.picture()
      for _ = 1, 20 do
        local e = pick(entity.findAll())
        local edit = EDITS[pick({ 1, 2, 3, 4, 5, 6, 7, 11 })]
        if e ~= instance or edit ~= EDITS[1] and edit ~= EDITS[2] then
          edit(e)
        end
      end
      prefab.revert(instance)
      assert.equal(before, prefabs.picture())
    end)
  end
end)
