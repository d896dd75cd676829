-- Every scene of the corpus gives a well-formed picture.

local corpus = require("spec.support.corpus")
local pictures = require("spec.support.pictures")
local project = require("spec.support.project")

describe("previews of the corpus", function()
  project.eachSpec(before_each, after_each)

  for _, folder in ipairs({ "godot", "gltf", "bevy", "beet" }) do
    it("are well-formed for " .. folder, function()
      project.diorama("import", corpus.folder .. "/" .. folder, "-o", "out")
      local drawn = project.shell([[
        grep -rl '"format": "scene"' out | while read -r scene; do
          diorama preview "$scene" -o "$(echo "$scene" | tr / -).svg" || exit
        done
      ]])
      assert.equal(0, drawn.status, drawn.err)
      assert.equal(corpus.files(folder, ".")[1] ~= nil, drawn.out ~= "")
      if drawn.out ~= "" then
        pictures.parsed("*.svg")
      end
    end)
  end
end)
