# make bench [SUITES="scenes play"] [SIZES="100 10000"] [RUNS=5]

.PHONY: bench

bench: $(BUILD)/diorama
	@SUITES='$(SUITES)' SIZES='$(SIZES)' RUNS='$(RUNS)' $(BUILD)/diorama -e 'require("spec.bench.harness").main()'
