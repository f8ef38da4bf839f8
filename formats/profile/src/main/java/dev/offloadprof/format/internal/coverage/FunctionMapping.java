package dev.offloadprof.format.internal.coverage;

import java.util.List;

/**
 * Which source text each count of one function belongs to.
 *
 * @param name the name in the profile; that of a local function starts with its file's
 * @param nameRef the key of that name
 * @param files the source file behind each file index; each use of a macro has an index of its own
 * @param mainFile the file index that holds the function's body
 * @param regions in source order, each expansion followed by the regions of the macro's body
 * @param counterCount how many of the profile's counters the regions need
 */
public record FunctionMapping(
    String name,
    long nameRef,
    long hash,
    List<String> files,
    int mainFile,
    List<Region> regions,
    Expressions expressions,
    int counterCount) {

  /** Whether this only marks the text of an inline function that its object never uses. */
  public boolean isPlaceholder() {
    return hash == 0 && counterCount == 0 && regions.size() == 1;
  }

  /** The region that spans the whole function. */
  public Region body() {
    for (Region region : regions) {
      if (region.file() == mainFile) {
        return region;
      }
    }
    return regions.get(0);
  }

  public FunctionMapping inFiles(List<String> paths) {
    return new FunctionMapping(
        name, nameRef, hash, paths, mainFile, regions, expressions, counterCount);
  }

  /** The source file that holds the function's body. */
  public String file() {
    return files.get(mainFile);
  }

  /** The symbol's name, without the file name that makes a local function unique. */
  public String symbol() {
    int separator = Math.max(name.lastIndexOf(':'), name.lastIndexOf(';'));
    boolean objectiveC = name.endsWith("]");
    return objectiveC ? name : name.substring(separator + 1);
  }
}
