# `make limits` tries the limits that take gigabytes to reach: 5 GiB of memory and 5 GiB of disk.

.PHONY: limits

limits: $(BUILD)/diorama
	$(BUILD)/diorama test --pattern=_limits spec/limits
