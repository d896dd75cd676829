#!/usr/bin/env bash
# Installs from the tarball and from a git URL, removes each build tree, and uses what was installed.
# Usage: check.sh TARBALL, from the top of a git checkout.
set -euo pipefail
unset MAKEFLAGS BUILD LUA_PATH LUA_CPATH
tarball=$1 checkout=$PWD work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() { echo "install check: $*" >&2; exit 1; }

# Does the main job, and builds the manual's C program, in a new folder.
use() (
  prefix=$1
  export PATH="$prefix/bin:$PATH" PKG_CONFIG_PATH="$prefix/lib/pkgconfig" LUA_CPATH="$prefix/lib/lua/5.4/?.so;;"
  cd "$(mktemp -d -p "$work")"
  diorama init mygame
  (cd mygame && diorama run scenes/main.lua && diorama test)
  lua5.4 -e 'local d = require("diorama"); d.open("mygame"); d.loader.load("main"); assert(d.layers.active.player)'

  sed -n '/^```c file=game.c/,/^```$/{/^```/!p}' "$prefix/share/doc/diorama/embedding.md" > game.c
  cc -Wall -Wextra -Werror game.c -o shared $(pkg-config --cflags --libs diorama)
  c++ -std=c++20 -x c++ game.c -o shared++ $(pkg-config --cflags --libs diorama)
  cc game.c -o static $(pkg-config --cflags --libs --static diorama | sed 's/-ldiorama/-l:libdiorama.a/')
  LD_LIBRARY_PATH="$prefix/lib" ./shared mygame
  LD_LIBRARY_PATH="$prefix/lib" ./shared++ mygame
  ./static mygame
  [ "$(grep -c '"fuel": 30' mygame/scenes/main/scene.json)" -ge 1 ] || fail "the C program saved nothing"
  grep -q '^\.SS .*merge' "$prefix/share/man/man1/diorama.1" || fail "the manual page lacks the commands"
  [ -f "$prefix/share/diorama/stubs/entity.lua" ] || fail "the stubs are missing"
)

echo "== From the tarball, staged with DESTDIR"
tar -xzf "$tarball" -C "$work"
make -s -j"$(nproc)" -C "$work"/diorama-* install DESTDIR="$work/stage" PREFIX="$work/first"
mv "$work/stage$work/first" "$work/first"
rm -rf "$work"/diorama-*
use "$work/first"

echo "== From a git URL, and as a rock"
git clone -q "file://$checkout" "$work/clone"
make -s -j"$(nproc)" -C "$work/clone" install PREFIX="$work/second"
(cd "$work/clone" && luarocks --lua-version 5.4 --tree "$work/rocks" make --deps-mode none)
rm -rf "$work/clone"
use "$work/second"
LUA_CPATH="$work/rocks/lib/lua/5.4/?.so" lua5.4 -e 'assert(require("diorama").entity.spawn())'
[ "$("$work/rocks/bin/diorama" --version)" = "$(basename "$checkout"/diorama-*.rockspec | sed 's/-/ /; s/-.*//')" ] ||
  fail "the rockspec's version is not the program's"

make -s uninstall PREFIX="$work/second"
[ -z "$(find "$work/second" ! -type d)" ] || fail "uninstall left files behind"
echo "== Both installs work"
