local project = require("spec.support.project")
local support = require("spec.support.definitions")

local compact, refuses = support.compact, project.refuses

describe("a definition's fields", function()
  project.eachSpec(before_each, after_each)

  local function withField(field)
    component.define("T", { fields = { x = field } })
    return entity.spawn("E")
  end

  for _, case in ipairs({
    { "boolean", false, 0, "must be true or false, not 0" },
    { "integer", math.mininteger, 1.5, "must be an integer, not 1.5" },
    { "integer", 1, 1e30, "must be an integer" },
    { { type = "integer", min = 1 }, 1, 0, "must be at least 1, not 0" },
    { { type = "number", max = 1 }, 1, 1.01, "must be at most 1, not 1.01" },
    { "number", 0.5, "0.5", 'must be a number, not "0.5"' },
    { "string", "", true, "must be a string, not true" },
    { { type = "enum", values = { "a", "b" } }, "b", "c", 'must be one of "a", "b", not "c"' },
    { "vec3", vec3(1, 2, 3), { 1, 2 }, "must be a list of 3 numbers, not a list of 2" },
    { "quat", { 0, 0, 0, 1 }, { 0, 0, 0, 0 }, "must be a quaternion" },
    { "color", { 1, 1, 1, 0.5 }, "red", "must be a colour" },
    { "entity", json.null, "gate", 'must be an entity, not "gate"' },
    { "asset", { ["$asset"] = "/a.png" }, "/a.png", "must be an asset reference" },
    { { type = "list", of = "string" }, { "a" }, { "a", 2 }, "[2] must be a string, not 2" },
    { { type = "map", of = "integer" }, { a = 1 }, { a = "b" }, ".a must be an integer" },
    { "map", {}, { ["$entity"] = "e" }, "must be an object, not an entity" },
    { { type = "object", fields = { y = "number" } }, { y = 1 }, {}, ".y is missing, and has no default" },
    { { type = "string", optional = true }, json.null, 1, "must be a string" },
    { "string", "a", json.null, "must be a string, not null" },
  }) do
    local field, good, bad, message = table.unpack(case)
    it("refuse a write with: " .. message, function()
      local e = withField(field)
      refuses(message, component.add, e, "T", { x = bad })
      assert.is_false(component.has(e, "T"))
      component.add(e, "T", { x = good })
      refuses('entity "E": T.x', component.set, e, "T", { x = bad })
      refuses(message, component.edit, e, "T", function(t) t.x = bad end)
      assert.equal(compact({ T = { x = good } }), support.savedFirst())
    end)
  end

  it("name the nearest field for a typo, and the line of the call", function()
    support.defineHealth()
    local message = project.failure(function() component.add(entity.spawn("Orc"), "Health", { mx = 5 }) end)
    assert.matches(
      'fields_spec.lua:%d+: entity "Orc": Health.mx is not in the definition; did you mean "max"%?',
      message
    )
  end)

  it("are told apart among hundreds", function()
    local fields, value = {}, {}
    for index = 1, 300 do
      fields["f" .. index], value["f" .. index] = { type = "integer", min = index, max = index }, index
    end
    component.define("Wide", { fields = fields })
    local e = entity.spawn("E", { components = { Wide = value } })
    refuses("Wide.f217 must be at least 217", component.set, e, "Wide", { f217 = 1 })
  end)

  it("show defaults on read, and save only what was set, even where it equals the default", function()
    support.defineHealth()
    local e = entity.spawn("Orc", { components = { Health = { max = 100, _target = "x" } } })
    component.edit(e, "Health", function(health) health.current = 7 end)
    assert.same({ max = 100, regen = 0, current = 7, _target = "x" }, component.get(e, "Health"))
    assert.equal(compact({ Health = { max = 100 } }), support.savedFirst())
  end)

  it("give each read its own copy of a default", function()
    local e = withField({ type = "list", default = { 1 } })
    component.add(e, "T")
    table.insert(component.get(e, "T").x, 2)
    assert.same({ 1 }, component.get(e, "T").x)
  end)

  it("take a bare {} for a list where they say list", function()
    local e = withField({ type = "list", of = "list" })
    component.add(e, "T", { x = { {} } })
    assert.equal(compact({ T = { x = { json.array() } } }), support.savedFirst())
  end)

  it("need no value for an object whose own fields all have defaults", function()
    local e = withField({
      type = "object",
      fields = { a = { type = "integer", default = 1 }, b = { type = "integer", default = 2 } },
    })
    component.add(e, "T")
    component.edit(e, "T", function(t) t.x.a = t.x.a + t.x.b end)
    assert.equal(compact({ T = { x = { a = 3 } } }), support.savedFirst())
  end)

  it("keep the rest of a default that an edit changes in part", function()
    local e = withField({ type = "map", default = { a = 1, b = 2, c = 3 } })
    component.add(e, "T")
    component.edit(e, "T", function(t)
      t.x.a, t.x.c = 5, nil
    end)
    assert.same({ a = 5, b = 2 }, component.get(e, "T").x)
  end)

  it("store no default of list items that an edit only moves", function()
    local item = { type = "object", fields = { id = "string", count = { type = "integer", default = 1 } } }
    local e = withField({ type = "list", of = item })
    component.add(e, "T", { x = { { id = "a" }, { id = "b", count = 1 } } })
    component.edit(e, "T", function(t) table.insert(t.x, 1, { id = "new" }) end)
    assert.equal(
      compact({ T = { x = { { id = "new" }, { id = "a" }, { id = "b", count = 1 } } } }),
      support.savedFirst()
    )
  end)

  it("go back to the default when an edit sets nil", function()
    support.defineHealth()
    local e = entity.spawn("Orc", { components = { Health = { max = 5 } } })
    component.edit(e, "Health", function(health) health.max = nil end)
    assert.equal(100, component.get(e, "Health").max)
  end)

  it("read 5.0 in a file as the integer 5, and leave the file as it is", function()
    support.defineHealth()
    local e, warnings = support.loadOne({ Health = { max = 5.0 } }, { Health = 2 })
    assert.same({}, warnings)
    assert.equal("integer", math.type(component.get(e, "Health").max))
    assert.equal(compact({ Health = { max = 5.0 } }), support.savedFirst())
  end)

  it("save the result of a division that comes out whole as an integer", function()
    support.defineHealth()
    entity.spawn("Orc", { components = { Health = { max = 10 / 2, regen = 10 / 2 } } })
    assert.equal(compact({ Health = { max = 5, regen = 5.0 } }), support.savedFirst())
  end)

  it("leave out runtime-only fields at any depth, and runtime-only components", function()
    local item = { type = "object", fields = { id = "string", heat = { type = "number", runtimeOnly = true } } }
    local e = withField({ type = "list", of = item })
    component.define("Cache", { runtimeOnly = true })
    component.add(e, "T", { x = { { id = "a", heat = 1 } } })
    component.add(e, "Cache", { bones = { 1, 2 } })
    assert.equal(compact({ T = { x = { { id = "a" } } } }), support.savedFirst())
    assert.same({ 1, 2 }, component.get(e, "Cache").bones)
  end)

  describe("with a bad value in a file", function()
    before_each(support.defineHealth)

    it("keep and locate it, and open the other 99 entities", function()
      local sets = {}
      for index = 1, 100 do
        sets[index] = { Health = { max = index == 37 and "lots" or index } }
      end
      support.writeMain(sets, { Health = 2 })
      local _, report = loader.load("main")
      local place = ("scene.json:%d:11: entity e37: "):format(support.lineOf(support.MAIN, "lots"))
      support.assertMessages({ place .. 'Health.max must be an integer, not "lots"' }, report.warnings)
      assert.equal(100, #entity.findAll())
      assert.equal("lots", project.saved().entities[37].components.Health.max)
    end)

    it("let the other fields be changed, and the bad one be mended", function()
      local e = support.loadOne({ Health = { max = "lots", hp = 3 } }, { Health = 2 })
      component.set(e, "Health", { regen = 1 })
      component.edit(e, "Health", function(health) health.regen = health.regen + 1 end)
      assert.equal(compact({ Health = { max = "lots", hp = 3, regen = 2 } }), support.savedFirst())
      refuses("must be an integer", component.set, e, "Health", { max = "more" })
      component.edit(e, "Health", function(health)
        health.max, health.hp = health.hp, nil
      end)
      assert.equal(compact({ Health = { max = 3, regen = 2 } }), support.savedFirst())
    end)

    it("let a list be edited around it", function()
      local e = support.loadOne({ Tags = { tags = { "a", "not a tag" } } })
      component.edit(e, "Tags", function(tags) table.remove(tags.tags, 1) end)
      assert.same({ "not a tag" }, component.get(e, "Tags").tags)
      refuses("Tags.tags[2] must be a tag", component.set, e, "Tags", { tags = { "not a tag", "nor this" } })
    end)

    it("keep and flag a renamed field that no migration declares", function()
      local _, warnings = support.loadOne({ Health = { hp = 3 } }, { Health = 2 })
      support.assertMessages({ "Health.hp is not in the definition" }, warnings)
      assert.equal(compact({ Health = { hp = 3 } }), support.savedFirst())
    end)
  end)
end)

describe("component.define", function()
  project.eachSpec(before_each, after_each)

  local function same(value) return value end

  for message, definition in pairs({
    ["T.x: half a converter"] = { fields = { x = { type = "any", toLive = same } } },
    ["T: half a converter"] = { whole = "v", toSaved = same },
    ['T.a and T.b have one saved name, "b"'] = { fields = { a = { type = "any", savedAs = "b" }, b = "any" } },
    ['T.v and T.whole have one saved name, "v"'] = { whole = "v", fields = { v = { type = "any", savedOnly = true } } },
    ["T: a gap in the migrations: migrate[2]"] = { version = 3, migrate = { same } },
    ["T: migrate[1] would never run"] = { migrate = { same } },
    ["T.x: its default must be at least 1, not 0"] = { fields = { x = { type = "integer", min = 1, default = 0 } } },
    ["T.x: its default's [1] must be a number"] = {
      fields = { x = { type = "list", of = "number", default = { "a" } } },
    },
    ["T.x: its default: a function cannot be saved"] = { fields = { x = { type = "any", default = same } } },
    ["T.x: max: infinity cannot be saved"] = { fields = { x = { type = "number", max = math.huge } } },
    ['T.x: a saved name cannot start with "_"'] = { fields = { x = { type = "any", savedAs = "_x" } } },
    ["T.x: a runtimeOnly field has no saved form"] = {
      fields = { x = { type = "any", runtimeOnly = true, savedAs = "y" } },
    },
    ["T.x: with whole"] = { whole = "v", fields = { x = { type = "any", savedAs = "y" } } },
    ['T.x: unknown type "interger"; did you mean "integer"?'] = { fields = { x = "interger" } },
    ['T.x: unknown option "runtimeonly"; did you mean "runtimeOnly"?'] = {
      fields = { x = { type = "any", runtimeonly = true } },
    },
    ['T: unknown option "migrations"'] = { migrations = {} },
    ["T.x: an enum needs a list of values"] = { fields = { x = "enum" } },
    ["T.x.y: min is greater than max"] = {
      fields = { x = { type = "object", fields = { y = { type = "number", min = 2, max = 1 } } } },
    },
  }) do
    it("refuses: " .. message, function()
      refuses(message, component.define, "T", definition)
      component.add(entity.spawn("E"), "T", { anything = true })
    end)
  end
end)

describe("the built-in definitions", function()
  project.eachSpec(before_each, after_each)

  it("check their own fields, and accept a game's", function()
    local e = entity.spawn("E", { components = { Mesh = { source = "a.glb", lod = 2 } } })
    assert.equal(2, component.get(e, "Mesh").lod)
    refuses("Material.roughness must be at most 1", component.add, e, "Material", { roughness = 2 })
    refuses("Light.kind must be one of", component.add, e, "Light", { kind = "sun" })
    refuses("Camera.fov must be a number", component.add, e, "Camera", { fov = "wide" })
  end)

  it("find entities by tag", function()
    entity.spawn("Orc", { components = { Tags = { tags = { "enemy", "_big.one-2" } } } })
    entity.spawn("Coin", { components = { Tags = {} } })
    component.edit(entity.find("Coin"), "Tags", function(tags) table.insert(tags.tags, "pickup") end)
    loader.load((saver.save()))
    assert.equal("Orc", project.names(entity.findAll({ tag = "enemy" })))
    assert.equal("Coin", project.names(entity.findAll({ tag = "pickup" })))
    assert.same({}, entity.findAll({ tag = "enem" }))
  end)

  for _, name in ipairs({ "", "two words", "-dash", ".dot", "é", "a\0b" }) do
    it(
      ("refuse the tag %q"):format(name),
      function()
        refuses("Tags.tags[1] must be a tag", entity.spawn, "E", { components = { Tags = { tags = { name } } } })
      end
    )
  end
end)
