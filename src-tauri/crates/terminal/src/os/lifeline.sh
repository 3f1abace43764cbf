# Waits for Patchbay to close its input without warning, and then kills what Patchbay started.
# $1 starts the mark of each tool's process. Each line of input replaces one list.
trap '' HUP INT TERM
while read -r name list; do
  case $name in
    groups) groups=$list ;;
    sessions) sessions=$list ;;
    tags) tags=$list ;;
  esac
done

# The processes whose mark starts with a match of the pattern.
marked() {
  if [ -d /proc/self ]; then
    grep -lszE "^PATCHBAY_RUN=($1)" /proc/[0-9]*/environ | cut -d/ -f3
  else
    ps -AEww -o pid= -o command= | grep -E " PATCHBAY_RUN=($1)" | awk '{ print $1 }'
  fi
}

of_terminals() {
  marked "$marks"
  grep -lsE "\) [^Z] [0-9]+ [0-9]+ ($ours) [^)]*\$" /proc/[0-9]*/stat | cut -d/ -f3
}

for group in $groups; do kill -s KILL -- "-$group"; done
kill -s KILL $(marked "$1")

marks="$1|agents-$1" ours=none
for tag in $tags; do marks="$marks|$tag"; done
for session in $sessions; do
  # The id of a shell that exited long ago may have gone to a stranger.
  environment=/proc/$session/environ
  if grep -qsz "^PATCHBAY_OWNER=$1" "$environment" || ! grep -qsv '^[0-9]* (.*) Z' "/proc/$session/stat" ||
    { [ -r "$environment" ] && ! grep -qs . "$environment"; }; then
    ours="$ours|$session"
  fi
done

# As when Patchbay quits: a hang-up, and a moment for shells to save their history and editors their text.
left=$(of_terminals)
kill -s HUP $left
kill -s CONT $left
for _ in 1 2 3 4 5 6; do
  [ -n "$left" ] || exit
  sleep 0.2
  left=$(of_terminals)
done
# More may be started while these are killed.
for _ in 1 2 3 4 5 6 7 8 9 10; do
  [ -n "$left" ] || exit
  kill -s KILL $left
  left=$(of_terminals)
done
