-- JSONTestSuite: a y_ file is JSON, and an n_ file is not. Each is read alone, and as a value inside
-- an entity record, which the scene reader streams.

local corpus = require("spec.support.corpus")
local project = require("spec.support.project")
local values = require("@native::values")

local function loadAsAttribute(source)
  local scene = '{"format": "scene", "version": 6, "entities": [{"id": "e", "attributes": {"v": %s}}]}'
  local before, after = scene:match("^(.*)%%s(.*)$")
  loader.load(vfs.write("/scene.json", before .. source .. after))
  return attribute.get(entity.byId("e"), "v")
end

describe("the JSON corpus", function()
  project.eachSpec(before_each, after_each)

  for _, path in ipairs(corpus.files("json", "^n_.*%.json$")) do
    it("refuses " .. path, function()
      local source = corpus.read(path)
      for _, read in ipairs({ json.decode, loadAsAttribute }) do
        local cause = project.failure(read, source)
        assert.matches("[Nn]:%d+:%d+: %S", cause)
        assert.not_matches("out of memory", cause)
      end
    end)
  end

  for _, path in ipairs(corpus.files("json", "^y_.*%.json$")) do
    if path:find("duplicated_key") then
      it(
        "refuses the duplicate key of " .. path,
        function() assert.matches('duplicate key "a"', project.failure(json.decode, corpus.read(path))) end
      )
    else
      it("reads " .. path, function()
        local source = corpus.read(path)
        local value = json.decode(source)
        assert.is_true(values.equal(value, json.decode(json.encode(value))))
        assert.is_true(values.equal(value, loadAsAttribute(source)))
      end)
    end
  end
end)
