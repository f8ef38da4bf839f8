// An HSA tool that leaves the work to the program that loads it.
bool on_load(void **table);

bool OnLoad(void **table) { return on_load(table); }
