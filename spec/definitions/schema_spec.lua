local project = require("spec.support.project")
local support = require("spec.support.definitions")
local tables = require("@builtin::support.tables")

-- Prints "good" or "bad" for each file.
local VALIDATE = [[
import json, sys, jsonschema
schema = json.load(open("schema.json"))
validator = jsonschema.validators.validator_for(schema)
validator.check_schema(schema)
for path in sys.argv[1:]:
    print("good" if validator(schema).is_valid(json.load(open(path))) else "bad")
]]

local DEFINITIONS = [[
component.define("org.example.Door", {
  fields = {
    key = "string",
    width = { type = "integer", min = 1, max = 9, default = 2, savedAs = "w" },
    state = { type = "enum", values = { "open", "shut" }, optional = true },
    leads = { type = "entity", optional = true },
    sound = { type = "asset", optional = true },
    turn = { type = "quat", optional = true },
    angle = { type = "number", default = 0, savedType = "string", toLive = tonumber, toSaved = tostring },
    locks = { type = "list", default = {}, of = { type = "object", fields = { pins = "integer" } } },
    prices = { type = "map", of = "number", default = {} },
    swing = { type = "number", runtimeOnly = true },
  },
})
component.define("Layout", { whole = "layout", fields = { size = "vec3" } })
]]

local function holding(components) return { entities = { { id = "a", components = components } } } end

local function door(fields) return holding({ ["org.example.Door"] = tables.merged({ key = "k" }, fields) }) end

local function overriding(fields)
  local override = { components = { ["org.example.Door"] = fields } }
  return { entities = { { id = "a", prefab = "door", overrides = { ["."] = override } } } }
end

local GOOD = {
  ["no entities"] = {},
  ["an undefined component and unknown keys"] = { editor = 1, entities = { { note = 1, components = { X = 1 } } } },
  ["every kind of field"] = door({
    w = 9.0,
    state = "open",
    leads = { ["$entity"] = "a" },
    sound = { ["$asset"] = "/prefabs/door.json" },
    turn = { 0, 0, 0, 1 },
    angle = "12",
    locks = { { pins = 3 } },
    prices = { gold = 1.5 },
  }),
  ["null in an optional field"] = door({ state = json.null }),
  ["a whole value"] = holding({ Layout = { layout = { size = { 1, 2, 3 } } } }),
  ["a game's own Mesh field"] = holding({ Mesh = { lod = 1 }, Tags = { tags = { "a-b.c", "_1" } } }),
  ["an override without the required field"] = overriding({ w = 1 }),
}

local BAD = {
  ["another version"] = { version = 5 },
  ["an id with a slash"] = { entities = { { id = "a/b" } } },
  ["a short position"] = { entities = { { transform = { position = { 1, 2 } } } } },
  ["a missing field"] = holding({ ["org.example.Door"] = {} }),
  ["a missing field in the player"] = { player = { components = { ["org.example.Door"] = {} } } },
  ["the live name of a field"] = door({ width = 2 }),
  ["a number out of range"] = door({ w = 10 }),
  ["a fraction"] = door({ w = 1.5 }),
  ["an unknown choice"] = door({ state = "ajar" }),
  ["a plain id"] = door({ leads = "a" }),
  ["a plain path"] = door({ sound = "/a.ogg" }),
  ["a zero quaternion"] = door({ turn = { 0, 0, 0, 0 } }),
  ["the live type of a converted field"] = door({ angle = 12 }),
  ["a bad list item"] = door({ locks = { {} } }),
  ["a bad map item"] = door({ prices = { gold = "1" } }),
  ["a runtime field"] = door({ swing = 1 }),
  ["a whole value without its key"] = holding({ Layout = { size = { 1, 2, 3 } } }),
  ["a tag that starts with a dash"] = holding({ Tags = { tags = { "-a" } } }),
  ["a tag that ends in a line break"] = holding({ Tags = { tags = { "a\n" } } }),
  ["a bad override"] = overriding({ w = "wide" }),
  ["a connection without a target"] = { connections = { { signal = "a", method = "b" } } },
}

describe("diorama schema", function()
  project.eachSpec(before_each, after_each)

  before_each(function() vfs.write("/components/door.lua", DEFINITIONS) end)

  it("judges good and bad files as diorama check --strict does", function()
    project.writeScene("/prefabs/door.json", door())
    local cases = tables.merged(GOOD, BAD)
    local names, files = tables.sortedKeys(cases), {}
    for index, name in ipairs(names) do
      files[index] = project.writeScene(("/scenes/%d/scene.json"):format(index), cases[name]):sub(2)
    end
    local command = "diorama schema >schema.json && /usr/bin/python3 - " .. table.concat(files, " ")
    local result = project.shell(command, VALIDATE)
    assert.equal("", result.err)

    local faulted = {}
    for _, problem in ipairs(json.decode(project.diorama("check", "--json").out).problems) do
      faulted[problem.file] = true
    end
    local verdicts, expected, bySchema, byCheck = support.lines(result.out), {}, {}, {}
    for index, name in ipairs(names) do
      expected[name], bySchema[name] = GOOD[name] and "good" or "bad", verdicts[index]
      byCheck[name] = faulted[files[index]] and "bad" or "good"
    end
    assert.same(expected, bySchema)
    assert.same(expected, byCheck)
  end)

  it("accepts the example scene", function()
    vfs.write("example.json", project.sourceFile("scenes/courtyard/scene.json"))
    local result = project.shell("diorama schema -o schema.json && /usr/bin/python3 - example.json", VALIDATE)
    assert.same({ "good\n", "" }, { result.out, result.err })
  end)

  it("replaces an earlier schema, but no other file", function()
    local scene = vfs.read(support.writeMain({ {} }))
    assert.equal(0, project.shell("diorama schema -o s.json && diorama schema -o s.json").status)
    assert.equal(1, project.diorama("schema", "-o", "scenes/main/scene.json").status)
    assert.equal(scene, vfs.read(support.MAIN))
  end)

  it("writes nothing while a definition is broken", function()
    vfs.write("/components/broken.lua", "oops(")
    local result = project.diorama("schema")
    assert.same({ 1, "" }, { result.status, result.out })
  end)
end)
