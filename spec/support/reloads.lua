-- Changing files behind the host's back.

local project = require("spec.support.project")

local reloads = { SCENE = "/scenes/main/scene.json" }

-- Edits a scene file as JSON. `change` gets its records by id, and the whole document. A record
-- that it takes out of the first is removed.
function reloads.edit(change, path)
  path = path or reloads.SCENE
  local document, byId, kept = json.decode(vfs.read(path)), {}, json.array()
  for _, record in ipairs(document.entities) do
    byId[record.id] = record
  end
  local count = #document.entities
  change(byId, document)
  for index, record in ipairs(document.entities) do
    kept[#kept + 1] = (index > count or byId[record.id]) and record or nil
  end
  document.entities = kept
  project.writeScene(path, document)
end

-- Saves "main": gate > lever, and a crate. Returns the three.
function reloads.yard()
  local gate = entity.spawn("Gate", { id = "gate", attributes = { team = "red" } })
  local lever = entity.spawn("Lever", { id = "lever", parent = gate })
  component.add(lever, "Switch", { delay = 2.0, uses = 1, opens = gate })
  local crate = entity.spawn("Crate", { id = "crate" })
  saver.save("main")
  return gate, lever, crate
end

function reloads.setDelay(delay)
  reloads.edit(function(records) records.lever.components.Switch.delay = delay end)
end

-- Asserts that the layer holds what a load of its file gives.
function reloads.assertAsLoaded()
  local picture = require("spec.support.prefabs").picture
  local reloaded, saved = picture(), vfs.read((saver.save("/reloaded.json", { overwrite = true })))
  loader.load("main")
  require("luassert").equal(picture(), reloaded)
  require("luassert").equal(vfs.read((saver.save("/loaded.json", { overwrite = true }))), saved)
end

return reloads
