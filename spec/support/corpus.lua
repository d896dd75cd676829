-- The outside files that `make corpus CORPUS=DIR` runs.

local lfs = require("@native::folders")

local corpus = { folder = assert(os.getenv("CORPUS"), "run this with: make corpus CORPUS=DIR") }

-- The paths, from the corpus folder and sorted, of the files below `subfolder` whose names match
-- the Lua pattern. There are none if the subfolder is absent.
function corpus.files(subfolder, pattern)
  local found = {}
  local function visit(path)
    local mode = lfs.attributes(corpus.folder .. "/" .. path, "mode")
    if mode == "file" and path:match("[^/]*$"):find(pattern) then
      found[#found + 1] = path
    elseif mode == "directory" then
      for name in lfs.dir(corpus.folder .. "/" .. path) do
        if not name:find("^%.") then
          visit(path .. "/" .. name)
        end
      end
    end
  end
  visit(subfolder)
  table.sort(found)
  return found
end

function corpus.read(path)
  local file <close> = assert(io.open(corpus.folder .. "/" .. path, "rb"))
  return assert(file:read("a"))
end

return corpus
