#!/usr/bin/env bash
# Checks the packages from outside the checkout, as docs/install.md tells users to use them: first
# those in dist/, then those of a fresh clone, which must be the same byte for byte.
# Commit, run ./dev package, and then ./dev exec tools/packaging/check-packages.sh. It takes some minutes.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
  echo "check-packages: $*" >&2
  exit 1
}

# A new local repository, which borrows other projects' artifacts from the user's and never ours.
maven() {
  mvn --batch-mode --quiet --global-settings "$work/settings.xml" \
    -Dmaven.repo.local="$PWD/local-repository" "$@"
}
cache="<id>cache</id><url>file://$HOME/.m2/repository</url>
  <releases><checksumPolicy>ignore</checksumPolicy></releases>"
[[ -d ~/.m2/repository/dev/offloadprof ]] && cache='<id>none</id><url>file:///nonexistent</url>'
cat > "$work/settings.xml" << END
<settings>
  <profiles><profile>
    <id>cache</id>
    <repositories><repository>$cache</repository></repositories>
    <pluginRepositories><pluginRepository>$cache</pluginRepository></pluginRepositories>
  </profile></profiles>
  <activeProfiles><activeProfile>cache</activeProfile></activeProfiles>
</settings>
END

# main_job CHECKOUT FOLDER: compiles, runs and reports, with Maven and then with the archive.
main_job() (
  local dist=$1/dist
  cp -r "$1/examples/maven-coverage" "$2"
  cd "$2"
  rm -rf target
  maven -Pmock -Doffloadprof-repository="file://$dist/repository" verify
  grep -qx 'DA:6,2' target/site/offloadprof/lcov.info || fail "Maven's report is wrong"

  mkdir bin run
  tar -xzf "$dist"/offloadprof-*.tar.gz
  ln -s "$PWD"/offloadprof-*/bin/* bin/
  export MOCK_GPU_FOLDER=$PWD/mock
  bin/offloadprof-mock bin/offloadprof compile --coverage -nogpuinc --offload-arch=gfx1100 \
    -o run/kernels.image "$PWD/src/main/kernels/clamp.cu"
  bin/offloadprof-mock java --enable-native-access=ALL-UNNAMED \
    -javaagent:"$(echo offloadprof-*/lib/offloadprof.jar)=file=profiles/app.profraw" \
    -cp "run:target/clamp-1.0.jar:$(echo local-repository/net/java/dev/jna/jna/*/*.jar)" \
    example.Clamp -3 -2 -1 7 300
  bin/offloadprof report --format lcov -o lcov.info profiles
  grep -qx 'DA:6,3' lcov.info || fail "the launcher's report is wrong"
)

[[ -d $root/dist/repository ]] || fail 'dist/ has no packages. Run ./dev package.'
for pom in "$root"/dist/repository/dev/offloadprof/*/*/*.pom; do
  [[ $pom != *test-support* && $pom != *examples* ]] || fail "$pom only serves the tests"
  [[ $pom == */offloadprof-all/* ]] && continue # It has no source of its own.
  for extra in sources javadoc; do
    [[ ! -f ${pom%.pom}.jar || -f ${pom%.pom}-$extra.jar ]] || fail "$pom has no $extra jar"
  done
done

echo '== The packages in dist/'
main_job "$root" "$work/from-dist"

echo '== A fresh clone'
git clone --quiet "file://$root" "$work/clone"
OFFLOADPROF_TOOLCHAIN=${OFFLOADPROF_TOOLCHAIN:-$root/.toolchain} "$work/clone/dev" package
main_job "$work/clone" "$work/from-clone"

diff --recursive --brief "$root/dist" "$work/clone/dist" || fail 'the two builds differ'
echo "Both ran the main job, and their $(find "$root/dist" -type f | wc -l) files are identical."
