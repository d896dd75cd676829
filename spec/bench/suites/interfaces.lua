-- Every command and the C library, on a small city and a large one.

local workloads = require("spec.bench.workloads")

local SCENE, EDITED = "scenes/level/scene.json", "edited.scene"

local COMMANDS = {
  { "-e 'loader.load(\"level\")'" },
  {
    "level",
    "a console that finds, edits and saves",
    input = [[entity.find("entity_9").name = "x"\nsaver.save("/x.scene", { overwrite = true })]],
  },
  { "tree level" },
  { "check" },
  { "fmt --check" },
  { "migrate --dry-run" },
  { "schema" },
  { "uses /prefabs/none.json" },
  { "diff level " .. EDITED, "diff" },
  { ("merge %s ours.scene %s"):format(SCENE, EDITED), "merge", before = ("cp %s ours.scene"):format(SCENE) },
  { "preview level -o level.svg" },
  { "export level -o level.glb" },
  { "import level.glb -o imported", before = "rm -rf imported" },
}

local trials = {}

function trials.prepare(_, count)
  workloads.city(count)
  saver.save("level", { overwrite = true })
  entity.find("entity_5").position = { 1, 2, 3 }
  saver.save("/" .. EDITED, { overwrite = true })
end

local function commandCosts(bench)
  local costs = {}
  for index, entry in ipairs(COMMANDS) do
    -- Status 1 is a finding, such as a difference.
    local command = ("printf '%s' | diorama %s 2>/dev/null; [ $? -le 1 ]"):format(entry.input or "", entry[1])
    costs[index] = bench.measure({ command = command, before = entry.before }).ms
  end
  bench.shell("rm -rf imported")
  return costs
end

-- The names in order, and the median of each.
local function libraryCosts(bench)
  local names, samples = {}, {}
  for _ = 1, bench.runs do
    for name, figure in bench.shell("./calls && rm -r scenes/copy"):gmatch("(%S+) (%S+)") do
      names[#names + 1] = not samples[name] and name or nil
      samples[name] = samples[name] or {}
      table.insert(samples[name], tonumber(figure))
    end
  end
  for name, list in pairs(samples) do
    samples[name] = bench.median(list)
  end
  return names, samples
end

local function run(bench)
  local project = require("spec.support.project")
  local flags = ("$(PKG_CONFIG_PATH=%s pkg-config --cflags --libs diorama)"):format(
    project.quote(project.executable:match("^(.*)/"))
  )
  bench.shell(("cc -O2 %s -o calls %s"):format(project.quote(project.source .. "/spec/bench/calls.c"), flags))
  local sizes, commands, library, calls = bench.sizes(100, 100000), {}, {}, nil
  for column, count in ipairs(sizes) do
    bench.once({ "prepare", count })
    commands[column] = commandCosts(bench)
    calls, library[column] = libraryCosts(bench)
  end

  local function cells(figures, key)
    local row = {}
    for column in ipairs(sizes) do
      row[column] = figures[column][key]
    end
    return table.unpack(row)
  end
  bench.table("Commands, CPU ms by the city's size", "diorama ...", table.unpack(sizes))
  for index, entry in ipairs(COMMANDS) do
    bench.row(entry[2] or ("`%s`"):format(entry[1]), cells(commands, index))
  end
  bench.table("The C library, microseconds a call by the city's size", "call", table.unpack(sizes))
  for _, name in ipairs(calls) do
    bench.row(("`%s`"):format(name), cells(library, name))
  end
end

return { trials = trials, run = run }
