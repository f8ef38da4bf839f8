package dev.offloadprof.report.internal.input;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.format.merge.MergedProfile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/**
 * Counts, and the code objects that may have made them.
 *
 * @param hasStrangers whether some of the counts are known to be of other code than that
 */
record Pairing(MergedProfile profile, List<MappedObject> objects, boolean hasStrangers) {

  /** Goes by the profile's binary ids, as far as it and the candidates have any. */
  static Pairing among(MergedProfile profile, List<MappedObject> candidates)
      throws CodeObjectException {
    List<String> ids = profile.binaryIds();
    if (ids.isEmpty()) {
      return new Pairing(profile, List.copyOf(candidates), false);
    }
    Set<String> unexplained = new HashSet<>(ids);
    List<MappedObject> identified = new ArrayList<>();
    List<MappedObject> nameless = new ArrayList<>();
    for (MappedObject object : candidates) {
      CodeObject code = object.code;
      String buildId = HexFormat.of().formatHex(code.buildId());
      String id =
          ids.contains(buildId)
              ? buildId
              : HexFormat.of().toHexDigits(CodeObject.fingerprint(code.bytes()));
      if (ids.contains(id)) {
        identified.add(object);
        unexplained.remove(id);
      } else if (buildId.isEmpty()) {
        nameless.add(object); // Stripping or assembling gives the same code another fingerprint.
      }
    }
    if (!unexplained.isEmpty()) {
      identified.addAll(nameless);
    }
    return new Pairing(profile, identified, unexplained.size() > nameless.size());
  }
}
