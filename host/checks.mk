# The static checks, and the specs under sanitizers. `make setup-checks` installs their tools.

LUA_LANGUAGE_SERVER ?= $(or $(shell command -v lua-language-server),$(LUALS_HOME)/bin/lua-language-server)
LUALS_HOME ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/diorama/lua-language-server
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

ALL_C := $(shell find host spec -name '*.c')
ALL_HEADERS := $(shell find host spec -name '*.h')

.PHONY: check check-format check-tidy check-lint check-types sanitize

check: check-format check-lint check-types check-tidy

check-format:
	clang-format --dry-run --Werror $(ALL_C) $(ALL_HEADERS)

check-lint:
	luacheck --quiet --no-color .

check-types:
	$(MAKE) BUILD=$(BUILD)-strict CFLAGS='-O2 -Werror'
	$(LUA_LANGUAGE_SERVER) --check=. --checklevel=Warning --logpath=$(BUILD)-strict/luals

check-tidy: $(patsubst %,$(BUILD)-tidy/%.passed,$(ALL_C))

$(BUILD)-tidy/%.passed: % $(ALL_HEADERS) .clang-tidy
	clang-tidy --quiet $< -- $(DIO_FLAGS)
	@mkdir -p $(@D) && touch $@

sanitize:
	$(MAKE) BUILD=$(BUILD)-sanitize CFLAGS='$(SANITIZE)' test
