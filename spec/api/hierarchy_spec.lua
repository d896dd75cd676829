local near = require("spec.support.near")
local project = require("spec.support.project")

local names, refuses = project.names, project.refuses

describe("the hierarchy", function()
  project.eachSpec(before_each, after_each)

  it("puts a new child last, or at its index", function()
    local shelf = entity.spawn("Shelf")
    local a, b = entity.spawn("A", { parent = shelf }), entity.spawn("B")
    b.parent = shelf
    entity.spawn("C"):setParent(shelf, { index = 1 })
    assert.equal("C A B", names(shelf:children()))
    a:setParent(shelf, { index = 3 })
    assert.equal("C B A", names(shelf:children()))
    b:setParent(nil, { index = 1 })
    assert.equal("B Shelf C A", names(entity.findAll()))
  end)

  it("keeps a child's place when it is given the parent that it has", function()
    local shelf = entity.spawn("Shelf")
    local a = entity.spawn("A", { parent = shelf })
    entity.spawn("B", { parent = shelf })
    a.parent = shelf
    assert.equal("A B", names(shelf:children()))
  end)

  it("refuses a cycle, a place that is not there, and a parent that is none", function()
    local top = entity.spawn("Top")
    local low = entity.spawn("Low", { parent = top })
    refuses("itself", function() top.parent = top end)
    refuses("itself", function() top.parent = low end)
    for _, index in ipairs({ 0, 2, 1.5, -1 }) do
      refuses("index must be a whole number", low.setParent, low, top, { index = index })
    end
    refuses("entity", function() low.parent = "Top" end)
    refuses("entity", function() low.parent = false end)
    assert.equal(top, low.parent)
  end)

  it("holds 4,096 levels through a save and a load, and refuses more", function()
    local e
    for _ = 1, 4096 do
      e = entity.spawn("Link", { parent = e, position = { 0, 1, 0 } })
    end
    refuses("4096", function() entity.spawn("Link", { parent = e }) end)
    refuses("4096", function() entity.find("Link").parent = entity.spawn("Hook") end)
    local id = e.id
    loader.load((saver.save("deep")))
    assert.equal(vec3(0, 4096, 0), entity.byId(id).worldPosition)
  end)

  for seed = 1, 4 do
    it("agrees with plain lists over random edits, seed " .. seed, function()
      math.randomseed(seed)
      local root = { children = {} }
      local function flatten(node, list)
        for _, child in ipairs(node.children) do
          list[#list + 1] = child
          flatten(child, list)
        end
        return list
      end
      local function detach(node)
        for index, sibling in ipairs(node.parent.children) do
          if sibling == node then
            table.remove(node.parent.children, index)
          end
        end
      end
      local function attach(node, parent, index)
        node.parent = parent
        table.insert(parent.children, index or #parent.children + 1, node)
      end
      local function holds(node, other) return other ~= nil and (other == node or holds(node, other.parent)) end
      local function handle(node) return node.id and entity.byId(node.id) end
      local function firstNamed(name, nodes)
        for _, node in ipairs(nodes) do
          if node.name == name then
            return node
          end
        end
      end

      for _ = 1, 300 do
        local nodes, roll, name = flatten(root, {}), math.random(20), "N" .. math.random(6)
        local node, parent = nodes[math.random(#nodes + 1)], nodes[math.random(#nodes + 3)] or root
        if not node or roll <= 6 then
          attach({ id = entity.spawn(name, { parent = handle(parent) }).id, name = name, children = {} }, parent)
        elseif roll == 7 then
          entity.destroy(handle(node))
          detach(node)
        elseif roll == 8 then
          handle(node).name, node.name = name, name
        elseif roll == 9 then
          loader.load((saver.save("main")))
        elseif holds(node, parent) then
          assert.has_error(function() handle(node):setParent(handle(parent)) end)
        else
          detach(node)
          local index = math.random(#parent.children + 1)
          handle(node):setParent(handle(parent), { index = index })
          attach(node, parent, index)
        end

        local expected, actual = {}, {}
        nodes = flatten(root, {})
        for index, each in ipairs(nodes) do
          expected[index] = ("%s<%s"):format(each.id, each.parent.id)
        end
        for index, e in ipairs(entity.findAll()) do
          actual[index] = ("%s<%s"):format(e.id, e.parent and e.parent.id)
        end
        assert.equal(table.concat(expected, " "), table.concat(actual, " "))
        local found = firstNamed(name, root.children) or firstNamed(name, nodes)
        assert.equal(found and handle(found), entity.find(name))
      end
    end)
  end
end)

describe("a world transform", function()
  project.eachSpec(before_each, after_each)

  -- The reference turns points about one axis at a time, with no quaternion or matrix.
  local function turn(point, from, to, degrees)
    local cos, sin = math.cos(math.rad(degrees)), math.sin(math.rad(degrees))
    point[from], point[to] = point[from] * cos - point[to] * sin, point[from] * sin + point[to] * cos
  end

  local function toWorld(e, point)
    if not e then
      return point
    end
    local moved = { point[1] * e.scale.x, point[2] * e.scale.y, point[3] * e.scale.z }
    turn(moved, 1, 2, e.rotation.z)
    turn(moved, 2, 3, e.rotation.x)
    turn(moved, 3, 1, e.rotation.y)
    return toWorld(e.parent, { moved[1] + e.position.x, moved[2] + e.position.y, moved[3] + e.position.z })
  end

  local function triple(low, high)
    local function any() return low + math.random() * (high - low) end
    return { any(), any(), any() }
  end

  local function chain(length, stretched)
    local e
    for _ = 1, length do
      local scale = stretched and triple(0.5, 2) or vec3(1, 1, 1) * (0.5 + math.random())
      e = entity.spawn("Link", { parent = e, position = triple(-9, 9), rotation = triple(-180, 180), scale = scale })
    end
    return e
  end

  before_each(function() math.randomseed(7) end)

  it("is right-handed with Y up: a quarter turn about Y takes +X to -Z", function()
    local base = entity.spawn("Base", { position = { 10, 0, 0 }, rotation = { 0, 90, 0 }, scale = { 2, 2, 2 } })
    near({ 10, 0, -2 }, entity.spawn("Arm", { parent = base, position = { 1, 0, 0 } }).worldPosition)
  end)

  it("places an entity through parents that are turned and stretched", function()
    for _ = 1, 50 do
      local e = chain(4, true)
      near(toWorld(e, { 0, 0, 0 }), e.worldPosition)
    end
  end)

  it("gives the rotation and scale that carry the entity's points", function()
    for _ = 1, 50 do
      local e, point = chain(3), triple(-1, 1)
      near(toWorld(e, point), e.worldPosition + e.worldRotation * (vec3(point) * e.worldScale.x))
    end
  end)

  it("follows the parent, while the local transform stays", function()
    local cart, load = entity.spawn("Cart", { position = { 5, 0, 0 } }), entity.spawn({ position = { 0, 1, 0 } })
    load.parent = cart
    cart.position = { 7, 0, 0 }
    assert.equal(vec3(0, 1, 0), load.position)
    assert.equal(vec3(7, 1, 0), load.worldPosition)
  end)

  it("stays as it is under keepWorld, also for a mirrored entity", function()
    for round = 1, 50 do
      local e, point = chain(3), triple(-1, 1)
      e.scale = { 1, round % 2 == 0 and -2 or 2, 3 }
      local before = toWorld(e, point)
      e:setParent(round % 5 > 0 and chain(2) or nil, { keepWorld = true })
      near(before, toWorld(e, point))
    end
  end)

  it("keeps the author's numbers where keepWorld need not change them", function()
    local e = entity.spawn("Box", { position = { 1, 2, 3 }, rotation = { 0, 270, 0 } })
    e:setParent(entity.spawn("Shelf", { position = { 0.5, 0, 0 } }), { keepWorld = true })
    assert.equal("vec3(0.5, 2, 3) vec3(0, 270, 0) vec3(1, 1, 1)", ("%s %s %s"):format(e.position, e.rotation, e.scale))
  end)

  it("cannot be kept under a parent that is flat", function()
    local e, flat = entity.spawn("Box"), entity.spawn("Flat", { scale = { 1, 0, 1 } })
    refuses("scale of zero", e.setParent, e, flat, { keepWorld = true })
    assert.is_nil(e.parent)
  end)

  it("has -Z toward the target after lookAt, and is upright", function()
    for _ = 1, 50 do
      local e, target = chain(3, true), vec3(triple(-30, 30))
      e:lookAt(target)
      local origin = e.worldPosition
      near((target - origin):normalized(), (toWorld(e, { 0, 0, -1 }) - origin):normalized())
    end
    local eye = entity.spawn("Eye", { rotation = { 10, 20, 30 } })
    eye:lookAt(entity.spawn("Bird", { position = { -1, 1, 0 } }))
    near({ 45, 90, 0 }, eye.rotation)
  end)

  it("can look straight down, but not at its own place", function()
    local eye = entity.spawn("Eye", { position = { 0, 5, 0 } })
    eye:lookAt({ 0, 0, 0 })
    near({ 0, -1, 0 }, eye.worldRotation * vec3(0, 0, -1))
    refuses("where the entity is", eye.lookAt, eye, { 0, 5, 0 })
  end)
end)
