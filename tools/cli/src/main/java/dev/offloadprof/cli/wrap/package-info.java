/** What standing before a build's compiler takes, whichever compiler it is. */
@NullMarked
package dev.offloadprof.cli.wrap;

import org.jspecify.annotations.NullMarked;
