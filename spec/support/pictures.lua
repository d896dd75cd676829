-- Reads a preview as a browser would show it.

local project = require("spec.support.project")

local pictures = {}

function pictures.solid(name, size, position, more)
  more = more or {}
  return entity.spawn(name, {
    parent = more.parent,
    position = position,
    rotation = more.rotation,
    components = { Mesh = { primitive = more.primitive or "box", size = size }, Material = { color = more.color } },
  })
end

-- The active layer's picture, and the report.
function pictures.drawn(view)
  local path, report = layers.active:preview("/picture.svg", { view = view })
  return vfs.read(path), report
end

-- The markup of one layer of the picture, such as "labels".
function pictures.layer(svg, name) return svg:match('<g class="' .. name .. '">(.-)\n</g>\n') or "" end

-- The sign whose hover text starts with this name: { sign, x, y, color }.
function pictures.sign(svg, name)
  for sign, x, y, color, title in
    svg:gmatch('<use href="#(%a+)" x="(%S+)" y="(%S+)" color="(%S+)"[^>]*><title>([^\n]*)')
  do
    if title:match("^(.-)  %(") == name or title == name then
      return { sign = sign, x = tonumber(x), y = tonumber(y), color = color }
    end
  end
end

-- The shapes in the order they are painted: { name, title, colors, polygons }, in pixels.
function pictures.shapes(svg)
  local shapes = {}
  for title, body in pictures.layer(svg, "solids"):gmatch("<g><title>(.-)</title>([^\n]*)") do
    local shape = { name = title:match("[^\n]*"), title = title, colors = {}, polygons = {} }
    for color, data in body:gmatch('<path fill="(%S+)" stroke="%S+" d="(.-)"') do
      table.insert(shape.colors, color)
      for outline in data:gmatch("[^z]+") do
        local polygon, x, y = {}, 0, 0
        for dx, dy in outline:gmatch("[Ml](-?%d+) ?(-?%d+)") do
          x, y = x + dx / 10, y + dy / 10
          table.insert(polygon, { x, y })
        end
        table.insert(shape.polygons, polygon)
      end
    end
    shapes[#shapes + 1], shapes[shape.name] = shape, shape
  end
  return shapes
end

-- The name of the shape that is painted last at a point.
function pictures.topmost(shapes, x, y)
  for index = #shapes, 1, -1 do
    for _, polygon in ipairs(shapes[index].polygons) do
      local isInside = false
      for corner, p in ipairs(polygon) do
        local q = polygon[corner % #polygon + 1]
        if (p[2] < y) ~= (q[2] < y) and x < p[1] + (q[1] - p[1]) * (y - p[2]) / (q[2] - p[2]) then
          isInside = not isInside
        end
      end
      if isInside then
        return shapes[index].name
      end
    end
  end
end

local READ_XML = [[
import sys, xml.etree.ElementTree as tree
for file in sys.argv[1:]:
    for element in tree.parse(file).iter():
        print("element " + element.tag.split("}")[1], *element.attrib)
        print(element.text or "")
]]

-- What an XML parser finds in files: each element's name, attribute names and text.
function pictures.parsed(files)
  local result = project.shell("PYTHONUTF8=1 /usr/bin/python3 - " .. files, READ_XML)
  assert(result.status == 0, result.err)
  return result.out
end

return pictures
