# shellcheck shell=bash
# What both hook.sh and unhook.sh need before they start Node.

# From the header that scripts.ts writes.
declare _home _libraries
declare -a _unsafe _folders

# A project's settings can set any variable, and these would load its code into Node.
unset "${_unsafe[@]}" "${!LD_@}" "${!DYLD_@}"
if [[ $_libraries ]]; then
  export LD_LIBRARY_PATH=$_libraries
fi

# Adds the folders of nvm, fnm, mise, asdf and Volta to those where Node or Curfew may be.
_add_version_managers() {
  _folders+=(
    "$_home"/.nvm/versions/node/*/bin
    "$_home"/.local/share/fnm/node-versions/*/installation/bin
    "$_home/Library/Application Support"/fnm/node-versions/*/installation/bin
    "$_home"/.local/share/mise/installs/node/*/bin
    "$_home"/.asdf/installs/nodejs/*/bin
    "$_home"/.volta/bin
  )
}
