package dev.offloadprof.compiler.internal.waves;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.compiler.internal.ir.Entity;
import dev.offloadprof.compiler.internal.ir.Entity.Kind;
import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.compiler.internal.ir.Phrase;
import dev.offloadprof.compiler.internal.ir.Token;
import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.internal.coverage.CoverageMappingReader;
import dev.offloadprof.format.internal.coverage.FunctionMapping;
import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.Map;

/** Reads a unit's coverage mapping from the constants that will become its sections. */
final class UnitMapping {
  private UnitMapping() {}

  /** By the global that holds each function's name, as an operand spells it. */
  static Map<String, FunctionMapping> read(IrModule unit) throws ProfileFormatException {
    ByteArrayOutputStream files = new ByteArrayOutputStream();
    ByteArrayOutputStream functions = new ByteArrayOutputStream();
    Map<Long, String> globals = new HashMap<>();
    for (Entity global : unit.all(Kind.GLOBAL).toList()) {
      if (global.name().startsWith("__profn_")) {
        byte[] name = global.find(UnitMapping::isString).name().getBytes(ISO_8859_1);
        globals.put(ProfileNames.nameRef(name), global.symbol().text());
      } else if (global.name().startsWith("__covrec_")) {
        append(global, functions);
      } else if (global.name().startsWith("__llvm_coverage_mapping")) {
        append(global, files);
      }
    }
    Map<String, FunctionMapping> mappings = new HashMap<>();
    CoverageMappingReader.read(files.toByteArray(), functions.toByteArray(), globals)
        .forEach(mapping -> mappings.put(mapping.name(), mapping));
    return mappings;
  }

  private static void append(Entity constant, ByteArrayOutputStream section) {
    write(constant.from("constant").before(",").last().inner(), section);
    section.writeBytes(new byte[-section.size() & 7]);
  }

  /** Each field is its type and then its value: an integer, a string, or more fields. */
  private static void write(Phrase fields, ByteArrayOutputStream section) {
    for (Phrase field : fields.split()) {
      Token value = field.last();
      if (isString(value)) {
        section.writeBytes(value.name().getBytes(ISO_8859_1));
      } else if (field.get(0).is("i32", "i64")) {
        long number = Long.parseLong(value.text());
        for (int bit = 0; bit < (field.get(0).is("i32") ? 32 : 64); bit += 8) {
          section.write((int) (number >>> bit));
        }
      } else {
        write(value.inner(), section);
      }
    }
  }

  private static boolean isString(Token token) {
    return token.text().startsWith("c\"");
  }
}
