/** Empty before Java 22, which has the bindings and a descriptor that exports them. */
module dev.offloadprof.bindings.hip {}
