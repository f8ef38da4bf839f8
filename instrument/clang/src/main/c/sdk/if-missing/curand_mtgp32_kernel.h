// clang's CUDA wrapper includes this header of cuRAND and uses nothing of it. A small toolkit
// lacks it.
