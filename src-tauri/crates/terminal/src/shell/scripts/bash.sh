# Patchbay's integration for bash, here or over ssh. docs/terminals.md describes the protocol.
# It is given __patchbay_nonce, and __patchbay_dir, which is empty on a remote host.

# The user's aliases must not rewrite what follows, nor `set -a` export it.
__patchbay_restore=:
\shopt -q expand_aliases && __patchbay_restore+='; shopt -s expand_aliases'
\shopt -u expand_aliases
[[ $- == *a* ]] && __patchbay_restore+='; set -a'
set +a

__patchbay_serial=1
# 1 only while the line editor is at a primary prompt.
__patchbay_primary=0
__patchbay_nothing=()

# A durable Terminal also keeps the marks since the last prompt in a file, for when Patchbay is not there to see them.
__patchbay_kept=
[[ -n $__patchbay_dir && -e $__patchbay_dir/marks ]] && __patchbay_kept=$__patchbay_dir/marks

__patchbay_keep() {
  [[ -z $__patchbay_kept ]] || builtin printf '%s;%s\n' "$1" "$2" 2> /dev/null >> "$__patchbay_kept" || :
}

__patchbay_mark() {
  __patchbay_keep "$((__patchbay_serial + 1))" "$1"
  builtin printf '\e]7770;%s;%s;%s\a' "$__patchbay_nonce" "$((++__patchbay_serial))" "$1" > /dev/tty
}

# The marks live in the prompts, so they outlast a theme that replaces the hooks. Each expansion takes a new serial.
__patchbay_open='\e]7770;${__patchbay_nonce-};$((++__patchbay_serial));'
__patchbay_ps1_start='\['$__patchbay_open'prompt;$?;${PWD//[[:cntrl:]]/?}\a\]'
__patchbay_ps1_end='\['$__patchbay_open'ready${__patchbay_nothing[__patchbay_primary=1]-}\a\]'
__patchbay_ps2='\['$__patchbay_open'more${__patchbay_nothing[__patchbay_primary=0]-}\a\]'
__patchbay_ps0=$__patchbay_open'command${__patchbay_nothing[__patchbay_primary=0]-}\a'
if [[ -n $__patchbay_kept ]]; then
  # Inside an unfinished quote, bash 5.2 misreads a `$(…)` in a prompt.
  __patchbay_ps2+='`__patchbay_keep "$__patchbay_serial" more`'
  __patchbay_ps0+='`__patchbay_keep "$__patchbay_serial" command`'
fi

# Puts the marks back around whatever the prompts have become, and keeps itself the last hook.
__patchbay_hook() {
  local status=$? hook hooks=()
  [[ -n $__patchbay_dir && -e $__patchbay_dir/discard ]] && /bin/sh "$__patchbay_dir/discard"
  # A run that was interrupted never reached its end.
  [[ -z ${__patchbay_command-} ]] || __patchbay_tidy
  if [[ -n $__patchbay_kept ]]; then
    builtin printf '%s;prompt;%s;%s\n%s;ready\n' "$((__patchbay_serial + 1))" "$status" "${PWD//[[:cntrl:]]/?}" \
      "$((__patchbay_serial + 2))" 2> /dev/null >| "$__patchbay_kept" || :
  fi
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
__patchbay_trigger() {
  local - action='""' keymap
  set -C
  if [[ $__patchbay_primary == 1 && -z $READLINE_LINE ]] &&
    { [[ -z $__patchbay_dir ]] || : > "$__patchbay_dir/claim"; } 2> /dev/null; then
    __patchbay_mark taken
    __patchbay_primary=0
    [[ :${HISTIGNORE-}: == *':__patchbay_take*:'* ]] || HISTIGNORE=${HISTIGNORE:+$HISTIGNORE:}'__patchbay_take*'
    READLINE_LINE='__patchbay_take; \eval "$__patchbay_run"'
    READLINE_POINT=${#READLINE_LINE}
    action=accept-line
  else
    __patchbay_mark declined
  fi
  for keymap in emacs vi-insert vi-command; do
    bind -m "$keymap" '"\e[7772~": '"$action"
  done
}

# Fetches the offer: a line that says where to run, a line with the run's tag, and the command.
__patchbay_take() {
  local offer= line place
  if [[ -n $__patchbay_dir ]]; then
    IFS= read -r -d '' offer < "$__patchbay_dir/offer" || :
    if [[ -n $__patchbay_kept ]]; then
      IFS= read -r -d '' line < "$__patchbay_dir/preface" || :
      builtin printf %s "$line" > /dev/tty
    fi
  else
    __patchbay_mark want
    while IFS= read -r line && [[ $line != '#' ]]; do
      [[ $line != '#'* ]] || offer+=${line#?}
    done
    printf -v offer %b "$offer"
  fi
  # Removing a prefix takes bash quadratic time, so the lines are cut off by their length.
  line=${offer:0:200}
  place=${line%%$'\n'*} line=${line#*$'\n'}
  __patchbay_tag=${line%%$'\n'*}
  # An `eval` that ends inside a quote or after a backslash confuses the parser of bash 5.2, and the next line fails.
  __patchbay_command=${offer:${#place}+${#__patchbay_tag}+2}$'\n\n'
  if [[ $__patchbay_command == *[\'\"\`\(\{\[]* ]]; then
    "$BASH" -O extglob -n <<< "$__patchbay_command" 2> /dev/null || place=subshell
  fi
  __patchbay_run='@NO_PAGING@ PATCHBAY_RUN=$__patchbay_tag \eval -- "$__patchbay_command"'
  [[ $place == subshell ]] && __patchbay_run="( trap 'exit 130' INT; $__patchbay_run )"
  __patchbay_run="__patchbay_begin; $__patchbay_run; { __patchbay_end; } 2> /dev/null"
}

__patchbay_begin() {
  __patchbay_options=$-
  # Patchbay's cancel. A program that handles the interrupt would otherwise let the rest of the command run.
  trap '[[ -z $__patchbay_command ]] || kill -INT $$' URG
  __patchbay_mark begin
}

__patchbay_tidy() {
  # A sourced script may have turned these on, and the human's next slip would end the shell.
  [[ $__patchbay_options == *e* ]] || set +e
  [[ $__patchbay_options == *u* ]] || set +u
  [[ $__patchbay_options == *x* ]] || set +x
  __patchbay_command= __patchbay_run=
}

__patchbay_end() {
  local status=$?
  __patchbay_tidy
  __patchbay_mark "end;$status"
  __patchbay_hook
  return "$status"
}

if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 404)); then
  __patchbay_mark "unsupported;bash $BASH_VERSION is older than 4.4"
elif [[ ! -o emacs && ! -o vi ]]; then
  __patchbay_mark 'unsupported;line editing is turned off in this bash'
else
  for __patchbay_keymap in emacs vi-insert vi-command; do
    bind -m "$__patchbay_keymap" -x '"\e[7771~": __patchbay_trigger'
    bind -m "$__patchbay_keymap" '"\e[24;8~": "\e[7771~\e[7772~"'
  done
  __patchbay_hook
  # The line that installed this on a remote host is of no use to its owner.
  [[ -z $__patchbay_dir && $(history 1) == *7770* ]] && history -d -1 2> /dev/null
fi
eval "$__patchbay_restore"
