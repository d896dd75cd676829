-- Two branches of one scene, made through the API and merged by the command.

local project = require("spec.support.project")

local branches = {}

function branches.file(name) return ("/scenes/%s/scene.json"):format(name) end

-- Saves a small level as "base". `build` may add to it first.
function branches.base(build)
  local house = entity.spawn("House", { id = "house" })
  entity.spawn("Lamp", { id = "lamp", parent = house, components = { Glow = { power = 1, reach = 5 } } })
  entity.spawn("Bed", { id = "bed", parent = house })
  local gate = entity.spawn("Gate", { id = "gate" })
  entity.spawn("Lever", { id = "lever", components = { Switch = { opens = gate, delay = 2 } } })
  entity.spawn("Well", { id = "well" })
  if build then
    build()
  end
  saver.save("base")
end

-- Saves "base" with these edits under another name.
function branches.edit(name, ...)
  loader.load("base")
  for _, edit in ipairs({ ... }) do
    edit()
  end
  return vfs.read((saver.save(name, { overwrite = true })))
end

-- Merges the scenes "ours" and "theirs" into "merged". Returns the command's result, with `text`.
function branches.mergeSaved(ours, theirs, base)
  vfs.write(branches.file("merged"), vfs.read(branches.file(ours or "ours")))
  local result = project.diorama("merge", base or "base", "merged", theirs or "theirs")
  result.text = vfs.read(branches.file("merged"))
  return result
end

function branches.merge(ours, theirs)
  branches.edit("ours", ours)
  branches.edit("theirs", theirs)
  return branches.mergeSaved()
end

-- Asserts a clean merge, the same from either side, and loads it.
function branches.clean(ours, theirs)
  local result = branches.merge(ours, theirs)
  assert(result.status == 0, result.out .. result.err)
  assert(result.text == branches.mergeSaved("theirs", "ours").text, "the merge differs with the sides swapped")
  local problem = select(2, loader.load("merged")).warnings[1]
  assert(not problem, problem)
  return result.text
end

-- Asserts that the merge has conflicts of just these kinds, from either side. Returns the listing.
function branches.conflicted(kinds, ours, theirs)
  local function check(result)
    local found = {}
    for index, conflict in ipairs(json.decode(result.text).conflicts or {}) do
      found[index] = conflict.kind
    end
    assert(
      result.status == 1 and table.concat(found, " ") == kinds,
      "found: " .. table.concat(found, " ") .. result.err
    )
    return result.out
  end
  if ours then
    branches.edit("ours", ours)
    branches.edit("theirs", theirs)
  end
  check(branches.mergeSaved("theirs", "ours"))
  return check(branches.mergeSaved())
end

-- Settles a copy of the merged scene for one side, and loads it. Returns its text and the output.
function branches.settled(side)
  vfs.write(branches.file("settled"), vfs.read(branches.file("merged")))
  local result = project.diorama("resolve", "settled", "--" .. side)
  assert(result.status == 0, result.err)
  loader.load("settled")
  return vfs.read(branches.file("settled")), result.out
end

-- Writes the scenes "base", "ours" and "theirs" from their top-level keys.
function branches.write(base, ours, theirs)
  for name, keys in pairs({ base = base, ours = ours, theirs = theirs }) do
    project.writeScene(branches.file(name), keys)
  end
end

return branches
