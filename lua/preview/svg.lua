-- The pieces that SVG text is made of. Whatever users wrote passes through `svg.text`.

local text = require("@builtin::support.text")

local svg = {}

svg.BACKGROUND, svg.PANEL, svg.INK, svg.FAINT = "#161b26", "#0e121a", "#e8ecf4", "#93a0b8"

local ESCAPES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;" }

---Text as it is shown: control characters, and whatever else XML cannot hold, are spelled out.
---@param raw string
---@param most integer How many characters to keep.
---@return string
function svg.shown(raw, most)
  local cut = #raw > most and utf8.len(raw, 1, math.min(#raw, 4 * most)) and utf8.offset(raw, most + 2)
  local shown = text.printable(cut and raw:sub(1, cut - 1) or raw)
  shown = shown:gsub("\239\191([\190\191])", { ["\190"] = "\\u{FFFE}", ["\191"] = "\\u{FFFF}" })
  return utf8.len(shown) > most and shown:sub(1, utf8.offset(shown, most) - 1) .. "…" or shown
end

---@param shown string From `svg.shown`, or Diorama's own words.
---@return string
function svg.text(shown) return (shown:gsub('[&<>"]', ESCAPES)) end

---About how wide text is, in pixels, at a font size of 12.
---@param shown string
---@return number
function svg.width(shown)
  local width = 0
  for _, code in utf8.codes(shown) do
    local character = utf8.char(code)
    if code >= 0x2E80 or character:find("[MWmw@%%]") then
      width = width + 12
    elseif character:find("[ijlftrI .,:;'!|()/-]") then
      width = width + 4.2
    else
      width = width + (character:find("[a-z0-9]") and 7 or 8.6)
    end
  end
  return width
end

---@param value number
---@return string
local function tenths(value)
  local count = math.floor(math.abs(value) * 10 + 0.5)
  local sign = value < 0 and count > 0 and "-" or ""
  return count % 10 == 0 and ("%s%d"):format(sign, count // 10) or ("%s%d.%d"):format(sign, count // 10, count % 10)
end

---Puts the arguments in place of each "$". Numbers are written to a tenth.
---@param template string
---@param ... string|number
---@return string
function svg.fill(template, ...)
  local arguments, index = { ... }, 0
  return (
    template:gsub("%$", function()
      index = index + 1
      local argument = arguments[index]
      return type(argument) == "number" and tenths(argument) or argument
    end)
  )
end

---@param color integer 0xRRGGBB
---@return string
function svg.color(color) return ("#%06x"):format(color) end

---@param color integer
---@param other integer
---@param share number Of the other.
---@return integer
function svg.mix(color, other, share)
  local mixed = 0
  for shift = 0, 16, 8 do
    mixed = mixed | math.floor((color >> shift & 255) * (1 - share) + (other >> shift & 255) * share) << shift
  end
  return mixed
end

---@param color integer
---@return number lightness From 0 to 1.
function svg.lightness(color) return ((color >> 16) * 0.3 + (color >> 8 & 255) * 0.59 + (color & 255) * 0.11) / 255 end

---An arrow's head, with its tip at `x`, `y`.
---@param x number
---@param y number
---@param angle number
---@param color string
---@return string
function svg.arrowhead(x, y, angle, color)
  local form = '<path transform="translate($ $) rotate($)" d="M0 0l-9-4 2 4-2 4z" fill="$" stroke="none"/>'
  return svg.fill(form, x, y, math.deg(angle), color)
end

return svg
