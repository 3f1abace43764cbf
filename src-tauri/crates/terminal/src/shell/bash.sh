# Patchbay's integration for bash, read in place of ~/.bashrc. docs/terminals.md describes the protocol.

__patchbay_dir=$PATCHBAY_SHELL_DIR
unset PATCHBAY_SHELL_DIR

# Terminals on macOS start login shells, and that is where its users keep their settings.
if [[ $OSTYPE == darwin* ]]; then
  [[ -r /etc/profile ]] && . /etc/profile
  for __patchbay_file in ~/.bash_profile ~/.bash_login ~/.profile; do
    [[ -r $__patchbay_file ]] && { . "$__patchbay_file"; break; }
  done
elif [[ -r ~/.bashrc ]]; then
  . ~/.bashrc
fi

# The user's aliases must not rewrite what follows, nor `set -a` export it.
__patchbay_restore=:
\shopt -q expand_aliases && __patchbay_restore+='; shopt -s expand_aliases'
\shopt -u expand_aliases
[[ $- == *a* ]] && __patchbay_restore+='; set -a'
set +a

IFS= read -r __patchbay_nonce < "$__patchbay_dir/nonce"
__patchbay_serial=0
# 1 only while the line editor is at a primary prompt.
__patchbay_primary=0
__patchbay_nothing=()

__patchbay_mark() {
  builtin printf '\e]7770;%s;%s;%s\a' "$__patchbay_nonce" "$((++__patchbay_serial))" "$1" > /dev/tty
}

# The marks live in the prompts, so they outlast a theme that replaces the hooks. Each expansion takes a new serial.
__patchbay_open='\e]7770;${__patchbay_nonce-};$((++__patchbay_serial));'
__patchbay_ps1_start='\['$__patchbay_open'prompt;$?;${PWD//[[:cntrl:]]/?}\a\]'
__patchbay_ps1_end='\['$__patchbay_open'ready${__patchbay_nothing[__patchbay_primary=1]-}\a\]'
__patchbay_ps2='\['$__patchbay_open'more${__patchbay_nothing[__patchbay_primary=0]-}\a\]'
__patchbay_ps0=$__patchbay_open'command${__patchbay_nothing[__patchbay_primary=0]-}\a'

# Puts the marks back around whatever the prompts have become, and keeps itself the last hook.
__patchbay_hook() {
  local status=$? hook hooks=()
  shopt -s promptvars
  PS1=${PS1-} PS2=${PS2-} PS0=${PS0-}
  PS1=${PS1//"$__patchbay_ps1_start"/}
  PS1=$__patchbay_ps1_start${PS1//"$__patchbay_ps1_end"/}$__patchbay_ps1_end
  PS2=${PS2//"$__patchbay_ps2"/}$__patchbay_ps2
  PS0=$__patchbay_ps0${PS0//"$__patchbay_ps0"/}
  # Another kind of shell could not expand the marks.
  export -n PS0 PS1 PS2

  if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 501)); then
    hook=${PROMPT_COMMAND-}
    PROMPT_COMMAND=${hook//$'\n'__patchbay_hook/}$'\n'__patchbay_hook
  elif [[ ${PROMPT_COMMAND[*]-} != *' __patchbay_hook' ]]; then
    # Never the first element, which is the one that a plain assignment replaces.
    for hook in "${PROMPT_COMMAND[@]-}"; do
      [[ $hook == __patchbay_hook ]] || hooks+=("$hook")
    done
    PROMPT_COMMAND=("${hooks[@]-}" __patchbay_hook)
  fi
  return "$status"
}

# Answers the trigger key. Its macro's second key then accepts the line, or does nothing.
__patchbay_offer() {
  local - action='""' keymap place
  set -C
  if [[ $__patchbay_primary == 1 && -z $READLINE_LINE ]] && { : > "$__patchbay_dir/claim"; } 2> /dev/null; then
    { IFS= read -r place; IFS= read -r -d '' __patchbay_command || :; } < "$__patchbay_dir/offer"
    __patchbay_run='PAGER=cat GIT_PAGER=cat MANPAGER=cat GH_PAGER=cat SYSTEMD_PAGER=cat AWS_PAGER= \eval -- "$__patchbay_command"'
    # An `eval` that ends inside a quote leaves the parser of bash 5.2 confused, and the human's next line fails.
    if [[ $__patchbay_command == *[\'\"\`\(\{\[]* ]]; then
      "$BASH" -O extglob -n "$__patchbay_dir/offer" 2> /dev/null || place=subshell
    fi
    [[ $place == subshell ]] && __patchbay_run="( $__patchbay_run )"
    __patchbay_run="__patchbay_begin; $__patchbay_run; __patchbay_end"
    __patchbay_primary=0
    [[ :${HISTIGNORE-}: == *':*$__patchbay_run*:'* ]] || HISTIGNORE=${HISTIGNORE:+$HISTIGNORE:}'*$__patchbay_run*'
    READLINE_LINE='\eval "$__patchbay_run"'
    READLINE_POINT=${#READLINE_LINE}
    action=accept-line
  else
    __patchbay_mark declined
  fi
  for keymap in emacs vi-insert vi-command; do
    bind -m "$keymap" '"\e[7772~": '"$action"
  done
}

__patchbay_begin() {
  __patchbay_options=$-
  __patchbay_mark begin
}

__patchbay_end() {
  local status=$?
  # A sourced script may have turned these on, and the human's next slip would end the shell.
  [[ $__patchbay_options == *e* ]] || set +e
  [[ $__patchbay_options == *u* ]] || set +u
  __patchbay_mark "end;$status"
  __patchbay_command=
  __patchbay_hook
  return "$status"
}

if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 404)); then
  __patchbay_mark "unsupported;bash $BASH_VERSION is older than 4.4"
elif [[ ! -o emacs && ! -o vi ]]; then
  __patchbay_mark 'unsupported;line editing is turned off in this bash'
else
  for __patchbay_keymap in emacs vi-insert vi-command; do
    bind -m "$__patchbay_keymap" -x '"\e[7771~": __patchbay_offer'
    bind -m "$__patchbay_keymap" '"\e[7770~": "\e[7771~\e[7772~"'
  done
  __patchbay_hook
fi
eval "$__patchbay_restore"
