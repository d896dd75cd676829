-- `diorama import`: settles which project the files go to, and says what came of them.

local files = require("@native::files")
local import = require("@tools::import")
local lfs = require("@native::folders")
local misuse = require("@builtin::support.misuse")
local mounts = require("@builtin::vfs.mounts")
local terminal = require("@tools::cli.terminal")
local text = require("@builtin::support.text")

---The virtual path of the output folder. One outside the project becomes the project.
---@param folder string
---@return string
local function outputFolder(folder)
  local real, cause = files.resolve(folder)
  if not real or (lfs.attributes(real, "mode") or "directory") ~= "directory" then
    return misuse.fail("-o %s: it %s", folder, real and "is a file, not a folder" or cause)
  end
  local path = mounts.virtualPath(real)
  if path and path:find("^/") then
    return mounts.normalize(path)
  end
  mounts.add("/", real)
  return "/"
end

---@param args { source: string, output: string, overwrite: boolean? }
---@return integer status
return function(args)
  local summary = import.run(args.source, outputFolder(args.output), {
    overwrite = args.overwrite,
    shownFolder = args.output,
    onError = terminal.error,
  })
  terminal.clearProgress()
  print(text.printable(summary:describe(args.output), true))
  return summary.failed > 0 and 1 or 0
end
