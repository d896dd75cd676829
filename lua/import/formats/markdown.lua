-- Markdown, as CommonMark reads it: blocks become entities, and the BSX among them is read as BSX.

local blocks = require("@tools::import.beet.blocks")
local data = require("@tools::import.data")
local masking = require("@tools::import.beet.masking")
local scanning = require("@tools::import.beet.scanning")
local syntax = require("@tools::import.beet.syntax")
local trees = require("@tools::import.beet.tree")

local MOST_OPEN_BRACKETS = 4096

---YAML between lines of "---", or TOML between lines of "+++", at the very top.
---@param text string
---@return string? frontMatter With those lines.
local function frontMatterOf(text)
  local fence = text:match("^(%-%-%-)[ \t]*\n[^\n]") or text:match("^(%+%+%+)[ \t]*\n")
  local after = fence and (text .. "\n"):match("\n" .. fence:gsub(".", "%%%0") .. "[ \t]*()\n", 4)
  return after and text:sub(1, after - 1)
end

---libcmark 0.30 looks at every open bracket for each link that ends, in time that grows as a square.
---@param source ImportSource
local function boundBrackets(source)
  local text, depth, blockEnd = source:text(), 0, 0
  local place, _, bracket = text:find("([][])")
  while place do
    if place > blockEnd then
      depth, blockEnd = 0, text:find("\n[ \t>]*\n", place) or #text
    end
    depth = bracket == "[" and depth + 1 or math.max(depth - 1, 0)
    if depth > MOST_OPEN_BRACKETS then
      source:fail(place, "more than %d brackets are open here", MOST_OPEN_BRACKETS)
    end
    place, _, bracket = text:find("([][])", place + 1)
  end
end

---@param source ImportSource
---@return ImportedScene
local function read(source)
  boundBrackets(source)
  local text = source:text()
  local reader, tree, frontMatter = syntax.reader(text), trees.new(source), frontMatterOf(text)
  blocks.build(tree, masking.of(text, scanning.lines(source, reader, #(frontMatter or "") + 1)))
  return tree:finish(reader, { frontMatter = frontMatter and data.text(frontMatter) })
end

---@type ImportFormat
return { suffixes = { ".md", ".markdown", ".mdx" }, read = read }
