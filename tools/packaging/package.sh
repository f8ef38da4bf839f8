#!/usr/bin/env bash
# Fills dist/ from a clean build; docs/install.md lists what is in it. Run it as ./dev package.
# Its arguments are further goals and flags for Maven.
set -euo pipefail
umask 022
cd "$(dirname "$0")/../.."
dist=$PWD/dist
repository=$dist/repository
published=tools/packaging/all,tools/packaging/library,tools/packaging/bom,native-stubs/mock-gpu
published+=,tools/junit,tools/maven-plugin,tools/spark

echo 'Building...' >&2
rm -rf "$dist"
mvn --batch-mode --no-transfer-progress --quiet -Dquick -Dmaven.test.skip -Prelease \
  --projects "$published" --also-make clean package deploy:deploy "$@" \
  -DaltDeploymentRepository="dist::file:$repository" >&2
# These hold the time of the build, and only version ranges need them.
find "$repository" -name 'maven-metadata.xml*' -delete

mkdir "$dist/lib"
cp native-stubs/hooks/target/classes/dev/offloadprof/nativelib/*/liboffloadprof.so "$dist/lib"

version=$(ls "$repository/dev/offloadprof/offloadprof")
name=offloadprof-$version
stage=$dist/$name
install -D -t "$stage/bin" tools/packaging/bin/offloadprof tools/packaging/bin/offloadprof-mock
install -D -m 644 -t "$stage" LICENSE tools/packaging/THIRD-PARTY.txt
install -D -m 644 -t "$stage/lib" "$dist/offloadprof.jar" "$dist/lib/liboffloadprof.so"
install -m 644 "tools/spark/target/offloadprof-spark-$version.jar" \
  "$stage/lib/offloadprof-spark.jar"
install -m 644 "native-stubs/mock-gpu/target/offloadprof-mock-gpu-$version.jar" \
  "$stage/lib/offloadprof-mock.jar"
timestamp=$(sed -n 's|.*<project.build.outputTimestamp>\(.*\)</.*|\1|p' pom.xml)
tar --create --directory "$dist" --format=ustar --sort=name --mtime="$timestamp" \
  --owner=0 --group=0 --numeric-owner "$name" | gzip --no-name > "$dist/$name.tar.gz"
rm -r "$stage"

printf '%s\n' "$dist/offloadprof.jar" "$dist/$name.tar.gz" "$repository" "$dist/lib/liboffloadprof.so"
