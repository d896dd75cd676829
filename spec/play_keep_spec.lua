local project = require("spec.support.project")

local function reloaded()
  world.stop()
  local text = project.savedText()
  assert.same({}, project.warnings)
  assert.not_matches("play%-%d", text)
  loader.load("main")
  assert.equal(text, project.savedText())
end

local function outline()
  local lines = {}
  for index, e in ipairs(entity.findAll()) do
    lines[index] = (e.parent and e.parent.name .. "/" or "") .. e.name
  end
  return table.concat(lines, " ")
end

describe("what play changed", function()
  project.eachSpec(before_each, after_each)

  local crate, shelf
  before_each(function()
    shelf = entity.spawn("Shelf")
    crate = entity.spawn("Crate", {
      parent = shelf,
      components = { Health = { hp = 10, max = 10, _hits = 0 } },
      attributes = { team = "red" },
    })
  end)

  local function makeLamp()
    local lamp = entity.spawn("Lamp")
    lights.addPoint("Bulb", { parent = lamp, intensity = 1 })
    entity.spawn("Shade", { parent = lamp })
    prefab.create(lamp, "lamp")
    return lamp
  end

  it("is listed field by field, and prints", function()
    local doomed = entity.spawn("Vase")
    entity.spawn("Flower", { parent = doomed })
    world.play()
    assert.equal("play has changed nothing", tostring(world.changes()))
    crate.position, crate.parent, shelf.temporary = { 0, 1.5, 0 }, nil, true
    component.set(crate, "Health", { hp = 4, max = 10 })
    attribute.remove(crate, "team")
    entity.spawn("Ember", { parent = entity.spawn("Fire\27") })
    entity.destroy(doomed)
    resource.set("score", 1)
    local changes = world.changes()
    assert.equal(
      table.concat({
        "the scene: resources.score nothing -> 1",
        'entity "Crate": attributes.team "red" -> nothing',
        'entity "Crate": Health.hp 10 -> 4',
        'entity "Crate": parent entity "Shelf" -> nothing',
        'entity "Crate": position [0, 0, 0] -> [0, 1.5, 0]',
        'entity "Shelf": temporary false -> true',
        'entity "Fire\\x1B": spawned',
        'entity "Vase": destroyed',
      }, "\n"),
      tostring(changes)
    )
    local change = changes[3]
    assert.same(
      { crate, { "components", "Health", "hp" }, 10, 4 },
      { change.entity, change.path, change.before, change.after }
    )
  end)

  it("is kept by field, by component, by part, or whole, but never its runtime state", function()
    local function after(...)
      world.play()
      component.set(crate, "Health", { hp = 4, max = 20, _hits = 3 })
      crate.position, crate.name = { 1, 2, 3 }, "Box"
      attribute.set(crate, "team", "blue")
      local kept = table.pack(...)
      world.transaction(function()
        world.keep(crate, table.unpack(kept))
        world.stop()
      end)
      local health = component.get(crate, "Health")
      local state = { health.hp, health.max, health._hits, crate.position.x, crate.name, attribute.get(crate, "team") }
      world.undo()
      return state
    end
    assert.same({ 10, 20, 0, 0, "Crate", "red" }, after("Health", "max"))
    assert.same({ 4, 20, 0, 0, "Crate", "red" }, after("Health"))
    assert.same({ 10, 10, 0, 1, "Crate", "red" }, after("transform"))
    assert.same({ 10, 10, 0, 1, "Crate", "red" }, after("transform", "position"))
    assert.same({ 10, 10, 0, 0, "Crate", "blue" }, after("attributes", "team"))
    assert.same({ 4, 20, 0, 1, "Box", "blue" }, after())
  end)

  it("counts as unsaved once kept, and is in a save during play", function()
    saver.save()
    world.play()
    crate.position = { 1, 2, 3 }
    component.remove(crate, "Health")
    world.keep(crate, "position")
    world.keep(crate, "Health")
    assert.is_true(layers.active.unsaved)
    assert.same({}, { table.unpack(world.changes()) })
    local record = project.saved().entities[2]
    assert.same({ { 1, 2, 3 } }, { record.transform.position, record.components })
  end)

  it("is refused with the cause where it cannot be kept", function()
    component.define("Door", {
      fields = {
        least = { type = "number" },
        most = { type = "number" },
        ajar = { type = "boolean", runtimeOnly = true },
      },
      validate = function(door) return door.least > door.most and "least is above most" or nil end,
    })
    component.add(crate, "Door", { least = 0, most = 1 })
    layers.active.player_config = {}
    local authored = project.savedText()
    world.play()
    component.set(crate, "Door", { least = 5, most = 6, ajar = true })
    component.set(crate, "Health", { hp = 1, _hits = 1 })
    local spark = entity.spawn("Spark")
    attribute.set(crate, "target", spark)
    for cause, arguments in pairs({
      ['no component or part "Helth"; did you mean "Health"'] = { crate, "Helth" },
      ['has no Health.maxx; did you mean "max"'] = { crate, "Health", "maxx" },
      ["Health._hits is runtime state"] = { crate, "Health", "_hits" },
      ["Door.ajar is runtime state"] = { crate, "Door", "ajar" },
      ["least is above most"] = { crate, "Door", "least" },
      ['attributes.target refers to entity "Spark"'] = { crate },
      ["player_config"] = { layers.active.player },
      ["it is temporary"] = { entity.spawn({ temporary = true }) },
      ['is under entity "Spark"'] = { entity.spawn({ parent = spark }) },
      ["kept whole"] = { spark, "position" },
      ["takes an entity"] = { "Crate" },
    }) do
      assert.matches(cause, project.failure(world.keep, table.unpack(arguments)), 1, true)
    end
    world.stop()
    assert.equal(authored, project.savedText())
  end)

  it("may be a new entity, which keeps its handle and its place and gets a real id", function()
    world.play()
    entity.destroy(entity.spawn())
    local jar = entity.spawn("Jar", { attributes = { _wobble = 1, beside = crate } })
    jar:setParent(shelf, { index = 1 })
    local lid = entity.spawn("Lid", { id = "lid", parent = jar, attributes = { of = jar } })
    entity.spawn("Steam", { parent = jar, temporary = true })
    signal.connect(jar, "broken", lid, "destroy")
    world.keep(jar)
    jar.position = { 9, 9, 9 }
    world.stop()
    assert.same(
      { 0, "lid", jar, crate },
      { jar.position.x, lid.id, attribute.get(lid, "of"), attribute.get(jar, "beside") }
    )
    assert.same({ jar, lid }, { entity.find("Jar"), signal.list(jar)[1].to })
    assert.same({ "beside" }, attribute.list(jar))
    reloaded()
    assert.equal("Shelf Shelf/Jar Jar/Lid Shelf/Crate", outline())
  end)

  it("may be the destroying of an entity, but never loses one that play moved out of it", function()
    world.play()
    crate.parent = nil
    entity.destroy(shelf)
    assert.matches('would take entity "Crate" with it', project.failure(world.keep, shelf))
    world.keep(crate, "parent")
    world.keep(shelf)
    reloaded()
    assert.equal("Crate", outline())
  end)

  it("becomes overrides where a prefab owns it", function()
    local lamp = makeLamp()
    local shade = lamp:find("Shade")
    world.play()
    component.set(lamp:find("Bulb"), "Light", { intensity = 5, range = 2 })
    entity.destroy(shade)
    world.keep(lamp:find("Bulb"), "Light", "intensity")
    world.keep(shade)
    reloaded()
    local light = component.get(entity.find("Lamp/Bulb"), "Light")
    assert.same({ 5 }, { light.intensity, light.range })
    assert.is_nil(entity.find("Shade"))
    assert.equal(3, #project.saved().entities)
  end)

  it("is no part of what was unpacked in play, which would then be there twice", function()
    local lamp = makeLamp()
    local bulb, before = lamp:find("Bulb"), project.savedText()
    world.play()
    prefab.unpack(lamp)
    for _, e in ipairs({ lamp, bulb }) do
      assert.matches("it was unpacked in play", project.failure(world.keep, e))
    end
    world.keep(world.changes())
    assert.equal(before, (world.stop() and project.savedText()))
  end)

  it("is no part that a revert brought back, and the rest is kept without it", function()
    local lamp = makeLamp()
    entity.destroy(lamp:find("Shade"))
    world.play()
    prefab.revert(lamp)
    crate.name = "Box"
    assert.matches("brought it back in play", project.failure(world.keep, lamp:find("Shade")))
    world.keep(world.changes())
    assert.matches('"Shade" cannot be kept', table.remove(project.warnings))
    reloaded()
    assert.equal("Shelf Shelf/Box Lamp Lamp/Bulb", outline())
  end)

  it("may be a new instance, with what was done to it", function()
    entity.destroy(makeLamp())
    world.play()
    local lamp = prefab.instantiate("lamp")
    component.set(lamp:find("Bulb"), "Light", { intensity = 5 })
    entity.destroy(lamp:find("Shade"))
    entity.spawn("Moth", { parent = lamp:find("Bulb") })
    assert.matches("spawned in play; keep that", project.failure(world.keep, lamp:find("Bulb")))
    world.keep(lamp)
    reloaded()
    assert.equal("Shelf Shelf/Crate Lamp Lamp/Bulb Bulb/Moth", outline())
    assert.equal(5, component.get(entity.find("Bulb"), "Light").intensity)
    assert.truthy(project.saved().entities[3].prefab)
  end)

  it("can be kept all at once, which gives what the same edits give outside play", function()
    local edits = {
      function(e, other) entity.spawn("New" .. math.random(1000), { parent = e, attributes = { link = other } }) end,
      function() entity.spawn("Top" .. math.random(1000)) end,
      function(e) e.position = { math.random(9), 0, 0 } end,
      function(e, other) pcall(e.setParent, e, other, { index = 1 }) end,
      function(e) e:setParent(e.parent, { index = 1 }) end,
      function(e) attribute.set(e, "_scratch", 1) end,
      function(e) resource.set("note", e.name) end,
      function(e) return #e:children() == 0 and not e.name:find("^Fixed") and entity.destroy(e) end,
    }
    local function picture()
      local lines = { outline(), tostring(resource.get("note")) }
      for _, e in ipairs(entity.findAll()) do
        lines[#lines + 1] = ("%s %s"):format(e.position, attribute.get(e, "link"))
      end
      return lines
    end
    for seed = 1, 60 do
      math.randomseed(seed)
      local fixed = entity.spawn("Fixed" .. seed)
      world.play()
      for _ = 1, 12 do
        local all = entity.findAll()
        local other = all[math.random(#all)]
        local edit = math.random(#edits)
        edits[edit](all[math.random(#all)], edit == 1 and fixed or other)
      end
      local played = picture()
      world.keep(world.changes())
      world.stop()
      assert.same(played, picture(), "seed " .. seed)
    end
    reloaded()
  end)
end)
