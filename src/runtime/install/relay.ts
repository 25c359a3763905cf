// The part of the shim that hands a call to the daemon: see src/runtime/daemon/protocol.ts. Starting any program would take
// longer than the whole call, so a usual payload meets only builtins. Bash 3.2 lacks `read -N`, and then uses `cat`.
import { shellQuoted as quoted } from '../../base/text.js';
import { PROTOCOL, SILENCE_SECONDS } from '../../state/installation/daemon-files.js';

/** Past this, Node reads a payload so much faster than Bash that it is worth starting. */
const LARGE_BYTES = 4 * 2 ** 20;

/**
 * Defines `_relay AGENT EVENT`, which takes standard error as descriptor 4, and exits if the daemon answers. Otherwise
 * `_payload` is set if any has been read, and `_id` if the daemon may have it. A sender that a hung daemon has blocked
 * may be left running in the background.
 *
 * A FIFO is opened both ways first, which never waits, and then one way, which shows when the daemon has gone. Only
 * `exec` really closes the first: after a plain redirection, Bash keeps a copy to restore.
 */
export function relayToDaemon(cat: string): string {
  const hear = `read -r -t ${SILENCE_SECONDS}`;
  return `_relay() {
  read -r _version _pid _run _room <"$_state/daemon/address" && [[ $_version == ${PROTOCOL} ]] || return
  # The daemon must be alive and the user's, and see the same files as the agent.
  if ! [[ /proc/$_pid/ns/mnt -ef /proc/$$/ns/mnt && /proc/$$ -ef /proc/self ]]; then
    [[ ! -d /proc/self ]] && kill -0 "$_pid" || return
    _exports=$(export -p)
  fi
  local LC_ALL=C _lines=$_state/daemon/lines/$_run
  IFS= read -r -N "$_room" _payload
  case $?\${_payload+read} in
    1read) ;;
    0read)
      IFS= read -r -N ${LARGE_BYTES} _more && _payload+=$_more && return
      _large=1 _payload+=$_more ;;
    2)
      _large=1 _payload=$(${quoted(cat)})
      ((\${#_payload} <= ${LARGE_BYTES})) || return ;;
    *) return ;;
  esac
  { exec 3>&-; ${hear} -n 1 _letter; } 3<>"$_lines/free" <"$_lines/free" && {
    exec 3>&-
    ${hear} _number || return
    _id=$_run-$_letter$_number
    set -- "$_number" "$1" "$2" "$_dist" "$_policy" $$ $PPID "$_exports"
    if [[ $_large$_exports ]]; then
      printf '%s\\0' "$@" "$_payload" >"$_lines/$_letter.calls" 5>&- 4>&- &
    else
      printf '%s\\0' "$@" "$_payload" >&5
    fi
    while ${hear} _answered _code _size || return; [[ ! $_answered ]]; do :; done
    [[ $_answered == "$_number" ]] || return
    if [[ $_size ]]; then
      IFS= ${hear} -d '' _errors || return
      ((_size == 0)) || IFS= ${hear} -N "$_size" _output || (($? == 2)) || return
      IFS= ${hear} -d '' _more || return
      _output+=$_more
    fi
    printf %s "$_letter" 1<>"$_lines/free"
    [[ $_size ]] && { printf %s "$_output"; printf %s "$_errors" >&4; }
    [[ $_code ]] && exit "$_code"
  } 3<>"$_lines/$_letter.replies" <"$_lines/$_letter.replies" 5<>"$_lines/$_letter.calls"
}
`;
}
