-- A file's conflicts, as text for people.

local conflicts = require("@builtin::assetTypes.scene.shared.merging.conflicts")
local git = require("@tools::merging.git")
local text = require("@builtin::support.text")
local wording = require("@builtin::assetTypes.scene.shared.merging.wording")

local conflictListing = {}

local MOST_LINES = 12

---@param list any[]
---@param describe fun(item: any): string
---@return string[]
local function each(list, describe)
  local lines = {}
  for index = 1, math.min(#list, MOST_LINES) do
    lines[index] = describe(list[index])
  end
  lines[#lines + 1] = #list > MOST_LINES and ("and %d more"):format(#list - MOST_LINES) or nil
  return lines
end

---One version's part in a conflict, by its kind. Other kinds hold plain values.
---@type table<string, fun(value: any, world: World): string[]>
local LINES = {}

function LINES.parent(places, world)
  return each(
    places,
    function(place) return ("%s: %s"):format(wording.name(world, place.entity), wording.place(world, place)) end
  )
end

function LINES.deleted(value) return type(value) == "table" and each(value, tostring) or { tostring(value) } end

function LINES.connections(list, world)
  return each(list, function(connection) return wording.connection(connection, world) end)
end

function LINES.version(held, world)
  local lines = each(
    held.values,
    function(item)
      return ("%s: %s"):format(wording.namedField(world, item.entity, item.path), wording.value(item.value, world))
    end
  )
  return { ("version %d"):format(held.version), table.unpack(lines) }
end

function LINES.unique(id, world) return { wording.titled(wording.name(world, id), id) } end

function LINES.root(content)
  local root = content.entities and content.entities[1]
  return { root and ("the root is %s"):format(wording.titled(root.name or root.id, root.id)) }
end

LINES.order, LINES.cycle, LINES.unmerged = LINES.parent, LINES.parent, LINES.deleted

---@param conflict Conflict
---@param world World
---@return table<string, string[]> lines By version.
local function linesOf(conflict, world)
  local ours, theirs = wording.pair(conflict.ours, conflict.theirs, world, world)
  local base = wording.pair(conflict.base, conflict.ours, world, world)
  local lines = { base = { base }, ours = { ours }, theirs = { theirs } }
  for version in pairs(LINES[conflict.kind] and lines or {}) do
    local understood, own = pcall(LINES[conflict.kind], conflict[version], world) -- it may be edited by hand
    if understood and conflict[version] ~= nil then
      lines[version] = own[1] and own or { "none" }
    end
  end
  return lines
end

---Prints the conflicts, numbered as `diorama resolve --only` counts them.
---@param shown string The file.
---@param world World
function conflictListing.print(shown, world)
  local listed = conflicts.of(world)
  print(text.printable(("%s: %s"):format(shown, text.count(#listed, "conflict"))))
  for number, conflict in ipairs(listed) do
    print(text.printable(("%3d. %s"):format(number, conflicts.title(conflict))))
    local lines = conflicts.isSound(conflict) and linesOf(conflict, world) or {}
    for _, version in ipairs({ "base", "ours", "theirs" }) do
      for index, line in ipairs(lines[version] or {}) do
        print(text.printable(("       %-8s%s"):format(index == 1 and version .. ":" or "", line)))
      end
    end
    if lines.base and conflict.kind == "version" then
      print("       To keep the work of both sides: diorama migrate")
    end
  end
end

---Prints how to go on.
---@param shown string The file.
function conflictListing.advise(shown)
  local file = shown:find("^[%w_./-]*$") and shown or git.quote(shown)
  print(text.printable(("To settle them: diorama resolve %s --ours|--theirs [--only NUMBER]"):format(file)))
  if git.isRebasing() then
    print('This is a rebase: "ours" is the branch being rebased onto, and "theirs" is your own commit.')
  end
end

return conflictListing
