package dev.offloadprof.internal.output;

import dev.offloadprof.format.RawProfile;
import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.collect.ProfiledCode;
import dev.offloadprof.internal.settings.Setting;
import dev.offloadprof.internal.settings.Settings;

/**
 * The form in which one code object's profile is written.
 *
 * @param slots cells per counter in the file
 * @param savesCode whether the code object is saved beside the profile
 */
record ProfileFormat(int rawVersion, int slots, boolean savesCode) {

  /** What the code object's own compiler reads. */
  static ProfileFormat standard(ProfiledCode code) {
    return new ProfileFormat(code.instrumentation().rawVersion(), 1, true);
  }

  static ProfileFormat of(ProfiledCode code, Settings settings, Log log) {
    int slots = code.slots();
    // Slots exist in one version only.
    int version =
        slots > 1 || settings.is(Setting.RAW_VERSION, "auto")
            ? code.instrumentation().rawVersion()
            : Integer.parseInt(settings.text(Setting.RAW_VERSION));
    if (!RawProfile.fits(version, code.instrumentation().flags(), code.functions())) {
      int own = code.instrumentation().rawVersion();
      log.warn(
          ("Raw version %d has no place for the MC/DC bitmaps, vtables or loop entries of %s, so"
                  + " version %d is written. Leave the option 'raw-version' out, or build without"
                  + " them.")
              .formatted(version, code, own));
      version = own;
    }
    return new ProfileFormat(version, slots, settings.isOn(Setting.SAVE_CODE_OBJECTS));
  }

  /** Only raw v11 has a place for uniform counters. */
  boolean hasUniformSideFile() {
    return rawVersion < 11;
  }
}
