-- How many random pairs of branches merge, against a merge by lines, and how long a large merge takes.

local workloads = require("spec.bench.workloads")

local PAIRS, ENTITIES, MOST_EDITS = 1000, 200, 5

local trials = {}

local function file(name) return ("scenes/%s/scene.json"):format(name) end

-- Whether the file loads without a warning, and holds what applying both sets of edits gives.
local function isRight(name, acceptable)
  local loaded, _, report = pcall(loader.load, name)
  return loaded and #report.warnings == 0 and acceptable[vfs.read((saver.save(name)))] == true
end

-- The sets are drawn with no regard for each other. Applying them in either order counts as right.
function trials.shares(meter)
  local project, randomEdits = require("spec.support.project"), require("spec.support.randomEdits")
  require("@builtin::support.notices").listener.warning = nil
  local commands = {
    ours = project.quote(project.executable) .. " merge base merged theirs",
    git = ("git merge-file -q %s %s %s"):format(file("merged"), file("base"), file("theirs")),
  }
  local counts = setmetatable({}, { __index = function() return 0 end })
  for seed = 1, PAIRS do
    math.randomseed(seed)
    randomEdits.saveBase(ENTITIES)
    local a, b = randomEdits.draw(math.random(MOST_EDITS), "a"), randomEdits.draw(math.random(MOST_EDITS), "b")
    local ours, acceptable = randomEdits.branch("ours", a), {}
    randomEdits.branch("theirs", b)
    for _, order in ipairs({ { a, b }, { b, a } }) do
      local applies, text = pcall(randomEdits.branch, "both", table.unpack(order))
      acceptable[text] = applies
    end
    local group = randomEdits.areIndependent(a, b) and "independent" or "overlapping"
    counts[group] = counts[group] + 1
    for tool, command in pairs(commands) do
      vfs.write(file("merged"), ours)
      local outcome = "conflict"
      if os.execute(command .. " >/dev/null") then
        outcome = isRight("merged", acceptable) and "right" or "wrong"
      end
      local key = ("%s.%s.%s"):format(tool, group, outcome)
      counts[key] = counts[key] + 1
    end
  end
  for key, count in pairs(counts) do
    meter.record(key, count)
  end
end

-- Each side edits, adds, reorders and deletes entities that the other leaves alone.
function trials.prepare(_, workload, count, edits)
  workloads[workload](count)
  saver.save("base", { overwrite = true })
  for side, name in ipairs({ "ours", "theirs" }) do
    loader.load("base")
    local leaves = {}
    for index, e in ipairs(entity.findAll()) do
      leaves[#leaves + 1] = index % 2 == side - 1 and index % 10 > 2 and e or nil
    end
    for step = 1, edits do
      local chosen = math.random(step, #leaves)
      local e = leaves[chosen]
      leaves[chosen] = leaves[step]
      local kind = step % 10
      if kind == 0 then
        entity.destroy(e)
      elseif kind == 1 then
        entity.spawn("New", { parent = e.parent })
      elseif kind == 2 and workload == "siblings" then
        e:setParent(e.parent, { index = 1 })
      else
        e.position = e.position + { 0, side, 0 }
      end
    end
    saver.save(name, { overwrite = true })
  end
end

local function reportShares(bench)
  local counts = bench.once({ "shares" })
  local title = ("%d pairs of branches, each with 1 to %d random edits of %d entities"):format(
    PAIRS,
    MOST_EDITS,
    ENTITIES
  )
  bench.table(title, "merged with", "pairs", "clean and right", "clean but wrong", "conflict")
  for _, tool in ipairs({ { "ours", "diorama merge" }, { "git", "git merge-file" } }) do
    for _, groups in ipairs({ { "independent", "overlapping" }, { "independent" } }) do
      local function sum(form)
        return (counts[form:format(groups[1])] or 0) + (groups[2] and counts[form:format(groups[2])] or 0)
      end
      local function share(outcome) return ("%.1f%%"):format(100 * sum(tool[1] .. ".%s." .. outcome) / sum("%s")) end
      local pairsCell = ("%s %d"):format(groups[2] and "all" or "the independent", sum("%s"))
      bench.row(tool[2], pairsCell, share("right"), share("wrong"), share("conflict"))
    end
  end
end

local function run(bench)
  reportShares(bench)
  local columns = { "workload", "entities", "edits a side", "merge ms", "load ms", "merge / load" }
  bench.table("A merge against one load, both as commands", table.unpack(columns))
  for _, workload in ipairs({ "city", "siblings" }) do
    for _, count in ipairs(bench.sizes(10000, 100000)) do
      local edits = math.max(1, count // 100)
      bench.once({ "prepare", workload, count, edits })
      local merge, load = bench.measure(
        { before = ("cp %s merged.json"):format(file("ours")), command = "diorama merge base merged.json theirs" },
        { command = [[diorama -e 'loader.load("base")']] }
      )
      local target = count == 100000 and { most = 5 } or nil
      bench.row(workload, count, edits, merge.ms, load.ms, bench.ratio(merge.ms / load.ms, target))
    end
  end
end

return { trials = trials, run = run }
