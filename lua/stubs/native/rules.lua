---@meta @native::rules
-- host/bind/rules.c; host/core/rule.h says what a description holds.

---@class RuleDescription
---@field type string
---@field required boolean?
---@field nullable boolean?
---@field runtimeOnly boolean?
---@field open boolean?
---@field min number?
---@field max number?
---@field values any[]?
---@field characters string?
---@field firstCharacters string?
---@field expected string?
---@field of RuleDescription?
---@field fields table<string, RuleDescription>?

---@class Rule
local Rule = {}

---@param value any
---@return Finding[] breaches Of kind "invalid" or "unknown", with a message for their detail.
function Rule:check(value) end

---Checks each entity's components, as one object.
---@param world World
---@param skippedFlags integer?
---@return Finding[]
function Rule:checkComponents(world, skippedFlags) end

local rules = {}

---@param description RuleDescription
---@return Rule
function rules.compile(description) end

return rules
