-- Writes a picture without losing anything else.

local misuse = require("@builtin::support.misuse")
local page = require("@tools::preview.page")
local storage = require("@builtin::vfs.storage")

local output = {}

---@param path string
---@return boolean
function output.isPictureName(path) return path:lower():find("%.svg$") ~= nil end

---Replaces only an earlier preview or an empty file, unless told to overwrite, and never a scene.
---@param path string Normalized.
---@param picture string
---@param overwrite boolean?
---@param advice string How to ask for that.
---@return boolean changed
function output.write(path, picture, overwrite, advice)
  return storage.replace(path, {
    write = function(stream)
      stream:write(picture)
      return true
    end,
    refusal = function()
      local existing <close>, cause = storage.open(path)
      local content = existing and existing:string() or misuse.fail("%s %s", path, cause)
      if content:find("^[%s\239\187\191]*{") then
        return "it holds JSON, which a picture never replaces"
      elseif not overwrite and content ~= "" and not content:sub(1, 200):find(page.START, 1, true) then
        return "it holds something other than a preview; to replace it, " .. advice
      end
      return nil
    end,
  })
end

return output
