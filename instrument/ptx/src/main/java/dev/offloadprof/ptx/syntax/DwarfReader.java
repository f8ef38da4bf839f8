package dev.offloadprof.ptx.syntax;

import dev.offloadprof.codeobject.CodeObjectException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the inlined calls in DWARF 2 to 4. The numbers are those of the DWARF standard. */
final class DwarfReader {
  private static final int TAG_INLINED_SUBROUTINE = 0x1d;
  private static final int TAG_SUBPROGRAM = 0x2e;

  private static final int NAME = 0x03;
  private static final int LOW_PC = 0x11;
  private static final int HIGH_PC = 0x12;
  private static final int ABSTRACT_ORIGIN = 0x31;
  private static final int DECL_FILE = 0x3a;
  private static final int DECL_LINE = 0x3b;
  private static final int SPECIFICATION = 0x47;
  private static final int LINKAGE_NAME = 0x6e;
  private static final int MIPS_LINKAGE_NAME = 0x2007;

  private static final int FORM_STRING = 0x08;
  private static final int FORM_REF_ADDR = 0x10;

  /** Some forms take no bytes, so an entry's size does not bound the work on it. */
  private static final int MAX_ATTRIBUTES = 64;

  /** A call names an abstract function, which may name its declaration in a class. */
  private static final int MAX_REFERENCES = 4;

  private record Attribute(int name, int form) {}

  private record Abbreviation(long tag, List<Attribute> attributes) {}

  /** What is kept of a function or a call. What it lacks is in the entry that it refers to. */
  private static final class Entry {
    @Nullable String name;
    @Nullable String linkageName;
    @Nullable String startLabel;
    @Nullable String endLabel;
    int file;
    int line;
    long reference = -1;
  }

  private final DebugSection info;
  private final Map<Long, Abbreviation> abbreviations = new HashMap<>();
  private final Map<Long, Entry> functions = new HashMap<>();
  private final List<Entry> calls = new ArrayList<>();
  private long unitStart;
  private long version;

  DwarfReader(PtxModule module) throws CodeObjectException {
    this.info = new DebugSection(module, ".debug_info");
    readAbbreviations(new DebugSection(module, ".debug_abbrev"));
  }

  private void readAbbreviations(DebugSection table) throws CodeObjectException {
    for (long code; table.hasMore() && (code = table.variableNumber()) != 0; ) {
      long tag = table.variableNumber();
      table.skip(1); // Whether it has children, which follow it in any case.
      List<Attribute> attributes = new ArrayList<>();
      for (int name; (name = (int) table.variableNumber()) != 0; ) {
        attributes.add(new Attribute(name, (int) table.variableNumber()));
      }
      table.skip(1);
      if (attributes.size() > MAX_ATTRIBUTES) {
        throw unknownForm();
      }
      abbreviations.put(code, new Abbreviation(tag, attributes));
    }
  }

  List<InlinedCall> inlinedCalls() throws CodeObjectException {
    while (info.hasMore()) {
      readUnit();
    }
    List<InlinedCall> found = new ArrayList<>();
    for (Entry call : calls) {
      Entry origin = call;
      for (int i = 0;
          i < MAX_REFERENCES && (origin = functions.get(origin.reference)) != null;
          i++) {
        call.name = call.name == null ? origin.name : call.name;
        call.linkageName = call.linkageName == null ? origin.linkageName : call.linkageName;
        call.file = call.file == 0 ? origin.file : call.file;
        call.line = call.line == 0 ? origin.line : call.line;
      }
      String name = call.linkageName != null ? call.linkageName : call.name;
      if (name != null && call.startLabel != null && call.endLabel != null) {
        SourceLocation definition = new SourceLocation(call.file, call.line, 0, null);
        found.add(new InlinedCall(name, definition, call.startLabel, call.endLabel));
      }
    }
    return found;
  }

  private void readUnit() throws CodeObjectException {
    unitStart = info.offset();
    long end = unitStart + Integer.BYTES + info.number(Integer.BYTES);
    version = info.number(Short.BYTES);
    if (version < 2 || version > 4) {
      throw unknownForm();
    }
    info.skip(Integer.BYTES + 1); // Where the abbreviations are, and the size of an address.
    while (info.offset() < end && info.hasMore()) {
      readEntry();
    }
  }

  private void readEntry() throws CodeObjectException {
    long start = info.offset();
    long code = info.variableNumber();
    if (code == 0) {
      return; // The end of a list of children.
    }
    Abbreviation abbreviation = abbreviations.get(code);
    if (abbreviation == null) {
      throw unknownForm();
    }
    Entry entry = new Entry();
    for (Attribute attribute : abbreviation.attributes()) {
      readAttribute(attribute, entry);
    }
    if (abbreviation.tag() == TAG_SUBPROGRAM) {
      functions.put(start, entry);
    } else if (abbreviation.tag() == TAG_INLINED_SUBROUTINE) {
      calls.add(entry);
    }
  }

  private void readAttribute(Attribute attribute, Entry entry) throws CodeObjectException {
    String label = info.label();
    String text = attribute.form() == FORM_STRING ? info.string() : null;
    long number = text == null ? readNumber(attribute.form()) : 0;
    switch (attribute.name()) {
      case NAME -> entry.name = text;
      case LINKAGE_NAME, MIPS_LINKAGE_NAME -> entry.linkageName = text;
      case LOW_PC -> entry.startLabel = label;
      case HIGH_PC -> entry.endLabel = label;
      case DECL_FILE -> entry.file = (int) number;
      case DECL_LINE -> entry.line = (int) number;
      case ABSTRACT_ORIGIN, SPECIFICATION ->
          entry.reference = attribute.form() == FORM_REF_ADDR ? number : unitStart + number;
      default -> {}
    }
  }

  private long readNumber(int form) throws CodeObjectException {
    return switch (form) {
      case 0x19 -> 1; // flag_present
      case 0x0b, 0x0c, 0x11 -> info.number(1); // data1, flag, ref1
      case 0x05, 0x12 -> info.number(2); // data2, ref2
      case 0x06, 0x0e, 0x13, 0x17 -> info.number(4); // data4, strp, ref4, sec_offset
      case 0x01, 0x07, 0x14, 0x20 -> info.number(8); // addr, data8, ref8, ref_sig8
      case 0x0d, 0x0f, 0x15 -> info.variableNumber(); // sdata, udata, ref_udata
      case 0x0a -> skipBlock(info.number(1));
      case 0x03 -> skipBlock(info.number(2));
      case 0x04 -> skipBlock(info.number(4));
      case 0x09, 0x18 -> skipBlock(info.variableNumber());
      case FORM_REF_ADDR -> info.number(version == 2 ? 8 : 4);
      default -> throw unknownForm();
    };
  }

  private long skipBlock(long size) throws CodeObjectException {
    info.skip(size);
    return 0;
  }

  private static CodeObjectException unknownForm() {
    return new CodeObjectException(
        "its debug information is damaged or of an unknown form; instrument=profile needs none");
  }
}
