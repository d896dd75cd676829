# `make` builds build/diorama. Other targets: setup, run, test, check, and those of the *.mk files.

BUILD ?= build
CFLAGS ?= -O2 -g -flto=auto
LUA ?= lua5.4

LIBRARY_PACKAGES := libcjson libxxhash lua5.4-filesystem lua5.4
TOOL_PACKAGES := libedit libcmark lua5.4-lpeg

# These expand late, so that `make setup run` sees what setup has installed.
DIO_FLAGS = -std=c11 -D_GNU_SOURCE -ffp-contract=off -Wall -Wextra -Ihost -Ihost/include \
  $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARY_PACKAGES) $(TOOL_PACKAGES)))
LIBRARY_LIBS = $(shell pkg-config --libs $(LIBRARY_PACKAGES)) -lm
TOOL_LIBS = $(shell pkg-config --libs $(TOOL_PACKAGES))
ARGPARSE = $(shell $(LUA) -e 'io.write(assert(package.searchpath("argparse", package.path)))')

CORE_C := $(wildcard host/core/*.c)
BIND_C := $(wildcard host/bind/*.c)
TOOL_C := $(wildcard host/cli/*.c)
BUILTIN_LUA := $(sort $(shell find builtin -name '*.lua'))
TOOL_FILES := $(sort $(shell find lua -type f -not -path 'lua/stubs/native/*'))

objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
LIBRARY_OBJECTS := $(call objects,$(CORE_C) $(BIND_C)) $(BUILD)/library_modules.o
TOOL_OBJECTS := $(call objects,$(TOOL_C) host/main.c) $(BUILD)/tool_modules.o

.PHONY: all test clean
.DELETE_ON_ERROR:

all: $(BUILD)/diorama

$(BUILD)/diorama: $(LIBRARY_OBJECTS) $(TOOL_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TOOL_LIBS) $(LIBRARY_LIBS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(DIO_FLAGS) $(CFLAGS) -MMD -c -o $@ $<

$(BUILD)/%_modules.o: $(BUILD)/%_modules.c
	$(CC) $(DIO_FLAGS) $(CFLAGS) -c -o $@ $<

# The folders are prerequisites too, so that a deleted module leaves the program.
$(BUILD)/library_modules.c: host/embed.lua $(BIND_C) $(BUILTIN_LUA) $(shell find builtin host/bind -type d)
	@mkdir -p $(@D)
	@$(LUA) host/embed.lua dio_library_modules $(BIND_C) $(BUILTIN_LUA) > $@

$(BUILD)/tool_modules.c: host/embed.lua $(TOOL_C) $(TOOL_FILES) $(shell find lua -type d)
	@mkdir -p $(@D)
	@$(LUA) host/embed.lua dio_tool_modules $(TOOL_C) $(TOOL_FILES) $(ARGPARSE) > $@

test: $(BUILD)/diorama
	$(BUILD)/diorama test

clean:
	rm -rf $(BUILD)

-include $(LIBRARY_OBJECTS:.o=.d) $(TOOL_OBJECTS:.o=.d)
-include $(wildcard host/*.mk spec/*/*.mk)
