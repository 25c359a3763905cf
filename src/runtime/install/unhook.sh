# shellcheck shell=bash
# Removes the hooks once the package is gone, with any Node that is new enough.

# From the header that scripts.ts writes.
declare _state _node
declare -a _folders _settings

_add_version_managers
for _folder in "${_node%/*}" "${_folders[@]}"; do
  if "$_folder/node" -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null; then
    exec "$_folder/node" "$_state/bin/unhook.cjs" "$_state"
  fi
done

printf '#!/bin/sh\n' >"$_state/bin/hook"
echo "No Node.js was found to edit the agents' settings with, so the hook was emptied instead: it now lets every call through."
echo "To finish, remove the entries that name $_state/bin/hook from:"
printf '  %s\n' "${_settings[@]}"
