// LLVM 23's own profile reader and writer, called without LLVM headers.
// Tied to conda-forge libllvm23 23.1.3 (x86-64): the record layout and KIND_OFFSET were read from
// its code.
//   profdata23 show FILE...  |  profdata23 text FILE...  |  profdata23 merge OUT FILE...
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <functional>
#include <string>
#include <vector>
namespace llvm {
struct Error {
  void *p;
  ~Error() {}
};
} // namespace llvm
using llvm::Error;
struct Owned {
  void *p;
  ~Owned() {}
};
struct Expected {
  void *p;
  unsigned char failed;
  ~Expected() {}
};
struct Record {
  std::vector<uint64_t> counts;
  std::vector<uint8_t> bitmap;
  std::vector<uint64_t> uniform;
  std::vector<uint8_t> uniformBits;
  uint16_t wave = 0;
  void *values = nullptr;
  const char *name = nullptr;
  size_t nameLen = 0;
  uint64_t hash = 0;
};
static_assert(sizeof(Record) == 0x88);
struct FnRef {
  void (*f)(intptr_t, Error);
  intptr_t c;
};
const size_t KIND_OFFSET = 0x1498; // InstrProfWriter::ProfileKind, first load in writeText
extern "C" {
int LLVMCreateMemoryBufferWithContentsOfFile(const char *, void **, char **);
const char *LLVMGetBufferStart(void *);
size_t LLVMGetBufferSize(void *);
char *LLVMGetErrorMessage(void *);
void LLVMGetVersion(unsigned *, unsigned *, unsigned *);
}
Expected create(Owned, void *, void *, int, std::function<void(Error)>) asm(
    "_ZN4llvm15InstrProfReader6createESt10unique_ptrINS_12MemoryBufferESt14default_deleteIS2_"
    "EEPKNS_19InstrProfCorrelatorEPKNS_6object14BuildIDFetcherENS6_"
    "18ProfCorrelatorKindESt8functionIFvNS_5ErrorEEE");
void newWriter(void *, bool, uint64_t, uint64_t, bool, uint64_t, bool, bool,
               unsigned) asm("_ZN4llvm15InstrProfWriterC1EbmmbNS_7memprof14IndexedVersionEbbj");
void addRecord(void *, Record &, uint64_t,
               FnRef) asm("_ZN4llvm15InstrProfWriter9addRecordEONS_20NamedInstrProfRecordEmNS_"
                          "12function_refIFvNS_5ErrorEEEE");
Error writeText(void *, void *) asm("_ZN4llvm15InstrProfWriter9writeTextERNS_14raw_fd_ostreamE");
Owned writeBuffer(void *) asm("_ZN4llvm15InstrProfWriter11writeBufferEv");
void *outs() asm("_ZN4llvm4outsEv");
extern void *rawVtable[] asm("_ZTVN4llvm18RawInstrProfReaderImEE");
static int status;
static void report(const char *what, const char *m) {
  fprintf(stderr, "%s: %s\n", what, m);
  status = 1;
}
template <class F>
F method(void *obj, const char *name) { // slot found by name in the raw reader's vtable
  for (int i = 0; i < 20; i++) {
    Dl_info d;
    if (dladdr(rawVtable[2 + i], &d) && d.dli_sname && strstr(d.dli_sname, name))
      return (F)(*(void ***)obj)[i];
  }
  report("no such method", name);
  exit(2);
}
template <class T> void list(const char *k, std::vector<T> &v) {
  if (v.empty())
    return;
  printf(" %s=[", k);
  for (size_t i = 0; i < v.size(); i++)
    printf("%s%llu", i ? "," : "", (unsigned long long)v[i]);
  printf("]");
}
int main(int c, char **v) {
  unsigned a, b, p;
  LLVMGetVersion(&a, &b, &p);
  if (a != 23 || b != 1 || p != 3) {
    report("error", "layout was checked for LLVM 23.1.3 only");
    return 2;
  }
  std::string mode = c > 1 ? v[1] : "";
  int first = mode == "merge" ? 3 : 2;
  if (c <= first || (mode != "show" && mode != "text" && mode != "merge")) {
    report("usage", "show FILE... | text FILE... | merge OUT FILE...");
    return 2;
  }
  char *w = (char *)calloc(1, 1 << 16);
  newWriter(w, false, 0, 0, false, 3, false, false, 0);
  for (int i = first; i < c; i++) {
    void *buf;
    char *msg;
    if (LLVMCreateMemoryBufferWithContentsOfFile(v[i], &buf, &msg)) {
      report(v[i], msg);
      return 1;
    }
    Expected e = create(Owned{buf}, nullptr, nullptr, 0,
                        [](Error x) { report("warning", LLVMGetErrorMessage(x.p)); });
    if (e.failed & 1) {
      report(v[i], LLVMGetErrorMessage(e.p));
      return 1;
    }
    void *r = e.p;
    uint32_t kind = method<uint32_t (*)(void *)>(r, "getProfileKind")(r),
             &wk = *(uint32_t *)(w + KIND_OFFSET);
    if (wk && wk != kind && mode != "show") {
      report(v[i], "profile kinds differ");
      return 1;
    }
    wk = kind;
    if (mode == "show")
      printf("version=%#llx kind=%#x\n",
             (unsigned long long)method<uint64_t (*)(void *)>(r, "getVersion")(r), kind);
    auto next = method<Error (*)(void *, Record &)>(r, "readNextRecord");
    for (;;) {
      Record rec;
      Error x = next(r, rec);
      if (x.p) {
        char *m = LLVMGetErrorMessage(x.p);
        if (strcasecmp(m, "end of file")) {
          report(v[i], m);
          return 1;
        }
        break;
      }
      if (mode != "show") {
        addRecord(w, rec, 1,
                  {[](intptr_t, Error x) { report("merge", LLVMGetErrorMessage(x.p)); }, 0});
        continue;
      }
      printf("%.*s hash=%#llx wave=%u", (int)rec.nameLen, rec.name, (unsigned long long)rec.hash,
             rec.wave);
      list("counts", rec.counts);
      list("bitmap", rec.bitmap);
      list("uniform", rec.uniform);
      list("uniformBits", rec.uniformBits);
      puts("");
    }
  }
  if (mode == "text") {
    Error x = writeText(w, outs());
    if (x.p)
      report("text", LLVMGetErrorMessage(x.p));
  }
  if (mode == "merge") {
    Owned o = writeBuffer(w);
    FILE *f = o.p ? fopen(v[2], "wb") : nullptr;
    if (!f || fwrite(LLVMGetBufferStart(o.p), LLVMGetBufferSize(o.p), 1, f) != 1 || fclose(f))
      report(v[2], "cannot write");
  }
  return status;
}
