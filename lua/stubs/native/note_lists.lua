---@meta @native::note_lists
-- host/bind/note_lists.c

local noteLists = {}

---Plain copies of the items of the note's list that have all of these members.
---@param e Entity
---@param note string
---@param members table
---@return table[]
function noteLists.matching(e, note, members) end

---The first item of the note's list that has all of these members.
---@param e Entity
---@param note string
---@param members table
---@return integer?
function noteLists.position(e, note, members) end

---Drops an item of the note's list, and appends others. With no item left, the note goes.
---@param e Entity
---@param note string
---@param dropped integer?
---@param added any[]?
function noteLists.splice(e, note, dropped, added) end

return noteLists
