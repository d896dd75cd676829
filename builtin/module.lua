-- What require("diorama") returns in stock Lua: the host's globals, in a table.

local api = require("@builtin::api")
local misuse = require("@builtin::support.misuse")
local notices = require("@builtin::support.notices")
local opening = require("@builtin::opening")
local tables = require("@builtin::support.tables")

local diorama = {}
for name, source in pairs(api.sources) do
  diorama[name] = require(source)
end
local modules = tables.merged(diorama)

---Does what the `diorama` command does before it runs a script: makes the folder the project, makes
---the API global, and runs the project's definitions.
---@param folder string? The current one by default.
function diorama.open(folder)
  for name, module in pairs(modules) do
    rawset(_G, name, module)
  end
  opening.open(folder or ".", true)
end

---Warnings are in the reports that loads and saves return. This hears of each one as it comes.
---@param listener fun(message: string)?
function diorama.onWarning(listener) notices.listener.warning = listener end

return misuse.strict("diorama", diorama)
