rockspec_format = "3.0"
package = "diorama"
version = "0.1.0-1"

-- What `make dist` writes. In a checkout, run `luarocks --lua-version 5.4 make`.
source = { url = "file://build/diorama-0.1.0.tar.gz" }

description = {
  summary = "Script game levels in Lua, and save only what their author meant",
  detailed = "Installs the diorama command and the module for require('diorama'). Run `make setup` first.",
}

supported_platforms = { "linux" }
dependencies = { "lua >= 5.4, < 5.5" }

build = {
  type = "make",
  build_pass = false,
  install_variables = { PREFIX = "$(PREFIX)/c", BINDIR = "$(BINDIR)", LUA_CMODDIR = "$(LIBDIR)" },
}
