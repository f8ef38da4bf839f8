package dev.offloadprof.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JCudaExampleTest {
  @Test
  void buildsAJarThatFindsJCuda(@TempDir Path folder) throws IOException {
    ExampleProject project = ExampleProject.copy("jcuda-nvrtc", folder);

    project.maven("package").succeed();

    try (JarFile jar = new JarFile(project.file("target/app.jar").toFile())) {
      Attributes manifest = jar.getManifest().getMainAttributes();
      assertThat(jar.getEntry(manifest.getValue("Main-Class").replace('.', '/') + ".class"))
          .isNotNull();
      assertThat(manifest.getValue("Class-Path").split(" "))
          .hasSize(2)
          .allSatisfy(library -> assertThat(project.file("target/" + library)).isNotEmptyFile());
    }
  }
}
