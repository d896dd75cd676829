local api = require("@builtin::api")
local help = require("@tools::console.help")
local names = require("@tools::console.names")
local project = require("spec.support.project")
local reference = require("@tools::console.reference")
local tables = require("@builtin::support.tables")

describe("help", function()
  project.eachSpec(before_each, after_each)

  local function says(part, ...) assert.matches(part, help.page(...), 1, true) end

  it("lists every module", function()
    for _, name in ipairs(tables.sortedKeys(api.sources)) do
      says("\n  " .. name .. " ")
    end
  end)

  it("explains a function, with its options", function()
    says("entity.spawn(name, options)\n\nMakes an entity", entity.spawn)
    says("temporary: boolean?", entity.spawn)
    says("options: { index: integer?, keepWorld: boolean? }?", entity.spawn("A").setParent)
    says("Layer:save(name, options)", layers.active.save)
  end)

  it("explains a module, an entity, a layer and a vector", function()
    says("component.edit(e, type, change)", component)
    says("Entity:lookAt(target)", entity.spawn("A"))
    says("player_config: SpawnerBlock?", layers.active)
    says("vec3.cross(a, b)", vec3(1, 2, 3))
  end)

  it("takes a name, whole or in part", function()
    for _, name in ipairs({ "entity.spawn", "spawn" }) do
      assert.equal(help.page(entity.spawn), help.page(name))
    end
    assert.equal(help.page("Layer:load"), help.page("layers.active:load"))
    says("saver.save(name, options)", "save")
    says("Entity:children()", "worldPosition")
  end)

  it("explains a component type from its definition", function()
    component.define(
      "Fuel",
      { description = "Burns.\27[2J", fields = { left = { type = "number", min = 0, default = 2.0 } } }
    )
    assert.equal(
      "component Fuel\n\nBurns.\\x1B[2J\n\nFields:\n  left: number  Min: 0. Default: 2.0.",
      help.page("Fuel")
    )
  end)

  it("suggests the nearest name", function() project.refuses('did you mean "spawn"?', help.page, "spwan") end)

  it("is there at the console, also without parentheses", function()
    local result = project.shell("diorama", "help\nhelp(component.get)\nhelp(tree)\n")
    assert.equal(("%s\n%s\n%s\n"):format(help.page(), help.page("component.get"), help.page("tree")), result.out)
  end)
end)

describe("the stubs", function()
  project.eachSpec(before_each, after_each)

  -- What these modules offer to the rest of Diorama, and not to its users.
  local INTERNAL = { loader = { "prepare" }, ["saver.serialize"] = { "builder", "cleanSettings", "digest", "header" } }

  local function documented(entry)
    local found = {}
    for _, part in ipairs(tables.appended(entry.members, table.unpack(entry.fields))) do
      found[part.name:match("[^.:]*$")] = part
    end
    return found
  end

  local function checkModule(name, module)
    local entry = assert(reference.entries[name], name .. " has no stub in lua/stubs/")
    local members, real = documented(entry), tables.merged(module, names.computedMembers(module))
    for _, key in ipairs(INTERNAL[name] or {}) do
      real[key] = nil
    end
    assert.same(tables.sortedKeys(real), tables.sortedKeys(members), name .. " and its stub differ")
    for key, member in pairs(members) do
      assert.equal(member.kind == "function", type(module[key]) == "function", member.name)
      if member.kind == "module" then
        checkModule(member.name, module[key])
      end
    end
  end

  for _, name in ipairs(tables.sortedKeys(api.sources)) do
    it("describe all of " .. name .. ", and nothing else", function() checkModule(name, require(api.sources[name])) end)
  end

  it("describe all of an entity, of a layer and of the console", function()
    for class, value in pairs({ Entity = entity.spawn("A"), Layer = layers.active }) do
      assert.same(
        tables.sortedKeys(names.computedMembers(value)),
        tables.sortedKeys(documented(reference.entries[class]))
      )
    end
    for name in pairs(require("@tools::console.commands")) do
      assert.equal("function", reference.entries[name].kind)
    end
  end)

  it("give each function and module a description, each parameter a type, and each name a page", function()
    for name, entry in pairs(reference.entries) do
      if entry.kind == "function" or entry.kind == "module" then
        assert.matches("%S", entry.text, 1, false, name .. " has no description")
      end
      local typed = {}
      for index, parameter in ipairs(entry.parameters) do
        typed[index] = parameter.name:gsub("%?$", "")
      end
      assert.equal(entry.parameterList or "", table.concat(typed, ", "), name)
      assert.equal(entry.name, help.page(name):sub(1, #entry.name))
    end
  end)
end)
