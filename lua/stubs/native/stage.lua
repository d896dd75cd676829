---@meta @native::stage
-- host/cli/stage.c; host/cli/stage.h says how it works. Colours are 0xRRGGBB.

---@class StageShape

---@class Stage
local Stage = {}

---Solids are numbered from 1, in the order of these calls.
---@param shape StageShape
---@param placement number[] Where the shape's X, Y and Z axes go, then its origin.
---@param finish "opaque"|"glass"|"speck"
---@param color integer
---@param glows boolean? It is not shaded, and neither casts nor takes shadows.
function Stage:add(shape, placement, finish, color, glows) end

---Makes a solid glass, from the next `render` on.
---@param solid integer
function Stage:glaze(solid) end

---@param density number Samples to a pixel, each way.
function Stage:render(density) end

---@param solid integer
---@return number area That shows, in pixels.
---@return number x A point where it shows, or else where it is hidden.
---@return number y
---@return integer cover The solid that shows at that point, or 0.
function Stage:look(solid) end

---Path data in tenths of a pixel.
---@param solid integer
---@param withShadows boolean?
---@return any[] faces Colours and paths by turns.
---@return string shadows
---@return string edges
function Stage:draw(solid, withShadows) end

---The specks that show, as horizontal lines in units of cells.
---@param size integer Of a cell, in pixels.
---@return any[] lines Colours 0xRGB and paths by turns.
function Stage:mosaic(size) end

function Stage:close() end

local stages = {}

---@param width number
---@param height number
---@param light number[] Toward it: of length 1, with a positive Z.
---@return Stage
function stages.new(width, height, light) end

---@param corners number[] Face by face, five each: x, y, z, the face across the next edge or 0, and 1 for a crease.
---@param faces number[] Two each: the number of corners, and 1 if it is smooth.
---@param sheet boolean?
---@return StageShape
function stages.shape(corners, faces, sheet) end

return stages
