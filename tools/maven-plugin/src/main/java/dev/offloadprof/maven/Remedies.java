package dev.offloadprof.maven;

/** The reports' messages name options of the command line, which a POM spells otherwise. */
final class Remedies {
  private Remedies() {}

  static String forMaven(String message) {
    return message
        .replace(" --instrument=coverage", " the option <instrument> set to coverage")
        .replace(" --object", " <objects>")
        .replace(" --source-root", " <sourceRoots>")
        .replace(" --exclude", " <excludes>")
        .replace(" pass --allow-missing-sources", " set <allowMissingSources>")
        .replace("\"offloadprof compile --coverage\"", "<mode>coverage</mode>");
  }
}
