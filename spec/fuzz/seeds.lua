-- Fills a folder with the fuzzer's first inputs: the example scenes, the scenes that the file
-- format's page shows, and one with every kind of value. Each also goes in on one line.

local projectFiles = require("@tools::projectFiles")

vfs.mount("seeds://", (...))

local MOST_RECORDS = 10 -- the fuzzer cuts a long input short

local count = 0
local function add(source)
  count = count + 1
  vfs.write(("seeds://%d"):format(count), source)
  vfs.write(("seeds://%d-compact"):format(count), json.encode(json.decode(source), { compact = true }))
end

for _, folder in ipairs({ "/scenes", "/prefabs" }) do
  for _, path in ipairs(projectFiles.scenes(folder)) do
    local scene = json.decode(vfs.read(path))
    scene.entities = json.array({ table.unpack(scene.entities, 1, math.min(#scene.entities, MOST_RECORDS)) })
    add(json.encode(scene))
  end
end

for example in vfs.read("/docs/file-format.md"):gmatch("```json\n(.-)```") do
  add(example)
end

vfs.mount("scratch://", "memory")
layers.active.player_config = {}
local torch = entity.spawn("Torch", { parent = layers.active.player, rotation = { 0, 90, 0 } })
entity.spawn('\0\t"é😀', {
  attributes = {
    numbers = { 0.1 + 0.2, -0.0, 1e-5, 1e300, 5e-324, math.mininteger, 1 << 53 },
    others = { json.null, true, json.array(), {}, { { torch } }, { ["\0"] = "" } },
  },
})
add(vfs.read((saver.save("scratch://scene.json"))))
