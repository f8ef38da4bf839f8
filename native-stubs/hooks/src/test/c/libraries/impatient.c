int __llvm_profile_hip_collect_device_data(void);

__attribute__((constructor, destructor)) static void collect(void) {
  __llvm_profile_hip_collect_device_data();
}
