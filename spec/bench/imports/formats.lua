-- Sources of glTF, Bevy, Eresh and beet for the import benchmark.

-- `form` once for each two entities, with "#1" and "#2" as their numbers, from `first`.
local function pairsOf(count, form, separator, first)
  local parts = {}
  for index = 1, count // 2 do
    local number = index * 2 - 2 + (first or 0)
    parts[index] = form:gsub("#(%d)", { ["1"] = number, ["2"] = number + 1 })
  end
  return table.concat(parts, separator)
end

local GLTF = [[{"asset": {"version": "2.0"}, "accessors": [{"min": [-1, -1, -1], "max": [1, 1, 1]}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "nodes": [%s]}]]
local NODES = [[
{"name": "Block#1", "children": [#2], "translation": [#1.5, 0, -#1.25], "extras": {"district": "north"}},
{"name": "Wall", "mesh": 0, "matrix": [0, 0, -4, 0, 0, 3, 0, 0, 1, 0, 0, 0, 0, 1.5, 0, 1]}]]

local BEVY = [[
#1: (components: {
  "bevy_ecs::name::Name": "Block#1",
  "bevy_transform::components::transform::Transform": (translation: (#1.5, 0.0, -#1.25), scale: (1.0, 1.0, 1.0)),
}),
#2: (components: {"bevy_ecs::hierarchy::ChildOf": (#1), "city::Wall": (health: 40, kind: Some(Brick))}),
]]

local ERESH = [[
(local_id: #1, guid: 0, parent: None, name: Some("Block#1"), transform: (translation: (#1.5, 0.0, -#1.25))),
(local_id: #2, guid: 0, parent: Some(#1), name: Some("Lamp"), prefab_instance: None, prefab_override: None,
  components: {"Light": "(kind:Point,color:(1.0,0.9,0.8),intensity:#1.5,range:10.0,cast_shadows:true)"}),
]]

local BEET = [[
"#1": {"bevy_ecs::Name": "Block#1", "bevy_transform::Transform": {"translation": [#1.5, 0.0, -#1.25]}},
"#2": {"bevy_ecs::ChildOf": "#1", "city::Wall": {"health": 40, "kind": "Brick"}}]]

local BSX = '<Block x=#1.5 {(Name("Block#1"), District::North)}>\n\t<p class="sign">Number #1</p>\n</Block>\n'
local MARKDOWN = "Block *#1* stands in the [north](/north), by `wall #2`.\n\n<Lamp x=#1.5 {Lit}/>\n"

return {
  ["glTF"] = function(count) return { ["city.gltf"] = GLTF:format(pairsOf(count, NODES, ",\n")) } end,
  ["Bevy scene"] = function(count) return { ["city.scn.ron"] = "(entities: {" .. pairsOf(count, BEVY) .. "})" } end,
  ["Eresh scene"] = function(count)
    return { ["city.scene.ron"] = "(version: 5, entities: [" .. pairsOf(count, ERESH, "", 1) .. "])" }
  end,
  ["beet JSON"] = function(count)
    local entities = pairsOf(count, BEET, ",\n")
    return { ["city.json"] = '{"entities": {' .. entities .. "}}" }
  end,
  ["BSX"] = function(count) return { ["city.bsx"] = pairsOf(count, BSX) } end,
  ["markdown"] = function(count) return { ["city.md"] = pairsOf(count, MARKDOWN, "\n") } end,
}
