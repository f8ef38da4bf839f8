// A translation unit with no device code.
