/** PTX's types, and floating-point arithmetic in each of their formats and rounding modes. */
package dev.offloadprof.mock.internal.ptx.number;
