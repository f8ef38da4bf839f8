int vendor_load(int value);

int client_call(int value) { return vendor_load(value); }
