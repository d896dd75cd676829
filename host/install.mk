# libdiorama, the Lua module and the manual page; install, uninstall and dist.

VERSION := $(shell sed -n 's/^\#define DIO_VERSION "\(.*\)"/\1/p' host/include/diorama.h)
# Until 1.0, each minor version may change the interface.
SONAME := libdiorama.so.$(basename $(VERSION))

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
LUA_CMODDIR ?= $(PREFIX)/lib/lua/5.4

# Without LTO, so that any linker can use the archive.
LIBRARY_CFLAGS = $(filter-out -flto%,$(CFLAGS)) -fPIC -fvisibility=hidden
pic_objects = $(patsubst %.c,$(BUILD)/pic/%.o,$(1))
SHARED_OBJECTS := $(call pic_objects,$(CORE_C) $(BIND_C)) $(BUILD)/pic/library_modules.o
API_OBJECTS := $(call pic_objects,$(wildcard host/library/*.c))
STUBS := $(wildcard lua/stubs/*.lua)

.PHONY: libraries install uninstall dist check-install

libraries: $(BUILD)/libdiorama.a $(BUILD)/libdiorama.so $(BUILD)/diorama.so $(BUILD)/diorama.pc
all test bench: libraries

$(BUILD)/pic/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(DIO_FLAGS) $(LIBRARY_CFLAGS) -MMD -c -o $@ $<

$(BUILD)/pic/library_modules.o: $(BUILD)/library_modules.c
	@mkdir -p $(@D)
	$(CC) $(DIO_FLAGS) $(LIBRARY_CFLAGS) -c -o $@ $<

# One object with its internal names made local, so that the archive too shows only diorama.h.
$(BUILD)/libdiorama.a: $(SHARED_OBJECTS) $(API_OBJECTS)
	$(LD) -r -o $(BUILD)/pic/diorama.o $^
	objcopy --localize-hidden $(BUILD)/pic/diorama.o
	$(AR) rcs $@ $(BUILD)/pic/diorama.o

$(BUILD)/libdiorama.so: $(SHARED_OBJECTS) $(API_OBJECTS)
	$(CC) $(LIBRARY_CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME) -o $@ $^ $(LIBRARY_LIBS)
	ln -sf libdiorama.so $(BUILD)/$(SONAME)

# The interpreter that loads the module supplies Lua itself.
$(BUILD)/diorama.so: $(SHARED_OBJECTS) $(call pic_objects,host/module.c)
	$(CC) $(LIBRARY_CFLAGS) $(LDFLAGS) -shared -o $@ $^ $(filter-out -llua5.4,$(LIBRARY_LIBS))

# $(call pkg_config,include folder,library folder,more flags for linking)
pkg_config = printf '%s\n' 'includedir=$(1)' 'libdir=$(2)' '' 'Name: diorama' \
  'Description: Load, play and save Diorama scenes' 'Version: $(VERSION)' \
  'Requires.private: $(LIBRARY_PACKAGES)' 'Cflags: -I"$${includedir}"' \
  'Libs: -L"$${libdir}" -ldiorama $(3)' 'Libs.private: -lm'

# For using the library where it was built.
$(BUILD)/diorama.pc: host/install.mk host/include/diorama.h
	@mkdir -p $(@D)
	@$(call pkg_config,$(CURDIR)/host/include,$(abspath $(BUILD)),-Xlinker -rpath="$${libdir}" \
	  $(filter -fsanitize=%,$(CFLAGS))) > $@

$(BUILD)/diorama.1: $(BUILD)/diorama host/manual.lua
	$(LUA) host/manual.lua $(BUILD)/diorama > $@

install: all $(BUILD)/diorama.1
	install -D -t "$(DESTDIR)$(BINDIR)" $(BUILD)/diorama
	install -D -t "$(DESTDIR)$(LUA_CMODDIR)" $(BUILD)/diorama.so
	install -D $(BUILD)/libdiorama.so "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libdiorama.so"
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(BUILD)/libdiorama.a
	install -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)" host/include/diorama.h
	install -D -m 644 -t "$(DESTDIR)$(DATADIR)/man/man1" $(BUILD)/diorama.1
	install -D -m 644 -t "$(DESTDIR)$(DATADIR)/diorama/stubs" $(STUBS)
	install -D -m 644 -t "$(DESTDIR)$(DATADIR)/doc/diorama" $(wildcard docs/*.md)
	@$(call pkg_config,$(INCLUDEDIR),$(LIBDIR)) > $(BUILD)/installed.pc
	install -D -m 644 $(BUILD)/installed.pc "$(DESTDIR)$(LIBDIR)/pkgconfig/diorama.pc"
	@if [ -z "$(DESTDIR)" ] && [ "$(PREFIX)" = /usr/local ] && [ "$$(id -u)" = 0 ]; then ldconfig; fi

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/diorama" "$(DESTDIR)$(LUA_CMODDIR)/diorama.so" \
	  "$(DESTDIR)$(INCLUDEDIR)/diorama.h" "$(DESTDIR)$(DATADIR)/man/man1/diorama.1" \
	  $(foreach file,$(SONAME) libdiorama.so libdiorama.a pkgconfig/diorama.pc,"$(DESTDIR)$(LIBDIR)/$(file)")
	rm -rf "$(DESTDIR)$(DATADIR)/diorama" "$(DESTDIR)$(DATADIR)/doc/diorama"

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=diorama-$(VERSION)/ -o $(BUILD)/diorama-$(VERSION).tar.gz HEAD

check-install: dist
	spec/install/check.sh $(abspath $(BUILD))/diorama-$(VERSION).tar.gz

-include $(SHARED_OBJECTS:.o=.d) $(API_OBJECTS:.o=.d)
