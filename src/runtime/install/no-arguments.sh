# shellcheck shell=bash
# The start of the hook script. Claude Code before 2.1.139 leaves out an entry's arguments, and so do the editors that
# run its hooks, so the payload has to name the event. One that names none is taken for a call.

# From the header that scripts.ts writes.
declare _cat

# hook.sh counts its deadline from here, whatever the environment says.
SECONDS=0

if (($# == 0)); then
  _input=$("$_cat")
  _pattern='"hook_event_name" *: *"([A-Za-z]+)"'
  set -- claude PreToolUse
  [[ $_input =~ $_pattern ]] && set -- claude "${BASH_REMATCH[1]}"
  exec < <(printf %s "$_input")
fi
