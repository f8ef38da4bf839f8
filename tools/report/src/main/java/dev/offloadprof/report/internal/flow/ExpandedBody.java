package dev.offloadprof.report.internal.flow;

import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.format.internal.coverage.Region.Kind;
import dev.offloadprof.report.internal.flow.Code.Piece;
import dev.offloadprof.report.internal.model.CountedRegion;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The tokens of a function, each tied to the regions around it. The mapping says where the macros
 * are, so no preprocessor is needed. Their parameters stay as they are, as they do in the mapping.
 */
final class ExpandedBody {
  private static final int MAX_WORDS = 1_000_000;

  private final List<CountedRegion> regions;
  private final Function<String, Code> sources;
  private final Map<Integer, List<Integer>> regionsByFile = new HashMap<>();
  private final List<Word> words = new ArrayList<>();
  private final int[] firstWords;

  /** The uses of macros that have not yet given a word, innermost first. */
  private final Deque<Word.Place> openUses = new ArrayDeque<>();

  ExpandedBody(List<CountedRegion> regions, CountedRegion body, Function<String, Code> sources)
      throws Unreadable {
    this.regions = regions;
    this.sources = sources;
    this.firstWords = new int[regions.size()];
    Arrays.fill(firstWords, Integer.MAX_VALUE);
    for (int i = 0; i < regions.size(); i++) {
      regionsByFile
          .computeIfAbsent(regions.get(i).region().file(), absent -> new ArrayList<>())
          .add(i);
    }
    Code code = sources.apply(body.file());
    new Text(body.region().file(), code, regions.indexOf(body), false)
        .read(code.offset(body.start()), code.offset(body.end()));
  }

  List<Word> words() {
    return words;
  }

  /** The index of the first word at or after the start of a region. There may be no such word. */
  int firstWordOf(int region) {
    return firstWords[region];
  }

  /** Goes through the function's own text, or through one use of a macro. */
  private final class Text {
    private final int file;
    private final Code code;
    private final int regionOfUse;
    private final boolean isMacro;
    private final List<Integer> own;
    private int started;

    /** The regions of code that have started, innermost first. Some may have ended. */
    private final Deque<Integer> open = new ArrayDeque<>();

    /** The end of the text that is skipped from each line on. */
    private final Map<Integer, Long> skipped = new HashMap<>();

    Text(int file, Code code, int regionOfUse, boolean isMacro) {
      this.file = file;
      this.code = code;
      this.regionOfUse = regionOfUse;
      this.isMacro = isMacro;
      this.own = new ArrayList<>(regionsByFile.getOrDefault(file, List.of()));
      own.sort(
          (a, b) ->
              regions.get(a).start() != regions.get(b).start()
                  ? Long.compare(regions.get(a).start(), regions.get(b).start())
                  : Long.compare(regions.get(b).end(), regions.get(a).end()));
    }

    void read(int from, int to) throws Unreadable {
      int offset = from;
      int previousEnd = from;
      for (Piece piece = code.next(from, to); piece != null; piece = code.next(offset, to)) {
        long start = code.position(piece.from());
        int use = startRegionsUpTo(start);
        Word.Place place =
            new Word.Place(file, start, innermost(start), block(start), code.position(previousEnd));
        if (use >= 0) {
          offset = expand(use, place, piece.to(), to);
        } else if (piece.text().equals("#") && !isMacro) {
          offset = afterDirective(piece);
          continue;
        } else {
          add(piece.text(), place);
          offset = piece.to();
        }
        previousEnd = offset;
      }
      startRegionsUpTo(Long.MAX_VALUE);
    }

    /** Returns the expansion that starts at this very position, or -1. */
    private int startRegionsUpTo(long position) throws Unreadable {
      int use = -1;
      for (; started < own.size() && regions.get(own.get(started)).start() <= position; started++) {
        int index = own.get(started);
        CountedRegion region = regions.get(index);
        firstWords[index] = words.size();
        if (region.kind() == Kind.CODE) {
          open.push(index);
        } else if (region.kind() == Kind.SKIPPED) {
          skipped.merge(Position.line(region.start()), region.end(), Math::max);
        } else if (region.kind() == Kind.EXPANSION) {
          if (region.start() != position) {
            throw new Unreadable(); // An #include, or a source that is not the compiled one.
          }
          use = index;
        }
      }
      return use;
    }

    private int innermost(long position) {
      while (!open.isEmpty() && regions.get(open.getFirst()).end() <= position) {
        open.pop();
      }
      return open.isEmpty() ? -1 : open.getFirst();
    }

    /** The first part of an expression has the counter of the region around it. */
    private int block(long position) {
      int block = -1;
      for (int index : open) {
        CountedRegion region = regions.get(index);
        if (region.end() > position) {
          if (block >= 0 && regions.get(block).region().counter() != region.region().counter()) {
            break;
          }
          block = index;
          if (region.start() < position) {
            break;
          }
        }
      }
      return block;
    }

    /** Also passes over the text that the directive turns off. */
    private int afterDirective(Piece sign) {
      Long end = skipped.get(Position.line(code.position(sign.from())));
      int last = end == null ? sign.from() : Math.max(sign.from(), code.offset(end) - 1);
      return Math.max(sign.to(), code.endOfDirective(last));
    }

    private void add(String text, Word.Place place) throws Unreadable {
      if (words.size() == MAX_WORDS) {
        throw new Unreadable();
      }
      List<Word.Place> places = new ArrayList<>(List.of(place));
      places.addAll(openUses);
      openUses.clear();
      int region = place.region() >= 0 ? place.region() : regionOfUse;
      words.add(new Word(text, places, region));
    }

    /** Returns the offset after the macro's name and arguments. */
    private int expand(int use, Word.Place place, int afterName, int limit) throws Unreadable {
      int macro = regions.get(use).region().expandedFile();
      if (!regionsByFile.containsKey(macro)) {
        throw new Unreadable();
      }
      CountedRegion first = regions.get(regionsByFile.get(macro).get(0));
      Code definition = sources.apply(first.file());
      int inside = definition.offset(first.start());
      int end = definition.endOfDirective(inside);
      int afterHead = definition.startOfDirective(inside);
      for (String expected : List.of("#", "define", "")) {
        Piece piece = definition.next(afterHead, end);
        if (piece == null || !piece.text().startsWith(expected)) {
          throw new Unreadable();
        }
        afterHead = piece.to();
      }
      boolean hasParameters = definition.text().startsWith("(", afterHead);
      openUses.push(place);
      new Text(macro, definition, use, true)
          .read(hasParameters ? definition.afterArguments(afterHead, end) : afterHead, end);
      openUses.remove(place);
      if (!hasParameters) {
        return afterName;
      }
      // The use may end the text of the function or macro, and its arguments then lie beyond.
      int afterUse = code.afterArguments(afterName, isMacro ? limit : code.text().length());
      refuseHiddenJump(afterName, afterUse);
      return afterUse;
    }

    /** The mapping does not tell the statements of an argument apart. A lambda's do not matter. */
    private void refuseHiddenJump(int from, int to) throws Unreadable {
      String previous = "";
      for (Piece piece = code.next(from, to); piece != null; piece = code.next(piece.to(), to)) {
        if (previous.equals("]") && List.of("(", "{").contains(piece.text())) {
          return;
        } else if (Word.isJump(piece.text())) {
          throw new Unreadable();
        }
        previous = piece.text();
      }
    }
  }
}
