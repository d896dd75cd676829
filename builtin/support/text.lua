-- Wording that messages share.

local text = {}

---Makes text safe to print: control characters, direction overrides and bytes that are not UTF-8
---are spelled out, so that a name cannot drive the terminal.
---@param raw string
---@param multiline boolean? Keeps line breaks and tabs.
---@return string
function text.printable(raw, multiline)
  if not raw:find("[%c\128-\255]") then
    return raw
  end
  local function hex(bytes)
    return (bytes:gsub(".", function(byte) return ("\\x%02X"):format(byte:byte()) end))
  end
  local function spell(character)
    if not utf8.len(character) then
      return hex(character)
    end
    local code = utf8.codepoint(character)
    local steers = code < 0xA0 or (code >= 0x2028 and code <= 0x202E) or (code >= 0x2066 and code <= 0x2069)
    return steers and ("\\u{%X}"):format(code) or nil
  end
  local safe = raw:gsub(multiline and "[\0-\8\11-\31\127]" or "[\0-\31\127]", hex)
  return (safe:gsub("[\128-\255][\128-\191]*", spell))
end

---A path of keys and list positions, like `Light.color[2]`.
---@param path (string|integer)[]
---@param first integer? The step to start from.
---@return string
function text.path(path, first)
  local parts = {}
  for index = first or 1, #path do
    local step = path[index]
    parts[#parts + 1] = type(step) == "number" and ("[%d]"):format(step) or (#parts > 0 and "." or "") .. step
  end
  return table.concat(parts)
end

---A path within a record as people name it: a component's fields need no "components." before them.
---@param path (string|integer)[]
---@return string
function text.field(path) return text.path(path, path[1] == "components" and #path > 1 and 2 or 1) end

---@param count integer
---@param singular string
---@param plural string?
---@return string
function text.count(count, singular, plural)
  return ("%d %s"):format(count, count == 1 and singular or plural or singular .. "s")
end

return text
