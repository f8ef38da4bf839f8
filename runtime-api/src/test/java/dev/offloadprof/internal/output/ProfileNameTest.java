package dev.offloadprof.internal.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileNameTest {
  @ParameterizedTest
  @CsvSource({
    "app.profraw, false, app.amdgcn-amd-amdhsa.12.profraw",
    "app.v2.prof, false, app.v2.amdgcn-amd-amdhsa.12.prof",
    "app, false, app.amdgcn-amd-amdhsa.12.profraw",
    ".hidden, false, .hidden.amdgcn-amd-amdhsa.12.profraw",
    "a+(b).profraw, true, gfx942.12.a+(b).profraw"
  })
  void aNameKnowsItsOwnFiles(String given, boolean startsWithProcessor, String expected) {
    ProfileName name = new ProfileName(Path.of("p", given), startsWithProcessor);

    assertThat(name.member(12, "gfx942", "amdgcn-amd-amdhsa")).isEqualTo(Path.of("p", expected));
    assertThat(expected).matches(name.members());
    assertThat(name.note("0123456789abcdef").getFileName().toString()).matches(name.members());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "app.profraw",
        "app.x.amdgcn-amd-amdhsa.0.profraw",
        "myapp.amdgcn-amd-amdhsa.0.profraw",
        "app.amdgcn-amd-amdhsa.0.prof",
        "app.amdgcn-amd-amdhsa.0.profraw.unmerged",
        "app.monday.0.profraw",
        "gfx942.0.x.app.profraw"
      })
  void andNoOtherFile(String file) {
    assertThat(file).doesNotMatch(new ProfileName(Path.of("app.profraw"), false).members());
  }
}
