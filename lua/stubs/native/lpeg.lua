---@meta @native::lpeg
-- host/cli/lpeg.c: LPeg 1.0, whose patterns overload the arithmetic operators.

---@alias Pattern any

---@type table<string, fun(...: any): Pattern>
local lpeg = {}

return lpeg
