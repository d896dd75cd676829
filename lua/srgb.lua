-- Between a scene's colours, which are sRGB as a colour picker shows them, and glTF's linear ones.
-- Past 1 the curve goes on.

local srgb = {}

---Seven decimals tell the darkest 8-bit shades apart many times over.
---@param channel number From 0.
---@return number
function srgb.toLinear(channel)
  local linear = channel <= 0.04045 and channel / 12.92 or ((channel + 0.055) / 1.055) ^ 2.4
  return (linear * 1e7 + 0.5) // 1 / 1e7
end

---Four decimals give back a colour that was typed with no more.
---@param linear number
---@return number
function srgb.fromLinear(linear)
  local channel = linear <= 0.0031308 and linear * 12.92 or 1.055 * linear ^ (1 / 2.4) - 0.055
  local rounded = (channel * 1e4 + 0.5) // 1 / 1e4
  return math.tointeger(rounded) or rounded
end

return srgb
