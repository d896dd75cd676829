-- `diorama export`, against loading the same scene; and importing the export.

local workloads = require("spec.bench.workloads")

local PRIMITIVES = { "box", "box", "box", "cylinder", "sphere", "cone", "capsule" }

local trials = {}

-- "solids" is the city at its hardest: each entity has a primitive of its own size, and its own material.
function trials.prepare(_, workload, count)
  workloads[workload == "solids" and "city" or workload](count)
  for _, e in ipairs(workload == "solids" and entity.findAll() or {}) do
    local size = { math.random(1, 999) / 100, math.random(1, 999) / 100, math.random(1, 999) / 100 }
    component.set(e, "Mesh", { primitive = PRIMITIVES[math.random(#PRIMITIVES)], size = size })
  end
  saver.save("level", { overwrite = true })
end

local function run(bench)
  local columns = { "load ms", ".gltf ms", "of a load", ".glb ms", "of a load", "MB", "import ms" }
  bench.table("Whole commands: export against load", "workload", "entities", table.unpack(columns))
  for _, workload in ipairs({ "city", "solids", "siblings" }) do
    for _, count in ipairs(bench.sizes(10000, 100000)) do
      bench.once({ "prepare", workload, count })
      local load, text, binary, import = bench.measure(
        { command = [[diorama -e 'loader.load("level")']] },
        { command = "diorama export level -o level.gltf", before = "rm -f level.gltf" },
        { command = "diorama export level -o level.glb", before = "rm -f level.glb" },
        { command = "diorama import level.glb -o out", before = "rm -rf out" }
      )
      local target = count == 100000 and { most = 10 } or nil
      local function against(export) return bench.ratio(export.ms / load.ms, target) end
      local megabytes = tonumber(bench.shell("wc -c < level.glb")) / 1e6
      bench.row(workload, count, load.ms, text.ms, against(text), binary.ms, against(binary), megabytes, import.ms)
    end
  end
end

return { trials = trials, run = run }
