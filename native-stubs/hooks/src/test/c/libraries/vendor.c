int vendor_load(int value) { return value + 1; }
