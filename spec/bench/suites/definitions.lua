-- What hook-free definitions of all the city's components cost, against having none at all.

local workloads = require("spec.bench.workloads")

local DEFINITIONS = [[
component.define("Mesh", { fields = { source = "string", castShadows = { type = "boolean", default = true } } })
component.define("Material", {
  fields = { color = "color", roughness = { type = "number", min = 0, max = 1, default = 0.5 } },
})
component.define("Health", {
  version = 2,
  fields = {
    max = { type = "integer", min = 1, default = 100 },
    regen = { type = "number", min = 0, default = 0 },
    current = { type = "integer", default = 0, runtimeOnly = true },
  },
  migrate = { function(saved) saved.max, saved.hp = saved.hp, nil end },
})
component.define("Light", {
  fields = {
    kind = { type = "enum", values = { "point", "spot", "directional" } },
    color = "color",
    intensity = { type = "number", min = 0 },
    range = { type = "number", min = 0, optional = true },
  },
})
]]

local trials = {}

local function define(defined)
  if defined then
    vfs.mount("/components", "memory")
    vfs.write("/components/city.lua", DEFINITIONS)
    assert(#require("@builtin::assetTypes.scene.shared.definitions.project").load() == 0)
  else
    local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
    for name in pairs(registries.project.definitions) do -- the built-in ones
      registries.project.definitions[name] = nil
    end
    registries.revision = registries.revision + 1
  end
end

local function sceneOf(defined) return defined and "defined" or "plain" end

function trials.buildAndSave(meter, count, defined)
  define(defined)
  meter.time("build", workloads.city, count)
  collectgarbage()
  meter.time("save", saver.save, sceneOf(defined), { overwrite = true })
end

function trials.load(meter, defined)
  define(defined)
  local _, report = meter.time("load", loader.load, sceneOf(defined))
  assert(#report.warnings == 0)
end

local function run(bench)
  bench.table("The city with and without definitions", "entities", "what", "with, ms", "without", "with / without")
  for _, count in ipairs(bench.sizes(10000, 100000)) do
    local with, without = bench.measure({ "buildAndSave", count, true }, { "buildAndSave", count, false })
    local loadWith, loadWithout = bench.measure({ "load", true }, { "load", false })
    with.load, without.load = loadWith.load, loadWithout.load
    for _, what in ipairs({ "build", "save", "load" }) do
      bench.row(count, what, with[what], without[what], bench.ratio(with[what] / without[what], { most = 1.25 }))
    end
  end
end

return { trials = trials, run = run }
