---@meta @native::cmark
-- host/cli/cmark.c

local cmark = {}

---For a generic `for`. Each step gives a node's kind, whether the walk enters or leaves it, its first
---line, and two details. A node that can have no children is only entered.
---
---| Kind | Details |
---|---|
---| "heading" | Its level |
---| "list" | Its first number, if it is ordered; whether it is tight |
---| "link", "image" | Its URL; its title |
---| "code_block" | Its text; its info string |
---| "text", "code", "html_block", "html_inline" | Its text |
---@param text string
---@return fun(): string, boolean, integer, any, any
function cmark.walk(text) end

return cmark
