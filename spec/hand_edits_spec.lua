local project = require("spec.support.project")

local PATH = "/scenes/main/scene.json"

local CLEAN = [[
{
  "format": "scene",
  "version": 6,
  "lighting": {
    "clear_color": [0.5, 0.25, 0.0, 1.0]
  },
  "entities": [
    {
      "id": "gate",
      "name": "Gate",
      "transform": {
        "position": [0, 0, 0],
        "rotation": [0, 0, 0, 1],
        "scale": [1, 1, 1]
      }
    },
    {
      "id": "lever",
      "name": "Léver",
      "parent": "gate",
      "transform": {
        "position": [2, 0, -1.5],
        "rotation": [0, 0, 0, 1],
        "scale": [1, 1, 1]
      },
      "attributes": {
        "opens": {"$entity": "gate"}
      }
    }
  ]
}
]]

-- The clean file with the first `old` replaced.
local function edited(old, new)
  local from, to = assert(CLEAN:find(old, 1, true))
  return CLEAN:sub(1, from - 1) .. new .. CLEAN:sub(to + 1)
end

local function utf16(form)
  return (("\u{FEFF}" .. CLEAN):gsub(utf8.charpattern, function(c) return form:pack(utf8.codepoint(c)) end))
end

local ACCEPTED = {
  ["a byte order mark"] = "\u{FEFF}" .. CLEAN,
  ["CRLF"] = CLEAN:gsub("\n", "\r\n"),
  ["CR alone"] = CLEAN:gsub("\n", "\r"),
  ["tabs"] = CLEAN:gsub("  ", "\t"),
  ["no white space"] = CLEAN:gsub("%s", ""),
  ["white space around everything"] = "\n \n" .. CLEAN:gsub("[][{}:,]", " \t%0\n"),
  ["6.0 for the version"] = edited("6", "6.0"),
  ["escapes"] = CLEAN:gsub("é", "\\u00E9"):gsub("entities", "\\u0065ntities"):gsub('"id"', '"i\\u0064"'),
  ["other spellings of a number"] = edited("-1.5", "-15.00E-1"),
  ["null and empty keys"] = edited('"name": "Gate",', '"name": "Gate", "parent": null, "components": {},'),
  ["other orders of keys, children first, and transforms left out"] = [[
    {"entities": [{"attributes": {"opens": {"$entity": "gate"}}, "transform": {"position": [2, 0, -1.5]},
                   "parent": "gate", "name": "Léver", "id": "lever"}, {"name": "Gate", "id": "gate"}],
     "lighting": {"clear_color": [0.5, 0.25, 0.0, 1.0]}, "version": 6, "format": "scene"}]],
}

local REFUSED = {
  ["a line comment"] = { edited('"Gate",', '"Gate", // main'), "10:23: JSON has no comments" },
  ["a block comment"] = { "/* level */" .. CLEAN, "1:1: JSON has no comments" },
  ["a trailing comma in a list"] = { edited("-1.5]", "-1.5,]"), "22:32: trailing comma" },
  ["a trailing comma after a record"] = { edited("}\n  ]", "},\n  ]"), "29:6: trailing comma" },
  ["a trailing comma in an object"] = { edited("1.0]", "1.0],"), "5:41: trailing comma" },
  ["a missing comma"] = { edited('"Léver",', '"Léver" "a": 1,'), "19:23: expected ',' or '}' before this" },
  ["a Markdown fence"] = { "```json\n" .. CLEAN .. "```", "1:1: a Markdown code fence; delete this line" },
  ["a zero-width space"] = { edited("6", "\u{200B}6"), "3:14: an invisible zero-width space; delete it" },
  ["single quotes"] = { edited('"Gate"', "'Gate'"), "10:15: JSON strings take double quotes" },
  ["conflict markers"] = {
    edited('      "name": "Gate",', '<<<<<<< HEAD\n      "name": "A",\n=======\n      "name": "B",\n>>>>>>> topic'),
    "10:1: unresolved merge conflict",
  },
  ["UTF-16 LE"] = { utf16("<I2"), "1:1: this text is UTF-16 or UTF-32; save the file as UTF-8" },
  ["UTF-16 BE"] = { utf16(">I2"), "1:1: this text is UTF-16 or UTF-32; save the file as UTF-8" },
  ["UTF-16 without a mark"] = { utf16("<I2"):sub(3), "1:1: this text is UTF-16 or UTF-32; save the file as UTF-8" },
  ["Latin-1"] = { edited("é", "\233"), "19:17: this text is not UTF-8; save the file as UTF-8" },
  ["nothing"] = { "", "1:1: the text is empty" },
  ["a second document"] = { CLEAN .. CLEAN, "32:1: more text follows the end of the JSON value" },
  ["a duplicate key"] = {
    edited('"parent"', '"name": "B", "parent"'),
    '20:7: duplicate key "name"; it also stands at line 19',
  },
  ["two lists of entities"] = {
    edited("  ]\n", '  ],\n  "entities": []\n'),
    '31:3: duplicate key "entities"; it also stands at line 7',
  },
  ["a duplicate id"] = {
    edited('"lever"', '"gate"'):gsub('"parent": "gate",', ""),
    '18:7: entity "Léver": duplicate id "gate"; it also stands at line 9'
      .. " (diorama check --fix gives the copy a new one)",
  },
  ["a missing parent"] = {
    edited('"parent": "gate"', '"parent": "door"'),
    '20:7: entity "Léver": its parent "door" is not in the file',
  },
  ["a cycle of parents"] = {
    edited('"Gate",', '"Gate", "parent": "lever",'),
    '10:23: entity "Gate": its parent "lever" leads back to it: the parents form a cycle',
  },
  ["another format"] = { edited('"scene"', '"level"'), '2:3: the format is "level", not "scene"' },
  ["another version"] = { edited("6", "7"), "3:3: the version is 7, and this Diorama reads version 6" },
  ["no format"] = { "[1]", '1:1: this is not a scene: it has no "format": "scene"' },
  ["Entities"] = { edited("entities", "Entities"), '7:3: "Entities" must be spelled "entities"' },
  ["Format"] = { edited("format", "Format"), '2:3: "Format" must be spelled "format"' },
  ["Clear_Color"] = { edited("clear_color", "Clear_Color"), '5:5: "Clear_Color" must be spelled "clear_color"' },
  ["Parent"] = { edited("parent", "Parent"), '20:7: entity "Léver": "Parent" must be spelled "parent"' },
  ["Scale"] = { edited("scale", "Scale"), '14:9: entity "Gate": "Scale" must be spelled "scale"' },
  ["a short position"] = { edited("2, 0, ", "2, "), '22:9: entity "Léver": "position" must be a list of 3 numbers' },
  ["a number for a name"] = { edited('"Gate"', "5"), '10:7: "name" must be a string, not an integer' },
  ["an integer past 64 bits"] = {
    edited("-1.5", "9223372036854775808"),
    "22:28: this integer does not fit in 64 bits; quote it, or add .0 to round it",
  },
}

describe("a file edited by hand", function()
  project.eachSpec(before_each, after_each)
  before_each(function() vfs.mount("/", "memory") end)

  for change, source in pairs(ACCEPTED) do
    it("with " .. change .. " loads as the clean file does", function()
      loader.load(vfs.write(PATH, source))
      assert.equal(CLEAN, project.savedText("main"))
      assert.same({}, project.warnings)
    end)
  end

  it("gives records without an id the same distinct ids at every load", function()
    project.writeScene(PATH, { entities = { { name = "Rock" }, { name = "Rock" }, json.object() } })
    local function ids()
      loader.load("main")
      local all = entity.findAll()
      return { all[1].id, all[2].id, all[3].id }
    end
    local first = ids()
    assert.same(first, ids())
    assert.are_not.equal(first[1], first[2])
    saver.save("main")
    assert.same(first, ids())
  end)

  for fault, case in pairs(REFUSED) do
    it("with " .. fault .. " is refused with the place and the cause, and the open scene stays", function()
      loader.load(vfs.write("/open.json", CLEAN))
      local lever = entity.byId("lever")
      lever.name = "Unsaved"
      local sources = { case[1] }
      if case[1]:find("^{\n") then -- the place is the same as Windows saves the file
        sources[2] = "\u{FEFF}" .. case[1]:gsub("\n", "\r\n")
      end
      for _, source in ipairs(sources) do
        assert.equal(PATH .. ":" .. case[2], project.failure(loader.load, vfs.write(PATH, source)):match("/scenes.*"))
      end
      assert.same({ "Unsaved", true }, { lever.name, layers.active.unsaved })
      assert.equal("/open.json", (saver.save()))
      assert.equal(edited("Léver", "Unsaved"), vfs.read("/open.json"))
    end)
  end

  it("that is cut short anywhere is refused", function()
    for length = 0, #CLEAN - 2 do
      assert.matches("scene%.json:%d+:%d+: ", project.failure(loader.load, vfs.write(PATH, CLEAN:sub(1, length))))
    end
  end)

  it("has its first ten faults named at once", function()
    local records = {}
    for index = 1, 12 do
      records[index] = { parent = "lost" .. index }
    end
    local cause = project.failure(loader.load, project.writeScene(PATH, { entities = records }))
    assert.matches('"lost1" .*"lost10" is not in the file\nand 2 more$', cause)
  end)
end)
