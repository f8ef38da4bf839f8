// Registers shadows from a constructor, as clang's host code does.
void __llvm_profile_offload_register_shadow_variable(void *shadow);
void __llvm_profile_hip_register_section_shadow_variable(void *shadow);

static char table, sections[10000];

__attribute__((constructor)) static void register_shadows(void) {
  __llvm_profile_offload_register_shadow_variable(&table);
  for (unsigned i = 0; i < sizeof sections; i++)
    __llvm_profile_hip_register_section_shadow_variable(&sections[i]);
}
