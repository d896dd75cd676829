-- Small scenes and definitions for the specs of component definitions.

local project = require("spec.support.project")

local support = { MAIN = "/scenes/main/scene.json" }

-- Health, whose "hp" became "max" in version 2.
support.HEALTH = [[
component.define("Health", {
  version = 2,
  fields = {
    max = { type = "integer", default = 100, min = 1 },
    regen = { type = "number", default = 0 },
    current = { type = "integer", default = 0, runtimeOnly = true },
  },
  migrate = { [1] = function(saved) saved.max, saved.hp = saved.hp, nil end },
})
]]

function support.defineHealth() assert(load(support.HEALTH))() end

-- Writes the main scene with an entity "e1", "e2"... for each set of components.
function support.writeMain(componentSets, versions)
  local entities = {}
  for index, components in ipairs(componentSets) do
    entities[index] = { id = "e" .. index, components = components }
  end
  return project.writeScene(support.MAIN, { entities = entities, componentVersions = versions })
end

-- Loads a scene of one entity, and returns that and the load's warnings.
function support.loadOne(components, versions)
  support.writeMain({ components }, versions)
  local _, report = loader.load("main")
  return entity.byId("e1"), report.warnings
end

-- The components that a save writes for the first entity, as compact JSON.
function support.savedFirst() return json.encode(project.saved().entities[1].components or {}, { compact = true }) end

-- The same JSON for a value given in Lua.
function support.compact(value) return json.encode(value, { compact = true }) end

-- Asserts that there is one message for each part, and that it has that part in it.
function support.assertMessages(parts, messages)
  local fits = #parts == #messages
  for index, part in ipairs(parts) do
    fits = fits and messages[index]:find(part, 1, true) ~= nil
  end
  if not fits then
    error(("expected\n  %s\nbut got\n  %s"):format(table.concat(parts, "\n  "), table.concat(messages, "\n  ")), 2)
  end
end

function support.lines(output)
  local lines = {}
  for line in output:gmatch("[^\n]+") do
    table.insert(lines, line)
  end
  return lines
end

-- The number of the first line of a file that has `part` in it.
function support.lineOf(path, part)
  local content = vfs.read(path)
  return select(2, content:sub(1, (assert(content:find(part, 1, true)))):gsub("\n", "")) + 1
end

return support
