-- What require("diorama") returns in stock Lua: the host's globals, in a table.

local api = require("@builtin::api")
local misuse = require("@builtin::support.misuse")
local notices = require("@builtin::support.notices")
local opening = require("@builtin::opening")

local diorama = api.load({})

---A script's print is the program's own, which is no output of Diorama's.
function notices.listener.printed(message) _G.print(message) end

---Does what the `diorama` command does before it runs a script: makes the folder the project, makes
---the API global, and runs the project's definitions.
---@param folder string? The current one by default.
function diorama.open(folder)
  api.load(_G)
  opening.open(folder or ".", true)
end

---Warnings are in the reports that loads and saves return. This hears of each one as it comes.
---@param listener fun(message: string)?
function diorama.onWarning(listener) notices.listener.warning = listener end

return misuse.strict("diorama", diorama)
