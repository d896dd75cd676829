# `make corpus CORPUS=DIR` runs spec/corpus/*_corpus.lua on the outside files in DIR. Each of those
# specs makes its cases from `corpus.files`, so a run that finds no file has no case, and fails.

GLTF_VALIDATOR_VERSION := 2.0.0-dev.3.10
GLTF_VALIDATOR = $(BUILD)/gltf-validator-$(GLTF_VALIDATOR_VERSION)/node_modules/gltf-validator

.PHONY: corpus

corpus: $(BUILD)/diorama $(GLTF_VALIDATOR)
	@test -d "$(CORPUS)" || { echo 'usage: make corpus CORPUS=DIR, where DIR is a folder' >&2; exit 2; }
	CORPUS="$$(cd "$(CORPUS)" && pwd -P)" GLTF_VALIDATOR="$(abspath $(GLTF_VALIDATOR))" \
	  $(BUILD)/diorama test --pattern=_corpus spec/corpus

# Khronos's own, which has no dependencies.
$(GLTF_VALIDATOR):
	@command -v npm >/dev/null || { echo 'the glTF validator needs npm: run make setup-checks' >&2; exit 1; }
	npm install --prefix $(dir $(@D)) --no-save --no-package-lock --ignore-scripts --no-audit --no-fund \
	  --no-update-notifier gltf-validator@$(GLTF_VALIDATOR_VERSION)
