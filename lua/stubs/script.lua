---@meta
-- The two globals that exist only inside a Script's sandbox.

---In a Script: the entity that it runs on.
---@type Entity
self = nil

---In a Script: a copy of its component's `parameters`, renewed when they change.
---@type table<string, any>
parameters = nil
