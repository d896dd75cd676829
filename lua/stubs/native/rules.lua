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
---@field refusal string?
---@field of RuleDescription?
---@field fields table<string, RuleDescription>?

---@class Rule
local Rule = {}

---@param value any
---@return Finding[] breaches Of kind "invalid" or "unknown", with a message for their detail.
function Rule:check(value) end

---Checks each entity's components, as one object.
---@param world World
---@return Finding[]
function Rule:checkComponents(world) end

---A plain copy, in which a bare `{}` is a list wherever the rule says so. It checks nothing.
---@param value any
---@return any
function Rule:copy(value) end

local rules = {}

---@param description RuleDescription
---@return Rule
function rules.compile(description) end

---The rule of an open object with these fields.
---@param parts table<string, Rule>
---@return Rule
function rules.combine(parts) end

return rules
