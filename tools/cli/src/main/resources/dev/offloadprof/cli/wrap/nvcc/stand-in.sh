#!/bin/sh
# nvcc runs this as cicc, ptxas and fatbinary. It notes the call and runs the real tool. Around the
# last of the three that the compilation needs, it has the counters put in.
tool=${0##*/}
call=$OFFLOADPROF_CALLS/$tool.$$
PATH=$OFFLOADPROF_TOOL_PATH
if [ "$tool" = cicc ]; then
  set -- "$OFFLOADPROF_CICC" "$@"
else
  set -- "$tool" "$@"
fi
printf '%s\0' "$@" > "$call" || exit

add_counters() (
  unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS # The JVM would announce them.
  LC_ALL=C.UTF-8 TMPDIR=$OFFLOADPROF_CALLS/.. exec "$OFFLOADPROF_STEP_JAVA" \
    -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Xmx"$OFFLOADPROF_STEP_HEAP" \
    -cp "$OFFLOADPROF_STEP_CLASS_PATH" "$OFFLOADPROF_STEP_CLASS" "$OFFLOADPROF_STEP_MODE" "$call"
)

if [ "$tool" != "$OFFLOADPROF_LAST_TOOL" ]; then
  exec "$@"
elif [ "$tool" = fatbinary ]; then
  case " $* " in
    *" -link "*) exec "$@" ;;
    *) add_counters && exec "$@" ;;
  esac
else
  "$@" && add_counters
fi
