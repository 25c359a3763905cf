# shellcheck shell=bash
# The first part of the hook script, when there should be a daemon. It hands the call over, and exits with the answer.
# If anything goes wrong, the script goes on to hook.sh. src/runtime/daemon/protocol.ts describes the messages.
#
# Starting any program would take longer than the whole call, so a usual payload meets only builtins.
#
# It leaves `_payload` set if any of the payload has been read, and `_id` if the daemon may have the call. A sender that
# a hung daemon has blocked may be left running in the background.

# From the header that scripts.ts writes.
declare _state _node _dist _policy _cat _protocol _timeout _limit

# The daemon must be alive and the user's, and see the same files as the agent.
_find_daemon() {
  read -r _version _pid _run _capacity <"$_state/daemon/address" || return
  [[ $_version == "$_protocol" ]] || return
  [[ /proc/$_pid/ns/mnt -ef /proc/$$/ns/mnt && /proc/$$ -ef /proc/self ]] && return
  [[ ! -d /proc/self ]] || return
  kill -0 "$_pid" || return
  # Without /proc, the daemon cannot read this script's environment for itself.
  _exports=$(export -p)
}

# Fails if the payload is over the limit. Sets `_large` if it may not fit in a FIFO's buffer.
_read_payload() {
  IFS= read -r -N "$_capacity" _payload
  case $? in
    # The input ended. After a read error, the variable is not set.
    1) [[ ${_payload+set} ]] ;;
    # There is more.
    0)
      _large=1
      IFS= read -r -N "$_limit" _more
      _status=$?
      _payload+=$_more
      ((_status != 0))
      ;;
    # Bash 3.2 has no `read -N`.
    2)
      _large=1
      _payload=$("$_cat")
      ((${#_payload} <= _limit))
      ;;
    *) return 1 ;;
  esac
}

# Standard input is the FIFO of free slots.
_take_slot() {
  exec 3>&-
  read -r -t "$_timeout" -n 1 _slot
}

# Standard input is the slot's FIFO of replies, and descriptor 5 its FIFO of calls. Fails unless the whole reply came.
_exchange() {
  exec 3>&-
  read -r -t "$_timeout" _number || return
  _id=$_run-$_slot$_number

  set -- "$_number" "$1" "$2" "$_dist" "$_policy" $$ $PPID "$_exports"
  if [[ $_large || $_exports ]]; then
    # This write can block, and only reads have a timeout.
    printf '%s\0' "$@" "$_payload" >"$_fifos/$_slot.calls" 5>&- 4>&- &
  else
    printf '%s\0' "$@" "$_payload" >&5
  fi

  # An empty line is a heartbeat.
  _answered=
  until [[ $_answered ]]; do
    read -r -t "$_timeout" _answered _code _size || return
  done
  [[ $_size ]] || return 0

  IFS= read -r -t "$_timeout" -d '' _errors || return
  # Reading by size is quicker. Bash 3.2 cannot, fails with 2, and leaves it all to the next read.
  if ((_size > 0)); then
    IFS= read -r -t "$_timeout" -N "$_size" _output || (($? == 2)) || return
  fi
  IFS= read -r -t "$_timeout" -d '' _more || return
  _output+=$_more
}

# Descriptor 4 is the agent's standard error.
_relay() {
  _find_daemon || return
  # Sizes count bytes.
  local LC_ALL=C _fifos=$_state/daemon/lines/$_run
  _read_payload || return

  # A FIFO is opened both ways as descriptor 3, which never waits, and then one way, which shows when the daemon has
  # gone. Each function closes 3 with `exec`, because after a plain redirection Bash keeps a copy to restore.
  # shellcheck disable=SC2094
  _take_slot 3<>"$_fifos/free" <"$_fifos/free" || return
  # shellcheck disable=SC2094
  _exchange "$1" "$2" 3<>"$_fifos/$_slot.replies" <"$_fifos/$_slot.replies" 5<>"$_fifos/$_slot.calls" || return
  [[ $_answered == "$_number" ]] || return

  # The slot goes back first: if the agent has stopped listening, printing ends this script.
  printf %s "$_slot" 1<>"$_fifos/free"
  if [[ $_size ]]; then
    printf %s "$_output"
    printf %s "$_errors" >&4
  fi
  # A reply without an exit code declines the call.
  [[ $_code ]] && exit "$_code"
}

# The relay uses up the payload, so it runs only where Node can take over.
if [[ -x $_node && -f $_dist/hook.cjs ]]; then
  _relay "$1" "$2" 4>&2 2>/dev/null
fi
