# `make fuzz` runs libFuzzer on the scene reader, under ASan and UBSan. It starts from our own scenes,
# and keeps what it learns, and any input that fails, in $(FUZZ_BUILD).

FUZZ_SECONDS ?= 600
FUZZ_CC ?= clang
FUZZ_BUILD = $(BUILD)-fuzz
FUZZ_FLAGS = -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
FUZZ_OBJECTS = $(patsubst %.c,$(FUZZ_BUILD)/%.o,$(CORE_C) spec/fuzz/scene_fuzzer.c)

.PHONY: fuzz

fuzz: $(FUZZ_BUILD)/scene_fuzzer $(BUILD)/diorama
	@mkdir -p $(FUZZ_BUILD)/found $(FUZZ_BUILD)/seeds
	$(BUILD)/diorama run spec/fuzz/seeds.lua $(FUZZ_BUILD)/seeds > /dev/null
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=30 -max_len=8192 -dict=spec/fuzz/scene.dict \
	  -artifact_prefix=$(FUZZ_BUILD)/ -print_final_stats=1 $(FUZZ_BUILD)/found $(FUZZ_BUILD)/seeds

$(FUZZ_BUILD)/scene_fuzzer: $(FUZZ_OBJECTS)
	$(FUZZ_CC) $(FUZZ_FLAGS) -o $@ $^ $(LIBRARY_LIBS)

$(FUZZ_BUILD)/%.o: %.c $(wildcard host/core/*.h)
	@mkdir -p $(@D)
	$(FUZZ_CC) $(DIO_FLAGS) $(FUZZ_FLAGS) -c -o $@ $<
