local project = require("spec.support.project")

describe("a misspelled name", function()
  project.eachSpec(before_each, after_each)

  for _, case in ipairs({
    { "entity.spwan()", "spawn" },
    { "entity.findall()", "findAll" },
    { "component.ad(e, 'A')", "add" },
    { "attribute.lst(e)", "list" },
    { "lights.addpoint()", "addPoint" },
    { "layers.actve:save()", "active" },
    { "layers.active:svae()", "save" },
    { "layers.active.playerConfig = {}", "player_config" },
    { "layers.activate('mian')", "main" },
    { "saver.explian(e)", "explain" },
    { "loader.laod('main')", "load" },
    { "world.debugSaveToDisc('a')", "debugSaveToDisk" },
    { "json.encdoe(1)", "encode" },
    { "vfs.exist('a')", "exists" },
    { "vec3(1, 2, 3):lenght()", "length" },
    { "quat.fromeuler(0, 0, 0)", "fromEuler" },
    { "e.postion = { 1, 2, 3 }", "position" },
    { "e:setparent(nil)", "setParent" },
    { "e:setParent(nil, { keepworld = true })", "keepWorld" },
    { "entity.spawn('A', { temporay = true })", "temporary" },
    { "entity.findAll({ components = 'A' })", "component" },
    { "component.set(e, 'Swich', {})", "Switch" },
    { "lights.setup({ clearColor = { 0, 0, 0 } })", "clear_color" },
    { "lights.addPoint('A', { colour = { 1, 1, 1 } })", "color" },
    { "saver.save('a', { overwirte = true })", "overwrite" },
    { "layers.active:save('a', { overwirte = true })", "overwrite" },
    { "layers.active.camera_config = { tranform = {} }", "transform" },
  }) do
    it(("in %s raises at the caller's line, with %s"):format(case[1], case[2]), function()
      local line = assert(load("local e = ...\n" .. case[1], "@level.lua"))
      local message = project.failure(line, entity.spawn("Lever", { components = { Switch = {} } }))
      assert.matches("^level%.lua:2: ", message)
      assert.matches(('did you mean "%s"?'):format(case[2]), message, 1, true)
    end)
  end
end)
