# shellcheck shell=bash
# Inside the sandbox the state folder is hidden, and this script stands at the hook's path. It can only pass a payload
# on. Fields end with a NUL both ways: secret, agent, event and payload out; exit code, output and errors back.

# From the header that service.ts writes.
declare _port _secret _limit _timeout
declare -a _gates

# Sizes count bytes, and a server that hangs up must not end the script.
LC_ALL=C
trap '' PIPE

unset _payload
IFS= read -r -N "$_limit" _payload
if exec 3<>"/dev/tcp/127.0.0.1/$_port" &&
  printf '%s\0' "$_secret" "$1" "$2" "$_payload" >&3 &&
  IFS= read -r -d '' -t "$_timeout" _code <&3 &&
  IFS= read -r -d '' _output <&3 &&
  IFS= read -r -d '' _errors <&3; then
  printf %s "$_output"
  printf %s "$_errors" >&2
  exit "$_code"
fi

echo 'Curfew did not answer from outside the sandbox. The user can restart curfew run.' >&2
for _gate in "${_gates[@]}"; do
  [[ $_gate == "$1 $2" ]] && exit 2
done
# Older releases of Claude Code give a hook no arguments.
[[ -z $1 && ${#_gates[@]} -gt 0 && $_payload == *'"hook_event_name":"PreToolUse"'* ]] && exit 2
exit 1
