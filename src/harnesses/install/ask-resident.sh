# shellcheck shell=sh
# shellcheck disable=SC2034,SC2154 # It shares its variables with launcher.sh, of which it is a part.

# The resident answers in place of a new Node. It is only quicker: whenever ask_resident returns, Node answers.
# The two talk through regular files, which a sandboxed agent cannot write, and wake each other with SIGURG, which does
# nothing to a program that has got one of their ids. Time is counted in naps of a tenth of a second.
longest_silence=10
longest_wait=215
largest_payload=131072

resident_is_running() {
  if [ -d /proc/self/cwd ]; then
    # shellcheck disable=SC3013 # Every sh has -ef.
    [ "/proc/$resident/cwd" -ef "$mailbox" ]
  else
    kill -0 "$resident"
  fi
}

# It must not wake later, and record the call a second time.
end_resident() {
  rm -f "$run/current"
  [ -d /proc/self/cwd ] || ps -ww -p "$resident" -o command= | grep -qF "$run" || return
  kill -s KILL "$resident"
}

nap() {
  sleep 0.1 >/dev/null 4>&- 5>&- &
  timer=$!
  [ -z "$woken" ] || kill -s KILL "$timer"
  # The signal cuts a wait short. The timer must still be collected, as nothing else in a container might.
  until wait; do :; done
  timer='' woken=''
}

read_progress() {
  while IFS= read -r piece <&4; do
    line=$line$piece
    case $line in
      'began '*) attempt=${line#* } silence=0 ;;
      working) silence=0 ;;
      'silent '[012] | 'answered '[012] | declined) outcome=$line ;;
    esac
    line=''
  done
  line=$line$piece
}

await_resident() {
  silence=0 line=''
  while [ -z "$outcome" ]; do
    nap
    naps=$((naps + 1)) silence=$((silence + 1))
    resident_is_running || outcome=gone
    read_progress
    if [ "$silence" -ge "$longest_silence" ] || [ "$naps" -ge "$longest_wait" ]; then
      [ -n "$outcome" ] && break
      end_resident
      nap
      outcome=gone
      read_progress
    fi
  done
}

# It stays here too, in case the disk is full. Of a large one only the start is read, and Node reads on.
read_payload() {
  payload='' has_payload=yes
  # Bash 4.1 and later can do it without starting a program. Every other shell refuses the option.
  # shellcheck disable=SC3045
  IFS= read -r -N "$largest_payload" payload
  [ -n "$payload" ] || payload=$(dd bs=4096 count=32)
}

# A killed launcher may have left files under this process id.
open_call() {
  set -C
  [ ! -e "$mailbox/$$.call" ] && [ ! -e "$mailbox/$$.reply" ] &&
    true >"$mailbox/$$.reply" 3>"$mailbox/$$.call" &&
    command exec 5<"$mailbox/$$.reply" 4<>"$mailbox/$$.call"
}

# Hands the call over, and waits. False if there is no resident to take it.
call_resident() {
  generation=''
  # shellcheck disable=SC3067 # Every sh has -O.
  [ -f "$run/current" ] && [ -O "$run/current" ] && IFS= read -r generation <"$run/current"
  resident=${generation%-*} mailbox=$run/$generation
  case $resident in '' | 0* | *[!0-9]*) return 1 ;; esac
  [ -d "$mailbox" ] && resident_is_running || return 1

  read_payload

  # A harness may have left the signal blocked, and then each answer would be noticed late.
  woken='' timer=''
  trap 'woken=yes; [ -z "$timer" ] || kill -s KILL "$timer"' URG
  kill -s URG $$
  [ -n "$woken" ] || return 0
  woken=''

  [ "${#payload}" -lt "$largest_payload" ] && open_call || return 0
  printf '%s\0' "$PWD" "$user_home" "$CLAUDE_PROJECT_DIR" "$CLAUDE_CODE_ENTRYPOINT" "$payload" $# "$@" >&4 &&
    kill -s URG "$resident" && await_resident
  case $outcome in
    silent* | answered* | declined) ;;
    *) rm -f "$mailbox/$$.call" "$mailbox/$$.reply" ;;
  esac
  [ "$outcome" != gone ]
}

ask_resident() {
  outcome='' LC_ALL=C TMOUT=0
  # The shell's own complaints are not for the harness, and Bash reports a killed timer at a time of its choosing.
  command exec 7>&2 2>/dev/null || return
  call_resident "$@" || starts_resident=yes
  case $outcome in
    silent* | answered*)
      IFS= read -r errors <&5 && printf %b "$errors" >&7
      [ "${outcome% *}" = silent ] || cat <&5 2>&7 || exit 2
      exit "${outcome#* }"
      ;;
  esac
  exec 2>&7 7>&-
}
