-- A world's hierarchy as text, for `tree()` and `diorama tree`.

local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local notices = require("@builtin::support.notices")
local system = require("@native::system")
local text = require("@builtin::support.text")

local tree = {}

---Below this level a number stands for further indentation, or the text would grow with the square of the depth.
local DEEPEST_INDENT = 24
local PROGRESS_INTERVAL = 1024

---What sets an entity apart from an ordinary saved one.
---@param e Entity
---@return string marks In parentheses after two spaces; empty if there is none.
function tree.marks(e)
  local flags = native.flags(e)
  if flags & ~native.EDITED == 0 then
    return ""
  end
  local marks = {}
  if flags & native.SPAWNED ~= 0 then
    marks[#marks + 1] = e.id
  end
  local reference = flags & native.INSTANCE ~= 0 and native.get(e, "extra", "prefab")
  if reference then
    local name = type(reference) == "table" and reference["$asset"] or reference
    marks[#marks + 1] = "prefab " .. tostring(name):gsub("^/prefabs/(.*)%.json$", "%1")
  elseif flags & native.OWNED ~= 0 then
    marks[#marks + 1] = "from prefab"
  end
  if flags & native.TEMPORARY ~= 0 then
    marks[#marks + 1] = "temporary"
  end
  return #marks > 0 and ("  (%s)"):format(table.concat(marks, ", ")) or ""
end

---@param e Entity
---@param withId boolean?
---@return string
local function label(e, withId)
  local name, types = e.name, native.keys(e, "components")
  local named = name and name ~= ""
  return text.printable(
    (named and name or "(unnamed)")
      .. ((withId or not named) and "  #" .. e.id or "")
      .. (#types > 0 and "  [" .. table.concat(types, ", ") .. "]" or "")
      .. tree.marks(e)
  )
end

---The entity at a name or path; raises if there is none.
---@param world World
---@param path string
---@return Entity
function tree.find(world, path)
  local found = world:find(path)
  if found then
    return found
  end
  local names = {}
  for _, e in ipairs(world:findAll()) do
    names[e.name or ""] = true
  end
  return misuse.fail('there is no entity "%s"%s', path, misuse.hint(path, names))
end

---@param world World
---@param title string The first line, unless there is a `root`.
---@param options { root: Entity?, depth: integer?, ids: boolean?, limit: number? }
---@return integer unshown How many entities the limit left out.
function tree.print(world, title, options)
  local depth, limit, root = options.depth or math.huge, options.limit or math.huge, options.root
  local function countBelow(e) return #world:findAll({ root = e }) - 1 end
  local total, shown, folded, out = root and countBelow(root) or world:count(), 0, 0, io.stdout
  local isWatched = system.isTerminal(1) -- then the lines show the progress, and a report only lets Ctrl-C in

  local function printChildren(parent, indent, level)
    local child = native.firstChild(parent)
    while child and shown < limit do
      local _, following = native.neighbours(child)
      local deep, hasChildren = level > DEEPEST_INDENT, native.firstChild(child) ~= nil
      local hidden = hasChildren and level >= depth and countBelow(child) or 0
      out:write(
        indent
          .. (following and "├─ " or "└─ ")
          .. (deep and ("<%d> "):format(level) or "")
          .. label(child, options.ids)
          .. (hidden > 0 and ("  +%d below\n"):format(hidden) or "\n")
      )
      shown, folded = shown + 1, folded + hidden
      if shown % PROGRESS_INTERVAL == 0 then
        notices.tell("progress", "listing", isWatched and 1 or (shown + folded) / total)
      end
      if hasChildren and hidden == 0 then
        printChildren(child, deep and indent or indent .. (following and "│  " or "   "), level + 1)
      end
      child = following
    end
  end

  if root then
    out:write(label(root, options.ids), "\n")
  else
    out:write(text.printable(title), ": ", text.count(total, "entity", "entities"), "\n")
  end
  printChildren(root or world:root(), "", 1)
  notices.tell("progress", "listing", 1)
  return total - shown - folded
end

return tree
