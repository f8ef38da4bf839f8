/**
 * Decodes PTX functions into steps for the machine, with a class for each family of instructions.
 * An instruction with an unknown name, modifier or operand becomes a step that fails.
 */
package dev.offloadprof.mock.internal.ptx.isa;
