-- Writes the C table of modules that are compiled into the program (bind/modules.h).
--
-- Usage: lua5.4 embed.lua TABLE_NAME FILE... > table.c
--   builtin/a/b.lua or builtin/a/b/init.lua   becomes "@builtin::a.b"
--   lua/a/b.lua                               becomes "@tools::a.b"
--   any other Lua file                        keeps its base name
--   lua/a/b.txt, or a stub of lua/stubs/      becomes "@text::a/b.txt", which returns its content
--   each dio_open_NAME in a C file            becomes "@native::NAME"

local NAMESPACES = { builtin = "@builtin::", lua = "@tools::" }

---@param path string
---@return string
local function contentOf(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

---@param path string
---@return string name
---@return string source
local function moduleOf(path)
  local top, rest = path:match("^(%a+)/(.*)%.lua$")
  local isText = path:find("^lua/stubs/") or not path:find("%.lua$")
  if isText then
    return "@text::" .. path:gsub("^lua/", ""), ("return %q"):format(contentOf(path))
  elseif NAMESPACES[top] then
    return NAMESPACES[top] .. rest:gsub("/init$", ""):gsub("/", "."), contentOf(path)
  end
  return path:match("([^/]*)%.lua$"), contentOf(path)
end

local entries = {}
io.write('#include "bind/modules.h"\n')
for index = 2, #arg do
  local path = arg[index]
  if path:find("%.c$") then
    for name in contentOf(path):gmatch("\nint dio_open_([%w_]+)%(") do
      io.write(("int dio_open_%s(lua_State *L);\n"):format(name))
      entries[#entries + 1] = ('{"@native::%s", dio_open_%s, NULL, 0},'):format(name, name)
    end
  else
    local name, source = moduleOf(path)
    local chunk = string.dump(assert(load(source, "=[diorama] " .. name:gsub("^@%a+::", ""))))
    local escaped = chunk:gsub("[^%w _]", function(byte) return ("\\%03o"):format(byte:byte()) end)
    io.write(('static const unsigned char chunk%d[] = "%s";\n'):format(index, escaped))
    entries[#entries + 1] = ('{"%s", NULL, chunk%d, %d},'):format(name, index, #chunk)
  end
end
io.write(("const dio_module %s[] = {\n%s\n{NULL, NULL, NULL, 0}};\n"):format(arg[1], table.concat(entries, "\n")))
