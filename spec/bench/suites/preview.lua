-- `diorama preview` against a load of the same scene. Both are whole commands, so a preview's time
-- includes its load.

local lfs = require("@native::folders")
local workloads = require("spec.bench.workloads")

local PRIMITIVES = { "box", "box", "cylinder", "cone", "sphere", "capsule" }

local levels = { city = workloads.city, siblings = workloads.siblings }

-- Primitives of all kinds and sizes on a square of streets, with a light in every hundred.
function levels.blocks(count)
  math.randomseed(5)
  local side, random = math.ceil(math.sqrt(count)), math.random
  for number = 0, count - 1 do
    local x, z = number % side, number // side
    local hill = (math.sin(x / side * 9) * math.cos(z / side * 7) + 1) / 2
    local height = number % 997 == 0 and random(20, 60) or 1 + (hill * side / 4) // 1
    entity.spawn("block_" .. number, {
      position = { x * 3, height / 2, z * 3 },
      components = {
        Mesh = { primitive = PRIMITIVES[random(#PRIMITIVES)], size = { random(2, 3), height, random(2, 3) } },
        Material = { color = { hill * 100 // 1 / 100, random(50, 70) / 100, 0.4 } },
        Light = number % 100 == 0 and { range = 10 } or nil,
      },
    })
  end
end

local trials = {}

function trials.prepare(_, level, count)
  levels[level](count)
  saver.save("level", { overwrite = true })
end

local function run(bench)
  bench.table("Preview against load", "workload", "entities", "preview ms", "load ms", "preview / load", "SVG MB")
  for _, level in ipairs({ "city", "blocks", "siblings" }) do
    for _, count in ipairs(bench.sizes(1000, 10000, 100000)) do
      bench.once({ "prepare", level, count })
      local preview, load = bench.measure(
        { command = "diorama preview level -o level.svg", before = "rm -f level.svg" },
        { command = [[diorama -e 'loader.load("level")']] }
      )
      local ratio = bench.ratio(preview.ms / load.ms, count == 100000 and { most = 10 } or nil)
      bench.row(level, count, preview.ms, load.ms, ratio, lfs.attributes(bench.folder .. "/level.svg", "size") / 1e6)
    end
  end
end

return { trials = trials, run = run }
