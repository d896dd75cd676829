---@meta

---What a picture shows. It prints as `diorama preview` does.
---@class PreviewReport
---@field summary string The number of entities, and the view.
---@field notes string[] What was simplified or left out.

---@class Layer
local Layer = {}

---Draws the layer as it is now, saved or not, into an SVG file. The view is "iso", "top", "front" or
---"2d"; without one, a flat scene is drawn in 2D and any other isometric. A file that is not an earlier
---preview is replaced only with `overwrite`.
---@param path string Ends in ".svg".
---@param options { view: string?, overwrite: boolean? }?
---@return string path
---@return PreviewReport report
function Layer:preview(path, options) end
