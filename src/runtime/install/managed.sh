# shellcheck shell=bash
# The script that machine-wide settings name. It hands each event to the user's own hook script, which keeps the log
# and the checkpoints in their home folder, and sets that script up on first use.

# From the header that managed.ts writes.
declare _node _cli _path _libraries
declare -a _gates _options

# A project's settings can set HOME, so the account's own folder comes first. Without HOME, Bash looks that up.
_given=$HOME
unset HOME
_home=~
[[ $_given ]] && export HOME=$_given
[[ ! -O $_home/.curfew/bin/hook && $_given == /* ]] && _home=$_given
_hook=$_home/.curfew/bin/hook

# A script from before this one has not taken up the administrator's policy.
if [[ ! $_hook -nt $0 ]]; then
  /usr/bin/env -i HOME="$_home" PATH="$_path" CI="$CI" ${_libraries:+"LD_LIBRARY_PATH=$_libraries"} \
    "$_node" "$_cli" install-hook --set-up "${_options[@]}" </dev/null >/dev/null || _hook=
fi
[[ -x $_hook ]] && exec "$_hook" "$1" "$2"

_problem="Curfew is hooked into this agent for the whole machine, and could not be set up in $_home"
_fix="The user can run \`curfew doctor\`. An administrator can run \`curfew install-hook --managed\` again"
for _gate in "${_gates[@]}"; do
  if [[ $_gate == "$1 $2" ]]; then
    echo "$_problem, so every tool call is refused. $_fix." >&2
    exit 2
  fi
done
[[ $2 == [sS]essionStart ]] || exit 0
echo "$_problem. $_fix." >&2
exit 1
