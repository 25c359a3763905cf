# shellcheck shell=bash
# The last part of the hook script, for a call that no daemon answered. It is called as `hook AGENT EVENT`.

# From the header that scripts.ts writes, and from relay.sh.
declare _state _node _dist _policy _home _path _cat _daemon _ending _payload _id
declare -a _gates _folders

# The exit code if Curfew cannot run: 2 refuses a tool call, 1 warns the user, and 0 says nothing. hook.cjs reads it too.
export _failure=0
[[ $2 == [sS]essionStart ]] && _failure=1
for _gate in "${_gates[@]}"; do
  [[ $_gate == "$1 $2" ]] && _failure=2
done

# Node runs an empty or cut-off file without complaint, and the agent would take its silence for a pass.
_is_whole() {
  local _source
  IFS= read -r -d '' _source <"$1"
  [[ $_source == *"$_ending"$'\n' ]]
}

# Node cannot time itself out while it is stuck in the system, and some agents run a call whose hook is late. They all
# refuse one whose hook was killed. The watchdog's input ends when Node does. Bash 3.2 has no status for a timeout.
_deadline=50
_start_watchdog() {
  exec 9> >(
    exec >/dev/null 2>&1
    read -r -t $((SECONDS < _deadline ? _deadline - SECONDS + 1 : 1))
    ((SECONDS >= _deadline)) && kill -KILL $$
  )
}

if [[ -x $_node ]] && _is_whole "$_dist/hook.cjs" 2>/dev/null; then
  _command=("$_node" "$_dist/hook.cjs" "$_state" "$_policy" "$1" "$2")
  # End the relay's sender, if it left one.
  [[ ${_payload+set} ]] && { kill -KILL %% && wait %%; } 2>/dev/null
  ((_failure == 2)) && _start_watchdog
  # The parent's process id tells the hook that there should be a daemon.
  [[ ${_payload+set} ]] || exec "${_command[@]}" ${_daemon:+"$PPID"}

  # Node gets what the relay read, and the rest.
  # shellcheck disable=SC2086 # Without an id, there is no argument.
  exec "${_command[@]}" $PPID $_id < <(exec 2>/dev/null 9>&-; printf %s "$_payload"; exec "$_cat")
fi

# Node or the package has moved, or is damaged. Whichever copy of Curfew still runs rewrites this script.
_relink_with() {
  /usr/bin/env -i HOME="$_home" CURFEW_HOME="$_state" PATH="$_folder:$_path" \
    "$@" install-hook --relink </dev/null >/dev/null 2>&1
}

_relink() {
  _add_version_managers
  for _folder in "${_folders[@]}"; do
    [[ -x $_folder/curfew ]] && _relink_with "$_folder/curfew" && return
    [[ -x $_folder/node && -f $_dist/cli.cjs ]] && _relink_with "$_folder/node" "$_dist/cli.cjs" && return
  done
  return 1
}

# The new script gets one try, and needs the payload unread.
if [[ $3 != relinked && ! ${_payload+set} ]] && _relink; then
  exec "$_state/bin/hook" "$1" "$2" relinked
fi

# Claude Code shows only the start of this, so the way out comes early.
_problem="Curfew's package or Node.js is gone or damaged"
_fix="The user can run $_state/bin/unhook to remove its hooks, or reinstall it and run \`curfew install-hook\`."
case $_failure in
  2) echo "$_problem, so every tool call is refused. $_fix" >&2 ;;
  1) echo "$_problem. $_fix" >&2 ;;
esac
exit "$_failure"
