/** What can be known of the paths through PTX without running it. */
package dev.offloadprof.ptx.flow;
