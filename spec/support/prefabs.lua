-- Prefabs for specs, and ways to change them behind a level's back.

local project = require("spec.support.project")

local prefabs = {}

-- Runs `action` with an empty layer active, and returns what it returns.
function prefabs.elsewhere(action, ...)
  local here = layers.active
  local workshop = layers.activate(layers.get("workshop") or layers.create("workshop"))
  workshop:clear()
  local results = table.pack(pcall(action, ...))
  workshop:clear()
  layers.activate(here)
  assert(results[1], results[2])
  return table.unpack(results, 2, results.n)
end

-- Saves what `build` spawns as a prefab.
function prefabs.define(name, build)
  prefabs.elsewhere(function()
    build()
    saver.save("/prefabs/" .. name .. ".json", { overwrite = true })
  end)
end

-- Loads a prefab's file, lets `change` edit it, and saves it.
function prefabs.edit(name, change)
  prefabs.elsewhere(function()
    loader.load("/prefabs/" .. name .. ".json")
    change()
    saver.save()
  end)
end

-- lamp > (arm > bulb), shade
function prefabs.lamp()
  prefabs.define("lamp", function()
    local lamp = entity.spawn("Lamp", { id = "lamp", components = { Switch = { on = true } } })
    local arm = entity.spawn("Arm", { id = "arm", parent = lamp, position = { 0, 2, 0 } })
    local bulb = entity.spawn("Bulb", {
      id = "bulb",
      parent = arm,
      components = { Light = { intensity = 100, range = 8 } },
      attributes = { team = "red", socket = { size = 27, lamp = lamp } },
    })
    bulb.unique = true
    entity.spawn("Shade", { id = "shade", parent = lamp, components = { Material = { roughness = 0.5 } } })
    component.set(lamp, "Switch", { controls = bulb })
  end)
end

-- street > (left, right: lamps), sign. The left lamp's bulb is overridden to 200.
function prefabs.street()
  prefabs.lamp()
  prefabs.define("street", function()
    local street = entity.spawn("Street", { id = "street" })
    local left = prefab.instantiate("lamp", { id = "left", name = "Left", parent = street })
    prefab.instantiate("lamp", { id = "right", name = "Right", parent = street })
    component.set(left:find("Bulb"), "Light", { intensity = 200 })
    entity.spawn("Sign", { id = "sign", parent = street, attributes = { lit = left:find("Bulb") } })
  end)
end

function prefabs.intensity(id) return component.get(entity.byId(id), "Light").intensity end

-- Saves the level, loads it again, and returns the file's text.
function prefabs.reload()
  local text = project.savedText("main")
  loader.load("main")
  return text
end

-- All that the active layer holds, as text. With `anonymous`, an id is the entity's place in the order.
function prefabs.picture(anonymous)
  local all, places, lines = entity.findAll(), {}, {}
  for place, e in ipairs(all) do
    places[e] = anonymous and place or e.id
  end
  local function plain(value)
    if type(value) ~= "table" then
      return places[value] and "entity " .. places[value] or value
    elseif value["$entity"] then
      return json.null -- it leads nowhere
    elseif value["$resource"] then
      return { resource = plain(resource.get(value)) }
    end
    for key, inner in pairs(value) do
      value[key] = plain(inner)
    end
    return value
  end
  for place, e in ipairs(all) do
    local view = { id = places[e], name = e.name, parent = places[e.parent], at = { e.position, e.rotation, e.scale } }
    for _, type in ipairs(component.list(e)) do
      view["component " .. type] = plain(component.get(e, type))
    end
    for _, key in ipairs(attribute.list(e)) do
      view["attribute " .. key] = plain(attribute.get(e, key))
    end
    for _, connection in ipairs(signal.list(e)) do
      view[("%s: %s.%s"):format(connection.signal, places[connection.to], connection.method)] = true
    end
    lines[place] = json.encode(view, { compact = true })
  end
  return table.concat(lines, "\n")
end

return prefabs
