-- All of a glTF file but its nodes, as data. No URI is ever opened.

local data = require("@tools::import.data")
local tables = require("@builtin::support.tables")

local carried = {}

---The lists that the summary counts.
local COUNTED = { "animations", "images", "materials", "meshes", "skins" }

---A path becomes a reference. Embedded bytes stay in the source, to which a reference leads.
---@param holder GltfPart A buffer or an image.
---@param uri string
---@return any
local function referenceTo(holder, uri)
  local source = holder.file.source
  if uri:sub(1, 5):lower() == "data:" then
    return data.tagged("embedded", source:asFile())
  elseif uri:find("^%a[%w+.-]*:") or uri:find("^/") then
    return uri
  end
  local target = source:neighbour((uri:gsub("%%(%x%x)", function(code) return string.char(tonumber(code, 16)) end)))
  return target and target:asFile() or uri
end

---@param root GltfPart
---@param scene ImportedScene
---@param nodes GltfNode[] As the file lists them, each with its record.
---@return table
function carried.of(root, scene, nodes)
  local rest = tables.merged(root.json)
  rest.nodes = nil
  rest = root.file:data(rest)
  for _, list in ipairs({ "buffers", "images" }) do
    for position, holder in ipairs(root:objects(list)) do
      if type(holder.json.uri) == "string" then
        rest[list][position].uri = referenceTo(holder, holder.json.uri)
      end
    end
  end
  for _, list in ipairs(COUNTED) do
    scene.carried["gltf." .. list] = #root:list(list)
  end
  rest.nodes = data.list()
  for position, node in ipairs(nodes) do
    rest.nodes[position] = node.record.id
  end
  return rest
end

return carried
