# `make corpus CORPUS=DIR` runs spec/corpus/*_corpus.lua on the outside files in DIR. Each of those
# specs makes its cases from `corpus.files`, so a run that finds no file has no case, and fails.

.PHONY: corpus

corpus: $(BUILD)/diorama
	@test -d "$(CORPUS)" || { echo 'usage: make corpus CORPUS=DIR, where DIR is a folder' >&2; exit 2; }
	CORPUS="$$(cd "$(CORPUS)" && pwd -P)" $(BUILD)/diorama test --pattern=_corpus spec/corpus
