-- BSX, beet's markup: each tag is an entity, and each nested tag a child.

local syntax = require("@tools::import.beet.syntax")
local trees = require("@tools::import.beet.tree")

---@param source ImportSource
---@param tree MarkupTree
---@param token BsxToken
local function close(source, tree, token)
  local open = tree.stack[#tree.stack]
  if not open then
    source:fail(token.place, "</%s> closes nothing", token.name)
  elseif open.token.name ~= token.name then
    source:fail(token.place, "expected </%s>, not </%s>", open.token.name, token.name)
  end
  tree:close()
end

---@param source ImportSource
---@return ImportedScene
local function read(source)
  local text, offset = source:text(), 1
  local reader, tree = syntax.reader(text), trees.new(source)
  while offset <= #text do
    local start = text:find("[<{]", offset) or #text + 1
    if start > offset then
      tree:add(syntax.decoded(text:sub(offset, start - 1)), offset)
      offset = start
    else
      local token, fault = reader:token(start)
      if not token then
        return source:fail(assert(fault).offset, assert(fault).message)
      elseif token.kind ~= "close" then
        tree:take(token)
      elseif not syntax.isIdle(token) then
        close(source, tree, token)
      end
      offset = token.after
    end
  end
  local unclosed = tree.stack[#tree.stack]
  if unclosed then
    source:fail(unclosed.token.place, "<%s> is never closed", unclosed.token.name)
  end
  return tree:finish(reader, {})
end

---@type ImportFormat
return { suffixes = { ".bsx" }, read = read }
