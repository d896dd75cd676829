-- `diorama schema`

local definitionFiles = require("@builtin::assetTypes.scene.shared.definitions.project")
local json = require("@builtin::json")
local misuse = require("@builtin::support.misuse")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local sceneSchema = require("@tools::schema.scene")
local scenes = require("@tools::cli.scenes")
local storage = require("@builtin::vfs.storage")

local SCHEMA_MARK = '"$schema"%s*:%s*"https?://json%-schema%.org/'

---Only an earlier schema may be replaced: the file may be a scene that was meant as the input.
---@param file string
---@param content string
local function writeFile(file, content)
  local path = scenes.virtualPath(file)
  local existing <close> = storage.open(path)
  local old = existing and existing:string() or ""
  if old ~= "" and not old:find(SCHEMA_MARK) then
    misuse.fail("%s was not written: it exists, and is no JSON Schema", file)
  end
  storage.write(path, content)
end

---@param file string? Standard output without one.
---@return integer status
return function(file)
  if definitionFiles.load()[1] then
    misuse.fail("no schema was written, since it would lack a definition")
  end
  local content = json.encode(sceneSchema(registries.project:all())):gsub("\n?$", "\n", 1)
  if file then
    writeFile(file, content)
  else
    io.stdout:write(content)
  end
  return 0
end
