local refuses = require("spec.support.project").refuses

describe("json", function()
  it("writes the layout of a scene file, with sorted keys", function()
    local text = json.encode({ b = { 1, 2.0, "x" }, a = { on = true, off = json.null }, B = {} })
    assert.equal('{\n  "B": {},\n  "a": {\n    "off": null,\n    "on": true\n  },\n  "b": [1, 2.0, "x"]\n}', text)
  end)

  it(
    "writes one line when asked",
    function() assert.equal('{"a": [{"b": 1}]}', json.encode({ a = { { b = 1 } } }, { compact = true })) end
  )

  it("gives each value back exactly", function()
    for _, text in ipairs({
      "false",
      "null",
      "[]",
      "{}",
      "[1, 1.0, -0.0, 0.30000000000000004, 9007199254740993, -9223372036854775808]",
      '"a\\u0000b\\n\\"é😀"',
      "[null, null]",
    }) do
      assert.equal(text, json.encode(json.decode(text)))
    end
  end)

  it("keeps an emptied list a list", function()
    local list = json.decode("[1]")
    list[1] = nil
    assert.equal("[]", json.encode(list))
    assert.equal("[] {}", json.encode(json.array()) .. " " .. json.encode(json.object()))
  end)

  it("writes a vector as a list", function() assert.equal("[1, 2.5, 3]", json.encode(vec3(1, 2.5, 3))) end)

  it(
    "reads text with a byte order mark and CRLF",
    function() assert.same({ a = 1 }, json.decode('\u{FEFF}{\r\n  "a": 1\r\n}\r\n')) end
  )

  it("names the place of a fault in the text", function()
    refuses("settings.json:1:8: trailing comma", json.decode, '{"a": 1,\n}', "settings.json")
    refuses("JSON:1:1:", json.decode, "")
    refuses("the text must be a string", json.decode, nil)
  end)

  it("names the field that cannot be written", function()
    refuses("a.b[2]", json.encode, { a = { b = { 1, 0 / 0 } } })
    refuses("nil", json.encode, nil)
  end)
end)
