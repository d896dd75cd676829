std = "lua54"
max_line_length = 120
exclude_files = { "build/**", "build-*/**" }
-- The host's globals. A layer's properties are set through `layers.active`.
read_globals = {
  "asset", "attribute", "component", "entity", "json", "lights", "loader", "prefab", "quat",
  "resource", "saver", "signal", "vec3", "vfs", "world",
}
globals = { "layers" }
files["spec"] = { std = "+busted" }
-- Stubs declare the globals, and their functions have no bodies.
files["lua/stubs"] = { unused = false, unused_args = false, globals = read_globals, ignore = { "241", "111/self", "111/parameters" } }
-- A Script has two globals of its own, and its methods are global functions.
files["scenes/*/scripts"] =
  { globals = { "self" }, read_globals = { "parameters" }, allow_defined_top = true, ignore = { "131" } }
