// A translation unit without device code.
