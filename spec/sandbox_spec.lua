local notices = require("@builtin::support.notices")
local project = require("spec.support.project")

local SMALL = { instructions = 300000, memory = 1 << 20 }

local function scripted(name, source, parameters)
  return entity.spawn(name, { components = { Script = { source = source, parameters = parameters } } })
end

local COUNTER = [[function update()
  resource.set("latest", self)
  attribute.set(self, "steps", (attribute.get(self, "steps") or 0) + 1)
end]]

-- Runs `body` as line 2 of a script's update, between two scripts that count steps, until it is stopped.
local function stopped(body, limits)
  local before = scripted("Before", COUNTER)
  local runaway = scripted("Runaway", ("function update()\n%s\nend"):format(body))
  local after = scripted("After", COUNTER)
  assert.same({}, world.play(limits or SMALL))
  local failures, steps = {}, 0
  while not failures[1] and steps < 2000 do
    failures, steps = world.step(), steps + 1
  end
  assert.equal(1, #failures, "stopped scripts")
  assert.equal(runaway, failures[1].entity)
  assert.same({}, world.step())
  assert.same({ steps + 1, steps + 1 }, { attribute.get(before, "steps"), attribute.get(after, "steps") })
  return failures[1]
end

-- What `body` returns inside a script.
local function result(body)
  local e = scripted("Probe", ('attribute.set(self, "result", (function()\n%s\nend)())'):format(body))
  assert.equal("nil", tostring(world.play()[1]))
  local value = attribute.get(e, "result")
  world.stop()
  entity.destroy(e)
  return value
end

describe("the sandbox", function()
  project.eachSpec(before_each, after_each)

  local printed, listener
  before_each(function()
    printed, listener = {}, notices.listener.printed
    notices.listener.printed = function(message) table.insert(printed, message) end
  end)
  after_each(function() notices.listener.printed = listener end)

  local SPIN = "function() while true do end end"
  local CHAIN = "local t = {} for _ = 1, 1900 do t = setmetatable({}, { __index = t }) end "
  for cause, runaways in pairs({
    ["it ran too long"] = {
      ["a loop"] = "while true do end",
      ["endless tail calls"] = "local function f() return f() end f()",
      ["a loop around pcall"] = "while true do pcall(" .. SPIN .. ") end",
      ["an xpcall handler"] = "while true do xpcall(" .. SPIN .. ", " .. SPIN .. ") end",
      ["a resumed coroutine"] = "while true do coroutine.resume(coroutine.create(" .. SPIN .. ")) end",
      ["a wrapped coroutine"] = "while true do pcall(coroutine.wrap(" .. SPIN .. ")) end",
      ["many short coroutines"] = "local function f() for _ = 1, 9 do pcall(coroutine.wrap(f)) end end f()",
      ["string.rep of nothing"] = 'local _ = (""):rep(math.maxinteger)',
      ["a pattern that backtracks"] = 'local _ = ("a"):rep(60):find(("a*"):rep(30) .. "b")',
      ["a lazy pattern in match"] = 'local _ = ("a"):rep(5000):match(".-.-.-.-b")',
      ["a pattern in gsub"] = 'local _ = ("("):rep(100000):gsub("%b()", "")',
      ["a pattern in gmatch"] = 'for _ in ("a"):rep(40):gmatch(("a?"):rep(40) .. ("a"):rep(40) .. "b") do end',
      ["a plain search"] = 'local _ = ("a"):rep(200000):find(("a"):rep(100000) .. "b", 1, true)',
      ["a long replacement"] = 'local _ = ("a"):rep(20000):gsub("(b*)", ("%1"):rep(20000))',
      ["table.move"] = "table.move({}, 1, math.maxinteger - 1, 2)",
      ["table.move through __index"] = CHAIN .. "table.move(t, 1, 50000, 1, {})",
      ["table.insert on a sparse table"] = "local t = {} for i = 50, 0, -1 do t[1 << i] = 1 end "
        .. "while true do table.insert(t, 1, 0) end",
      ["a comparison for table.sort"] = "table.sort({ 1, 2 }, " .. SPIN .. ")",
      ["a __tostring"] = "print(setmetatable({}, { __tostring = " .. SPIN .. " }))",
      ["a loop that catches its lack of memory"] = "local t = {} while true do "
        .. 'pcall(function() t[#t + 1] = ("x"):rep(100) .. #t end) end',
      ["a callback of component.edit"] = 'component.edit(self, "Script", ' .. SPIN .. ")",
      ["a loop over the scene API"] = "while true do pcall(entity.findAll) end",
      ["spawning in a loop"] = "while true do entity.spawn() end",
      ["printing in a loop"] = "while true do print() end",
      ["a value that holds one table many times"] = "local t = {} for _ = 1, 60 do t = { t, t } end "
        .. 'while true do pcall(attribute.set, self, "t", t) end',
    },
    ["too much memory"] = {
      ["a growing table"] = "list = list or {} for _ = 1, 1000 do list[#list + 1] = {} end",
      ["endless recursion"] = "local function f() return 1 + f() end f()",
    },
    ["longer than 1 MiB"] = {
      ["string.rep"] = 'local _ = ("x"):rep(1 << 40)',
    },
    ["cannot have __"] = {
      ["a finalizer"] = "setmetatable({}, { __gc = " .. SPIN .. " })",
      ["a __close"] = "local _ <close> = setmetatable({}, { __close = " .. SPIN .. " })",
      ["a weak table"] = 'setmetatable({}, { __mode = "k" })',
    },
    ["non%-closable"] = {
      ["a __close that is added later"] = "local mt = {} local t = setmetatable({}, mt) mt.__close = "
        .. SPIN
        .. " local _ <close> = t",
    },
    ["no __len"] = {
      ["table.insert with a false __len"] = "table.insert(setmetatable({}, "
        .. "{ __len = function() return math.maxinteger - 1 end }), 1, 0)",
    },
    ["too much into the scene"] = {
      ["spawning on every step"] = "for _ = 1, 300 do entity.spawn() end",
      ["storing on every step"] = 'n = (n or 0) + 1 attribute.set(self, "key" .. n, ("x"):rep(100000))',
      ["resources"] = 'n = (n or 0) + 1 resource.set("key" .. n, ("x"):rep(100000))',
      ["long names"] = 'entity.spawn().name = ("x"):rep(100000)',
      ["duplicating"] = 'big = big or entity.spawn(("x"):rep(100000)) entity.duplicate(big)',
    },
  }) do
    for name, body in pairs(runaways) do
      it(("stops %s, names the line, and lets the others go on"):format(name), function()
        local failure = stopped(body)
        assert.matches(cause, failure.message)
        assert.equal(2, failure.line)
      end)
    end
  end

  it("stops a loop and a doubling string under the default limits", function()
    assert.matches("used up its instructions", stopped("while true do end", {}).message)
    world.stop()
    layers.active:clear()
    assert.matches("longer than 1 MiB", stopped('local s = "x" while true do s = s .. s end', {}).message)
  end)

  it("stops by the clock what takes few instructions but much time", function()
    local body = 'local a, b = ("\\0"):rep(100000), ("\\0"):rep(100000) while a <= b do end'
    assert.matches("used up its time", stopped(body, {}).message)
  end)

  it(
    "never runs a finalizer that is added to a metatable later",
    function() assert.is_true(result("local mt = {} setmetatable({}, mt) mt.__gc = " .. SPIN .. " return true")) end
  )

  it("stops scripts that spawn scripts without end", function()
    local source = [[function update()
      for _ = 1, 2 do entity.spawn({ components = { Script = component.get(self, "Script") } }) end
    end]]
    scripted("Rabbit", source)
    local counter = scripted("Counter", COUNTER)
    world.play({ memory = 64 << 10 })
    for _ = 1, 40 do
      world.step()
    end
    assert.is_true(#entity.findAll() < 2000)
    assert.equal(40, attribute.get(counter, "steps"))
  end)

  it("does not let a script buy time by spawning busy scripts", function()
    scripted(
      "Queen",
      [[for _ = 1, 100 do
        entity.spawn({ components = { Script = { source = "function update() for _ = 1, 200000 do end end" } } })
      end]]
    )
    local counter = scripted("Counter", COUNTER)
    world.play(SMALL)
    assert.matches("too long in one step", world.step()[1].message)
    assert.same({}, world.step())
    assert.equal(2, attribute.get(counter, "steps"))
  end)

  it("lets a script spawn for ever if what it spawns is destroyed", function()
    local bullet = "function update() entity.destroy(self) end"
    local gun = [[function update()
      entity.spawn({ attributes = { load = ("x"):rep(20000) }, components = { Script = parameters } })
    end]]
    scripted("Gun", gun, { source = bullet })
    world.play({ memory = 128 << 10 })
    for _ = 1, 500 do
      assert.same({}, world.step())
    end
  end)

  it("frees a script that a signal starts and that is gone within the step", function()
    local source = [[function update()
      local spark = entity.spawn({ components = { Script = { source = "function pop() entity.destroy(self) end" } } })
      signal.connect(spark, "lit", spark, "pop")
      signal.emit(spark, "lit")
    end]]
    scripted("Sparkler", source)
    world.play({ memory = 64 << 10 })
    for _ = 1, 300 do
      assert.same({}, world.step())
    end
  end)

  it("leaves room for a modest script, however many greedy ones there are", function()
    for _ = 1, 8 do
      scripted("Greedy", 'function update() entity.spawn({ attributes = { text = ("x"):rep(10000) } }) end')
    end
    local counter, failed = scripted("Counter", COUNTER), 0
    world.play({ memory = 128 << 10 })
    for _ = 1, 200 do
      failed = failed + #world.step()
    end
    assert.same({ 8, 200 }, { failed, attribute.get(counter, "steps") })
    assert.is_true(#entity.findAll() * 10000 < 70 * (128 << 10))
  end)

  it("ends signals that set one another off, also where they double and catch errors", function()
    for _, echo in ipairs({ 'signal.emit(self, "ping")', 'for _ = 1, 2 do pcall(signal.emit, self, "ping") end' }) do
      layers.active:clear()
      local source = ("function answer()\n%s\nend"):format(echo)
      local a, b = scripted("A", source), scripted("B", source)
      local bell = scripted("Bell", 'function update() signal.emit(self, "ring") end ')
      signal.connect(a, "ping", b, "answer")
      signal.connect(b, "ping", a, "answer")
      signal.connect(bell, "ring", a, "answer")
      world.play(SMALL)
      local failures = world.step()
      assert.equal(1, #failures)
      assert.not_equal(bell, failures[1].entity)
      assert.equal(2, failures[1].line)
      assert.same({}, world.step())
      world.stop()
    end
  end)

  it("blames the sender of a flood of signals, and the receiver that runs away", function()
    local flood = scripted("Flood", 'function update() while true do signal.emit(self, "hit") end end')
    local polite = scripted("Polite", 'function update() signal.emit(self, "hit") end')
    local stuck = scripted("Stuck", "function hit() while true do end end")
    signal.connect(flood, "hit", scripted("Target", "function hit() for _ = 1, 50000 do end end"), "hit")
    signal.connect(polite, "hit", stuck, "hit")
    world.play(SMALL)
    local failures = world.step()
    assert.same({ 2, flood, stuck }, { #failures, failures[1].entity, failures[2].entity })
  end)

  it("offers nothing that reaches outside the scene", function()
    local reachable = result([[
      local found = json.array()
      for name in ("io os require package load loadfile dofile debug collectgarbage warn _G "
        .. "vfs saver loader world layers asset"):gmatch("%S+") do
        found[#found + 1] = _ENV[name] ~= nil and name or nil
      end
      for _, more in pairs({ string.dump, ("").dump, component.define, prefab.create, prefab.apply }) do
        found[#found + 1] = tostring(more)
      end
      for _, value in ipairs({ "", self, vec3(), _ENV }) do
        found[#found + 1] = getmetatable(value) and tostring(value) or nil
      end
      return found]])
    assert.same({}, reachable)
  end)

  it("refuses bytecode", function()
    vfs.write("/scripts/compiled.lua", string.dump(function() end))
    scripted("Compiled", asset.ref("/scripts/compiled.lua"))
    assert.matches("attempt to load a binary chunk", world.play()[1].message)
  end)

  it("keeps a script to its own layer and to the project's prefabs", function()
    entity.spawn("Secret")
    saver.save("secret")
    assert.matches("only its own layer", result('return select(2, pcall(entity.findAll, { layer = "main" }))'))
    local refusal = result('return select(2, pcall(prefab.instantiate, "/prefabs/../scenes/secret/scene.json"))')
    assert.matches('only files in a "prefabs" folder', refusal)
  end)

  it("shares nothing between scripts, nor with the host", function()
    scripted("Vandal", "secret = 1 string.upper = nil math.pi = 3 entity.spawn = nil vec3.dot = nil")
    assert.same(
      { true, "A", math.pi, "function", 1 },
      result('return { secret == nil, ("a"):upper(), math.pi, type(entity.spawn), vec3(1, 0, 0):dot({ 1, 0, 0 }) }')
    )
    assert.is_function(entity.spawn)
  end)

  it("passes values in and out exactly", function()
    local target = entity.spawn("Target")
    local value = { 1, 1.0, math.mininteger, "é\0", json.array(), json.object(), json.null, { to = target }, false }
    local e = scripted("Echo", 'attribute.set(self, "echo", parameters.value)', { value = value })
    world.play()
    assert.equal(json.encode(value), json.encode(attribute.get(e, "echo")))
  end)

  it("lets component.edit keep what was written while its callback ran", function()
    local health = result([[
      component.add(self, "Health", { now = 1, most = 1, regain = { rate = 1, delay = 1 }, old = true })
      component.edit(self, "Health", function(health)
        health.now, health.regain.rate, health.old = 2, 2, nil
        component.set(self, "Health", { most = 5, regain = { rate = 1, delay = 5 }, new = true })
      end)
      return component.get(self, "Health")
    ]])
    assert.same({ now = 2, most = 5, regain = { rate = 2, delay = 5 }, new = true }, health)
  end)

  it("gives an entity one handle, and vectors their arithmetic", function()
    entity.spawn("Target", { position = { 3, 0, 4 } })
    assert.same(
      { true, false, 5.0, { 5, -1, 8 }, 4, 3, true, "vec3(3, 0, 4)", { 0, 0, 0, 1 }, false },
      result([[
        local target, gone = entity.find("Target"), entity.spawn()
        local v = target.position
        entity.destroy(gone)
        return {
          ({ [target] = true })[entity.findAll({ name = "Target" })[1] ], target == self, v:length(),
          2 * v - { 1, 1, 0 }, v.z, #v, -v == vec3(-3, 0, -4), tostring(v), quat(), entity.exists(gone),
        }]])
    )
  end)

  it("computes with vectors and transforms exactly as the host does", function()
    local body = [[
      local numbers, results = { 0, -0.0, 3, -7, 0.1, 2.0, 40000, 1 << 45, (1 << 47) - 1, 1 << 60, 1e308 }, {}
      local function note(action)
        local succeeded, value = pcall(action)
        results[#results + 1] = succeeded and value or "refused"
      end
      local e = entity.spawn()
      for _, x in ipairs(numbers) do
        for _, y in ipairs(numbers) do
          local a, b = vec3(x, y, 1), vec3(y, y, -1.5)
          note(function() return a + b end)
          note(function() return a - b end)
          note(function() return a * y end)
          for _, part in ipairs({ "position", "rotation", "scale" }) do
            note(function() e[part] = a return e[part] end)
            note(function() e[part] = { x, y, 0 } return e[part] end)
          end
        end
      end
      return results]]
    assert.equal(json.encode(assert(load(body))()), json.encode(result(body)))
  end)

  for what, body in pairs({
    ["a function cannot pass"] = 'signal.connect(self, "x", function() end)',
    ["a table that contains itself"] = 'local t = {} t.t = t attribute.set(self, "t", t)',
    ["a table with a metatable"] = 'attribute.set(self, "t", setmetatable({}, {}))',
    ['^entity "Runaway": position.-NaN'] = "self.position = { 0 / 0, 0, 0 }",
    ["^a vec3 cannot be changed"] = "self.position.x = 1",
    ["only inside a coroutine"] = "coroutine.yield()",
    ["raised a table"] = "error({})",
  }) do
    it("says of " .. body .. " what is wrong", function()
      local failure = stopped(body)
      assert.matches(what, failure.message)
      assert.equal(2, failure.line)
    end)
  end

  it(
    "runs ordinary Lua: classes, coroutines, patterns and sorting",
    function()
      assert.same(
        { "Rex barks", { 1, 4, 9 }, { "k", "v" }, "b-a", "a,b,c", { false, "caught boom" }, "  1.5|x" },
        result([[
        local Dog = {}
        function Dog:new(o) setmetatable(o, self) self.__index = self return o end
        function Dog:bark() return self.name .. " barks" end
        local squares = {}
        for square in coroutine.wrap(function() for i = 1, 3 do coroutine.yield(i * i) end end) do
          table.insert(squares, square)
        end
        local letters = {}
        for letter in ("c a b"):gmatch("%a") do letters[#letters + 1] = letter end
        table.sort(letters)
        return {
          Dog:new({ name = "Rex" }):bark(), squares, { (" k = v "):match("^%s*(.-)%s*=%s*(.-)%s*$") },
          (("a-b"):gsub("(%w)%-(%w)", "%2-%1")), table.concat(letters, ","),
          { xpcall(error, function(cause) return "caught " .. cause end, "boom") }, ("%5.1f|%s"):format(1.5, "x"),
        }]])
      )
    end
  )

  it(
    "walks tables in one order, and sorts equal items stably",
    function()
      assert.same(
        { "-1 1.5 2 a b false true", "-1 1.5 2 a b false true", "first second third", true },
        result([[
        local t, byPairs, byNext = { b = 1, a = 1, [2] = 1, [1.5] = 1, [-1] = 1, [true] = 1, [false] = 1 }, {}, {}
        for key in pairs(t) do byPairs[#byPairs + 1] = tostring(key) end
        for key in next, t do byNext[#byNext + 1] = tostring(key) end
        local byAge, names = { [{}] = "first", [function() end] = "second", [{}] = "third" }, {}
        for _, name in pairs(byAge) do names[#names + 1] = name end
        local items, stable = {}, true
        for i = 1, 300 do items[i] = { rank = i * 7 % 5, place = i } end
        table.sort(items, function(a, b) return a.rank < b.rank end)
        for i = 2, 300 do
          local a, b = items[i - 1], items[i]
          stable = stable and (a.rank < b.rank or a.rank == b.rank and a.place < b.place)
        end
        return { table.concat(byPairs, " "), table.concat(byNext, " "), table.concat(names, " "), stable }]])
      )
    end
  )

  it("hands what a script prints to the host", function()
    scripted("Talker", "print(self, 1, nil)")
    world.play()
    assert.same({ 'entity "Talker"\t1\tnil' }, printed)
  end)
end)
