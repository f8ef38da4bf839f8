package dev.offloadprof.compiler;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The user's clang flags, sorted by the step of a device-only build that needs them.
 *
 * @param frontEnd for the step from source to IR
 * @param backEnd for the steps from IR to machine code
 * @param linker for lld
 * @param assembler for ptxas
 * @param hostOnly profile options that were kept off the device
 */
record UserFlags(
    List<String> frontEnd,
    List<String> backEnd,
    List<String> linker,
    List<String> assembler,
    List<String> hostOnly) {

  /** A profile given to clang with these describes host code; the mode decides the device's. */
  private static final Pattern HOST_PROFILE =
      Pattern.compile(
          "-f(profile-sample-.*|auto-profile.*|sample-profile-.*|(pseudo-probe|debug-info)-for-profiling"
              + "|(cs-)?profile-(instr-)?(generate|use)(=.*)?|coverage-mapping|coverage-mcdc)");

  /** Sources are always linked as IR, so link-time optimisation needs no flag. */
  private static final Pattern IMPLIED =
      Pattern.compile("-f(offload-)?lto(=.*)?|--(offload|cuda)-device-only|--genco|-c|-S");

  private static final Pattern BACK_END =
      Pattern.compile("-O.*|-m.*|-R.*|-ffp-contract=.*|--cuda-feature=.*");

  private static final Set<String> WITH_VALUE =
      Set.of("-Xclang", "-mllvm", "-include", "-isystem", "-I", "-D", "-U");

  static UserFlags sort(List<String> flags) {
    UserFlags sorted =
        new UserFlags(
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>());
    for (Iterator<String> rest = flags.iterator(); rest.hasNext(); ) {
      String flag = rest.next();
      if (flag.equals("-Xarch_host") && rest.hasNext()) {
        rest.next();
      } else if (flag.equals("-Xarch_device") && rest.hasNext()) {
        sorted.add(rest.next());
      } else if ((flag.equals("-Xlinker") || flag.equals("-Xoffload-linker")) && rest.hasNext()) {
        sorted.linker.add(rest.next());
      } else if (flag.equals("-Xcuda-ptxas") && rest.hasNext()) {
        sorted.assembler.add(rest.next());
      } else if (WITH_VALUE.contains(flag) && rest.hasNext()) {
        List<String> pair = List.of(flag, rest.next());
        sorted.frontEnd.addAll(pair);
        if (flag.equals("-mllvm")) {
          sorted.backEnd.addAll(pair);
        }
      } else {
        sorted.add(flag);
      }
    }
    return sorted;
  }

  /** The flags for a build with host code, where profile options are confined to the host. */
  static List<String> confineProfilesToHost(List<String> flags) {
    List<String> confined = new ArrayList<>();
    String previous = "";
    for (String flag : flags) {
      if (!HOST_PROFILE.matcher(flag).matches() || previous.equals("-Xarch_host")) {
        confined.add(flag);
      } else if (previous.startsWith("-X")) {
        confined.remove(confined.size() - 1);
      } else {
        confined.addAll(List.of("-Xarch_host", flag));
      }
      previous = flag;
    }
    return confined;
  }

  boolean has(String flag) {
    return frontEnd.contains(flag);
  }

  /** What follows this prefix, such as {@code --cuda-path=}, in the last flag that has it. */
  Optional<String> value(String prefix) {
    return frontEnd.stream()
        .filter(flag -> flag.startsWith(prefix))
        .reduce((earlier, later) -> later)
        .map(flag -> flag.substring(prefix.length()));
  }

  private void add(String flag) {
    if (HOST_PROFILE.matcher(flag).matches()) {
      hostOnly.add(flag);
    } else if (flag.startsWith("-Wl,")) {
      linker.addAll(List.of(flag.substring("-Wl,".length()).split(",", -1)));
    } else if (!IMPLIED.matcher(flag).matches()) {
      frontEnd.add(flag);
      if (BACK_END.matcher(flag).matches()) {
        backEnd.add(flag);
      }
    }
  }
}
