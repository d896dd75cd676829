-- Writes a document that a tool has changed back to its file, with nothing dropped.

local dataFiles = require("@builtin::assetTypes.scene.shared.dataFiles")
local native = require("@native::entity")
local storage = require("@builtin::vfs.storage")
local structure = require("@builtin::assetTypes.scene.shared.structure")
local writing = require("@builtin::assetTypes.scene.shared.writing")

local ADVICE = "run the command again"

---@param file Document
---@param content table
---@return boolean changed
local function rewriteData(file, content)
  return storage.replace(file.path, {
    write = function(output)
      output:write(dataFiles.text(content))
      return true
    end,
    refusal = function(existing) return existing ~= file.digest and "it has changed on disk; " .. ADVICE or nil end,
  })
end

---Raises if the file has changed since the document was read.
---@param file Document A scene in which nothing is expanded or converted, or a data file.
---@return boolean changed
return function(file)
  structure.restoreSetAside(file.world)
  local content = native.get(file.world:root(), "extra")
  if dataFiles.isDataFile(content) then
    return rewriteData(file, content)
  end
  local builder <close> = writing.verbatim(file.world)
  return (writing.write(file.path, builder, writing.header(file.world), { expected = file.digest, advice = ADVICE }))
end
