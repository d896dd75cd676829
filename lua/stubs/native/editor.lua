---@meta @native::editor
-- host/cli/editor.c

---Gets the text before and after the cursor. Returns what to insert, and what to list below the line.
---@alias Completer fun(before: string, after: string, columns: integer): string?, string?

---Called while no key comes. Work that it returns is done with the half-typed line off the screen,
---and gives the prompt to go on with.
---@alias Idler fun(): (fun(): string)?

---Why there is no line: Ctrl-D, Ctrl-C, or no more input at all.
---@alias NoLine "ended"|"cancelled"|"closed"

---@class LineEditor
local LineEditor = {}

---@param prompt string
---@param complete Completer?
---@param idle Idler?
---@return string? line With its line break.
---@return NoLine? reason
function LineEditor:read(prompt, complete, idle) end

---@param entry string
---@param historyFile string? A real path. Its folders are made.
---@return true?
---@return string cause
function LineEditor:remember(entry, historyFile) end

local editor = {}

---@param historyFile string?
---@return LineEditor
function editor.open(historyFile) end

return editor
