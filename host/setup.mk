# `make setup` installs what the build and the specs need, and `make setup-checks` what `make check` and
# `make corpus` need. `make run` builds the example level.

BUILD_PACKAGES := gcc binutils libc6-dev pkg-config lua5.4 liblua5.4-dev libcjson-dev libxxhash-dev libedit-dev \
  libcmark-dev lua-filesystem-dev lua-lpeg-dev lua-argparse
SPEC_PACKAGES := lua-busted lua-cjson git tmux strace locales util-linux python3-jsonschema
CHECK_PACKAGES := clang clang-format clang-tidy libclang-rt-dev g++ lua-check luarocks
# For the glTF validator of `make corpus`. Node from any other source serves too.
CHECK_PACKAGES += $(if $(shell command -v node),,nodejs) $(if $(shell command -v npm),,npm)

missing = $(filter-out $(shell dpkg-query -W -f '$${Package}=$${db:Status-Status}\n' $(1) 2>/dev/null \
  | sed -n 's/=installed$$//p'),$(1))
AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo)

# A package list that cannot be refreshed may still serve, so only the installation decides.
define apt_install
@command -v $(or $(AS_ROOT),apt-get) >/dev/null || { echo "As root, run: apt-get install $(1)" >&2; exit 1; }
-$(AS_ROOT) apt-get update
$(AS_ROOT) env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $(1)
endef

install_if_any = $(if $(1),$(call apt_install,$(1)))
install_packages = $(if $(shell command -v apt-get),$(call install_if_any,$(call missing,$(1))), \
  @echo "There is no apt-get here. Install this system's equivalents of the Debian packages $(1)" >&2)

# Even with -j, the goals after `setup` wait for it.
ifneq ($(filter setup setup-checks,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

.PHONY: setup setup-checks run

setup:
	$(call install_packages,$(BUILD_PACKAGES) $(SPEC_PACKAGES))
	@:

setup-checks: setup
	$(call install_packages,$(CHECK_PACKAGES))
	@command -v $(LUA_LANGUAGE_SERVER) >/dev/null || command -v micromamba >/dev/null || \
	  { echo "Debian has no lua-language-server. Install it, or micromamba, and run this again." >&2; exit 1; }
	@command -v $(LUA_LANGUAGE_SERVER) >/dev/null || \
	  micromamba create -y -p $(LUALS_HOME) --override-channels -c conda-forge lua-language-server

run: $(BUILD)/diorama
	$(BUILD)/diorama run scenes/courtyard.lua
