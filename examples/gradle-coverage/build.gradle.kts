// The Maven example's sources, built with Gradle. docs/build-tools.md says how to run it.
plugins { java }

val sources = file("../maven-coverage/src")
sourceSets.main { java.srcDir(sources.resolve("main/java")) }
sourceSets.test { java.srcDir(sources.resolve("test/java")) }

repositories {
    maven(findProperty("offloadprof-repository") ?: file("../../dist/repository"))
    mavenCentral()
}

val offloadprof by configurations.creating
val mockGpu by configurations.creating
dependencies {
    implementation("net.java.dev.jna:jna:5.19.1")
    mockGpu("dev.offloadprof:offloadprof-mock-gpu:0.1.0")
    offloadprof("dev.offloadprof:offloadprof-all:0.1.0")
    testImplementation("dev.offloadprof:offloadprof-junit:0.1.0")
    testImplementation("org.junit.jupiter:junit-jupiter:6.1.3")
    testRuntimeOnly("org.junit.platform:junit-platform-launcher")
}

val gpu = findProperty("gpu") ?: "gfx1100"
val kernels = fileTree(sources.resolve("main/kernels")) { include("**/*.cu", "**/*.hip") }
val images = file("build/kernels")
val profiles = file("build/offloadprof")

val coverageKernels by tasks.registering(JavaExec::class) {
    classpath = offloadprof
    args("compile", "--coverage", "--offload-arch=$gpu", "-o", "$images/kernels.image")
    args("-nogpuinc") // These kernels need no SDK. Leave this out to use ROCm or the CUDA toolkit.
    args(kernels.sorted())
    inputs.files(kernels)
    outputs.dir(images)
}

tasks.test {
    useJUnitPlatform()
    classpath = files(coverageKernels) + classpath
    jvmArgs(
        "--enable-native-access=ALL-UNNAMED",
        "-javaagent:${offloadprof.singleFile}=file=$profiles/tests-%m.profraw",
    )
    outputs.dir(profiles)
    doFirst { profiles.deleteRecursively() }
}

// With -Pmock, for a machine with no GPU: a mock runs the same kernels on the CPU.
if (hasProperty("mock")) {
    val mock = file("build/offloadprof-mock")
    val prepareMock by tasks.registering(JavaExec::class) {
        classpath = mockGpu
        mainClass = "dev.offloadprof.mock.Main"
        args(mock, "prepare")
    }
    coverageKernels {
        dependsOn(prepareMock)
        environment("OFFLOADPROF_ON_FINAL_IR", "$mock/host-copy")
        outputs.dir("$mock/host-copies")
    }
    tasks.test { jvmArgs("-agentpath:$mock/libmockgpu.so=$gpu") }
}

val kernelReport by tasks.registering(JavaExec::class) {
    dependsOn(tasks.test)
    classpath = offloadprof
    args("report", "--format", "html", "-o", "build/reports/offloadprof", profiles)
}

val kernelCheck by tasks.registering(JavaExec::class) {
    dependsOn(kernelReport)
    classpath = offloadprof
    args("check", "--min-line", "100", profiles)
}

tasks.check { dependsOn(kernelCheck) }
