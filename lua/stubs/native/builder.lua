---@meta @native::builder
-- host/bind/builder.c; host/core/builder.h says what each part of a policy does.

---@class BuilderPolicy
---@field omitSubtree integer?
---@field omitEntity integer?
---@field omitContent integer?
---@field contentById table<string, true>?
---@field privatePrefix string?
---@field components Rule?
---@field dropReferences boolean?
---@field keptIds Frozen?
---@field itemize boolean?
---@field keepGenerator boolean?

---@class Builder
local Builder = {}

---@param e Entity
---@return table
function Builder:record(e) end

---@param e Entity
---@return integer? flag For which it is left out.
---@return Entity? cause The entity that has the flag.
function Builder:omission(e) end

---@param e Entity
---@param field "components"|"extra"
---@param value table
function Builder:substitute(e, field, value) end

---@param value any
---@param rule Rule?
---@param subject Entity?
---@return any
function Builder:clean(value, rule, subject) end

---Builds every record and drops it, for the findings.
function Builder:scan() end

---@param header table
---@param output Output
---@return string? bodyDigest
---@return string cause
function Builder:write(header, output) end

---The entities that reading the written file would give, sharing their values with the builder's.
---@param like World? An earlier result, unchanged, with which to share what is equal.
---@return World
function Builder:world(like) end

---Counts: "saved", "private", "runtime", and by flag the entities left out.
---@return table<string|integer, integer>
function Builder:tallies() end

---@return Finding[]
function Builder:takeFindings() end

function Builder:close() end

local builders = {}

---@param world World
---@param policy BuilderPolicy
---@return Builder
function builders.new(world, policy) end

return builders
