-- Scene files at and past the limits, written as text.

local largeScenes = {}

function largeScenes.write(path, records, otherKeys)
  return vfs.write(path, ('{"format":"scene","version":6,%s"entities":[%s]}'):format(otherKeys or "", records))
end

-- `form` for each number up to `count`, with commas between. In it, "#" is the number and "^" the one before.
function largeScenes.repeated(count, form)
  local parts, format = {}, form:gsub("#", "%%d")
  for number = 1, count do
    parts[number] = format:format(number):gsub("%^", number - 1)
  end
  return table.concat(parts, ",")
end

-- Prefabs "x1" to "x`levels`", where "xN" expands to 10^N entities.
function largeScenes.powersOfTen(levels)
  for level = 1, levels do
    local records = { '{"id":"root"}' }
    for inner = 0, level - 1 do
      local instance = inner > 0 and (',"prefab":"x%d"'):format(inner) or ""
      table.insert(records, largeScenes.repeated(9, ('{"id":"%d-#","parent":"root"%s}'):format(inner, instance)))
    end
    largeScenes.write(("/prefabs/x%d.json"):format(level), table.concat(records, ","))
  end
end

return largeScenes
