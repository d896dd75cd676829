-- A lua-language-server plugin: shows it the files behind "@builtin::" and "@tools::".

local FOLDERS = { builtin = "builtin", tools = "lua" }

function OnSetText(_, source) -- luacheck: ignore 111
  local edits = {}
  for start, namespace, finish in source:gmatch('require%("()@(%a+)::()') do
    if FOLDERS[namespace] then
      edits[#edits + 1] = { start = start, finish = finish - 1, text = FOLDERS[namespace] .. "." }
    end
  end
  return edits
end
