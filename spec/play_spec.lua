local history = require("@builtin::world.history")
local project = require("spec.support.project")

local function scripted(name, source, parameters)
  return entity.spawn(name, { components = { Script = { source = source, parameters = parameters } } })
end

local function steps(count)
  for _ = 1, count do
    assert.equal("nil", tostring(world.step(1 / 60)[1]))
  end
end

local function line(action, ...) return history.line("a line", action, ...) end

local BRAWLER = [[
  function update(dt)
    self.position = self.position + vec3(math.random(), 0, 1) * dt
    component.edit(self, "Health", function(health) health.hp = health.hp - 1 end)
    local dice = { [entity.spawn("Spark", { parent = self })] = math.random(100), x = 1, y = 2, z = 3, [{}] = 4 }
    local order = {}
    for key, value in pairs(dice) do order[#order + 1] = tostring(key) .. "=" .. value end
    attribute.set(self, "order", order)
    if #self:children() > 3 then entity.destroy(self:children()[1]) end
  end]]

describe("play", function()
  project.eachSpec(before_each, after_each)

  it("saves the same bytes during and after 600 steps that move and damage things", function()
    layers.active.player_config = {}
    local brawler, crate = scripted("Brawler", BRAWLER), entity.spawn("Crate")
    component.add(brawler, "Health", { hp = 1000 })
    local before = project.savedText()
    world.play()
    steps(600)
    entity.destroy(crate)
    layers.active.player.position = { 9, 9, 9 }
    assert.equal(400, component.get(brawler, "Health").hp)
    assert.is_false(layers.active.unsaved)
    assert.equal(before, project.savedText())
    assert.matches("saved during play", project.warnings[1])
    assert.is_true(world.stop())
    assert.equal(before, project.savedText())
    assert.same({ 1000, "Crate" }, { component.get(brawler, "Health").hp, crate.name })
    assert.equal(vec3(0, 0, 0), layers.active.player.position)
  end)

  it("makes handles of what play spawned stale for good", function()
    world.play()
    local first = entity.spawn("Spark")
    world.stop()
    world.play()
    assert.equal("play-1", entity.spawn("Spark").id)
    assert.is_false(entity.exists(first))
  end)

  it("gives the same result for the same steps, in any process", function()
    component.add(scripted("Brawler", BRAWLER), "Health", { hp = 100 })
    saver.save("arena")
    local function trace(seed)
      local code = [[loader.load("arena") world.play({ seed = %d }) for _ = 1, 20 do world.step(0.1) end
        for _, e in ipairs(entity.findAll()) do print(json.encode(saver.serialize.record(e))) end]]
      local run = project.diorama("-e", code:format(seed))
      assert.equal("", run.err)
      return run.out
    end
    local first = trace(0)
    assert.matches('"play%-20"', first)
    assert.equal(first, trace(0))
    assert.not_equal(first, trace(1))
  end)

  it("disturbs neither the ids nor the random numbers of a level script", function()
    local function built(interlude)
      vfs.write(
        "/level.lua",
        ([[entity.spawn("Crate", { components = { Script = { source = "entity.spawn('Crate') math.random()" } } })
        %s
        entity.spawn("Crate", { attributes = { luck = math.random(1000000) } })
        saver.save("level")]]):format(interlude)
      )
      assert.equal(0, project.diorama("run", "level.lua").status)
      return vfs.read("/scenes/level/scene.json")
    end
    assert.equal(built(""), built('world.play() entity.spawn("Crate") world.step() world.stop()'))
  end)

  it("covers all layers, each with its own scripts, and drops those that it made", function()
    local hud = layers.activate(layers.create("hud"))
    scripted("Popup", 'entity.spawn("Hint")')
    layers.activate("main")
    world.play()
    assert.same({ 0, 2 }, { #entity.findAll(), #entity.findAll({ layer = hud }) })
    layers.activate(layers.create("extra"))
    local passing = entity.spawn("Passing")
    world.stop()
    assert.same({ "hud", "main" }, layers.list())
    assert.same({ "main", false, 1 }, { layers.active.name, entity.exists(passing), #entity.findAll({ layer = hud }) })
  end)

  it("refuses what makes no sense, and says what to do", function()
    assert.is_false(world.stop())
    for _, name in ipairs({ "step", "changes", "keep" }) do
      assert.matches("call world.play() first", project.failure(world[name]), 1, true)
    end
    assert.matches("memory must be a whole number from", project.failure(world.play, { memory = 1 }))
    assert.is_false(world.playing())
    world.play()
    assert.is_true(world.playing())
    assert.matches("begun already", project.failure(world.play))
    assert.matches("0 or more", project.failure(world.step, 0 / 0))
    assert.matches("during play", project.failure(loader.load, "main"))
  end)

  it("goes on from a debug snapshot, and still gives back the authored world", function()
    local e = scripted("Walker", "function update() self.position = self.position + { 1, 0, 0 } end")
    local id, authored = e.id, project.savedText()
    world.play()
    steps(2)
    world.debugSaveToDisk("/moment.json")
    steps(5)
    world.debugLoadFromDisk("/moment.json")
    assert.equal(2, entity.byId(id).position.x)
    world.stop()
    assert.equal(0, e.position.x)
    world.debugLoadFromDisk("/moment.json")
    assert.is_true(world.playing())
    steps(1)
    assert.equal(3, entity.byId(id).position.x)
    world.stop()
    assert.equal(authored, project.savedText())
  end)

  describe("scripts", function()
    local LOGGER = [[
      local function log(what) resource.set("log", (resource.get("log") or "") .. self.name .. what .. " ") end
      function start() log(":start") end
      function update(dt) log(":" .. dt) end
      function greet(who, times) log(":" .. who.name .. times) end]]

    it("run only in play: all start, then each is updated, depth-first", function()
      local a = scripted("a", LOGGER)
      scripted("c", LOGGER)
      scripted("b", LOGGER).parent = a
      signal.connect(a, "hello", a, "greet")
      signal.emit(a, "hello", a, 1)
      assert.matches("only in play", project.warnings[1])
      assert.is_nil(resource.get("log"))
      world.play()
      world.step(2)
      signal.emit(a, "hello", entity.find("c"), 3)
      a:setParent(nil)
      world.step(4)
      assert.equal("a:start b:start c:start a:2 b:2 c:2 a:c3 c:4 a:4 b:4 ", resource.get("log"))
    end)

    it("follow their component: new parameters, a new source, its removal", function()
      local source = "local n = 0 function update() n = n + 1 self.position = { n, parameters.speed, %d } end"
      local e = scripted("Walker", source:format(0), { speed = 1 })
      world.play()
      steps(1)
      component.set(e, "Script", { parameters = { speed = 5 } })
      steps(1)
      assert.equal(vec3(2, 5, 0), e.position)
      component.set(e, "Script", { source = source:format(7) })
      steps(1)
      assert.equal(vec3(1, 5, 7), e.position)
      component.remove(e, "Script")
      steps(1)
      assert.equal(vec3(1, 5, 7), e.position)
    end)

    it("come from a file, also one with a BOM and CRLF, which a failure names", function()
      vfs.write("/scripts/guard.lua", "\u{FEFF}local x\r\nfunction update()\r\n  x.y = 1\r\nend\r\n")
      local guard = scripted("Guard", asset.ref("/scripts/guard.lua"))
      assert.same({}, world.play())
      local failure = world.step()[1]
      assert.same({ guard, "/scripts/guard.lua", 3 }, { failure.entity, failure.file, failure.line })
      assert.same({
        "entity \"Guard\": its script was stopped at /scripts/guard.lua:3: attempt to index a nil value (upvalue 'x')",
      }, project.warnings)
      steps(1)
    end)

    it("that cannot start are named, and the rest start", function()
      scripted("Typo", "\nfunction update(")
      scripted("Lost", { ["$asset"] = "/scripts/lost.lua" })
      scripted("Path", "/scripts/guard.lua")
      scripted("Number", 7)
      scripted("Fine", 'self.name = "Started"')
      local failures = world.play()
      assert.equal(2, failures[1].line)
      assert.equal("/scripts/lost.lua does not exist", failures[2].message)
      assert.matches("asset.ref", failures[3].message)
      assert.matches("Lua text or an asset reference", failures[4].message)
      assert.truthy(entity.find("Started"))
    end)

    it("may destroy themselves and those whose turn is yet to come", function()
      scripted("Bomb", 'function update() entity.destroy(entity.find("Victim")) entity.destroy(self) end')
      scripted("Victim", 'function update() error("it was destroyed") end')
      world.play()
      steps(2)
      assert.same({}, entity.findAll())
    end)

    it("instantiate prefabs, whose scripts start in turn, and signal a test's function", function()
      prefab.create(scripted("Bomb", 'signal.emit(self.parent, "armed", self)'), "bomb")
      layers.active:clear()
      local armed = {}
      local thrower = scripted("Thrower", 'prefab.instantiate("bomb", { parent = self })')
      signal.connect(thrower, "armed", function(bomb) table.insert(armed, bomb) end)
      world.play()
      steps(1)
      assert.same({ entity.find("Bomb") }, armed)
    end)

    it("warn once of a method that is missing, and go on", function()
      local gate = scripted("Gate", "function open() end")
      signal.connect(gate, "pulled", gate, "opne")
      world.play()
      signal.emit(gate, "pulled")
      signal.emit(gate, "pulled")
      assert.equal(1, #project.warnings)
      assert.matches("no global function opne", project.warnings[1])
      steps(1)
    end)

    it("are held to the definitions", function()
      component.define("Health", { fields = { hp = { type = "integer", min = 0 } } })
      component.add(scripted("Hero", '\ncomponent.set(self, "Health", { hp = -1 })'), "Health", { hp = 1 })
      assert.matches(
        '^entity "Hero": its script was stopped at line 2: entity "Hero": Health.hp',
        tostring(world.play()[1])
      )
    end)
  end)

  describe("and undo", function()
    it("goes back within play, and after it to the edits before", function()
      local crate = line(entity.spawn, "Crate")
      line(world.play)
      line(function() crate.position = { 1, 0, 0 } end)
      assert.is_true(line(world.undo))
      assert.same({ 0, false, true }, { crate.position.x, line(world.undo), world.playing() })
      line(world.redo)
      line(world.stop)
      assert.is_false(line(world.redo))
      line(world.undo)
      assert.same({ false, false }, { entity.exists(crate), world.playing() })
    end)

    it("takes back a keep, in play or after it", function()
      local crate = line(entity.spawn, "Crate")
      line(world.play)
      line(function()
        crate.position, crate.name = { 1, 0, 0 }, "Box"
      end)
      line(world.keep, crate, "name")
      line(world.undo)
      line(world.keep, crate, "position")
      line(world.stop)
      assert.same({ "Crate", 1 }, { crate.name, crate.position.x })
      line(world.undo)
      assert.same({ "Crate", 0 }, { crate.name, crate.position.x })
    end)

    it("rolls back a line that began or ended play", function()
      local crate = entity.spawn("Crate")
      project.failure(line, function() error(world.play()) end)
      assert.is_false(world.playing())
      assert.not_matches("^play", entity.spawn().id)
      line(world.play)
      line(function() crate.name = "Box" end)
      project.failure(line, function() error(world.stop()) end)
      assert.same({ true, "Box" }, { world.playing(), crate.name })
      assert.is_true(line(world.undo))
      line(world.stop)
      assert.equal("Crate", crate.name)
    end)

    it("restarts the scripts only where what it takes back has run them", function()
      local e = scripted("Counter", 'local n = 0 function update() n = n + 1 attribute.set(self, "n", n) end')
      line(world.play)
      line(steps, 2)
      line(entity.spawn)
      line(world.undo)
      project.failure(line, error)
      line(steps, 1)
      assert.equal(3, attribute.get(e, "n"))
      line(world.undo)
      assert.equal(2, attribute.get(e, "n"))
      line(steps, 1)
      assert.equal(1, attribute.get(e, "n"))
    end)
  end)
end)
