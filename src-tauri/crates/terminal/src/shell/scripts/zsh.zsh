# Patchbay's integration for zsh, here or over ssh. docs/terminals.md describes the protocol.
# It is given __patchbay_nonce, and __patchbay_dir, which is empty on a remote host.

__patchbay_serial=1
# Whether this prompt has had its opening mark.
__patchbay_prompted=0

# A durable Terminal also keeps the marks since the last prompt in a file, for when Patchbay is not there to see them.
__patchbay_kept=
[[ -n $__patchbay_dir && -e $__patchbay_dir/marks ]] && __patchbay_kept=$__patchbay_dir/marks

__patchbay_mark() {
  if [[ -n $__patchbay_kept ]]; then
    {
      [[ $1 != prompt* ]] || builtin true >| "$__patchbay_kept"
      builtin printf '%s;%s\n' "$((__patchbay_serial + 1))" "$1" >>| "$__patchbay_kept"
    } 2> /dev/null || :
  fi
  builtin printf '\e]7770;%s;%s;%s\a' "$__patchbay_nonce" "$((++__patchbay_serial))" "$1" > "${TTY:-/dev/tty}"
}

# The prompt's hook and the editor's hook put each other back, so a theme that replaces one loses nothing.
__patchbay_install() {
  emulate -L zsh
  typeset -ga precmd_functions preexec_functions zshaddhistory_functions
  precmd_functions=(__patchbay_precmd ${precmd_functions:#__patchbay_precmd})
  preexec_functions=(__patchbay_preexec ${preexec_functions:#__patchbay_preexec})
  zshaddhistory_functions=(__patchbay_history ${zshaddhistory_functions:#__patchbay_history})
  [[ ${widgets[zle-line-init]-} == user:azhw:zle-line-init ]] || add-zle-hook-widget line-init __patchbay_line_init
}

__patchbay_precmd() {
  local code=$?
  emulate -L zsh
  [[ -n $__patchbay_dir && -e $__patchbay_dir/discard ]] && /bin/sh "$__patchbay_dir/discard"
  __patchbay_prompted=1
  __patchbay_mark "prompt;$code;${PWD//[[:cntrl:]]/?}"
  __patchbay_install
}

__patchbay_preexec() {
  __patchbay_mark command
}

__patchbay_line_init() {
  emulate -L zsh
  if [[ $CONTEXT == start ]]; then
    ((__patchbay_prompted)) || __patchbay_precmd
    __patchbay_prompted=0
    __patchbay_mark ready
  elif [[ $CONTEXT == cont ]]; then
    __patchbay_mark more
  fi
}

# Sends Patchbay's own line to a history that zsh discards at once.
__patchbay_history() {
  [[ $1 != ' __patchbay_take;'* ]] || fc -p
}

__patchbay_trigger() {
  emulate -L zsh -o noclobber
  if [[ $CONTEXT == start && -z $BUFFER ]] &&
    { [[ -z $__patchbay_dir ]] || { [[ ! -e $__patchbay_dir/claim ]] && print > "$__patchbay_dir/claim" } } 2> /dev/null
  then
    __patchbay_mark taken
    BUFFER=' __patchbay_take; \eval "$__patchbay_run"'
    zle .accept-line
  else
    __patchbay_mark declined
  fi
}

# Fetches the offer: a line that says where to run, a line with the run's tag, and the command.
__patchbay_take() {
  emulate -L zsh
  local offer= line lines
  if [[ -n $__patchbay_dir ]]; then
    IFS= read -r -d '' offer < "$__patchbay_dir/offer"
    [[ -z $__patchbay_kept ]] || builtin printf %s "$(<"$__patchbay_dir/preface")" > "${TTY:-/dev/tty}"
  else
    __patchbay_mark want
    while IFS= read -r line && [[ $line != '#' ]]; do
      [[ $line != '#'* ]] || offer+=${line#?}
    done
    printf -v offer %b "$offer"
  fi
  lines=("${(@f)offer[1,200]}")
  __patchbay_tag=$lines[2]
  __patchbay_command=${offer[${#lines[1]}+${#lines[2]}+3,-1]}
  __patchbay_run='\eval " $__patchbay_command"'
  [[ $lines[1] == subshell ]] && __patchbay_run="( $__patchbay_run )"
  __patchbay_run="__patchbay_begin; { $__patchbay_run } always { { __patchbay_status=\$?; [[ \$__patchbay_options == *x* ]] || set +x; __patchbay_end } 2> /dev/null }"
}

# An assignment in front of `eval` is not exported by zsh, so these are set here and put back at the end.
__patchbay_begin() {
  local pair name
  __patchbay_saved=()
  for pair in @NO_PAGING@ "PATCHBAY_RUN=$__patchbay_tag"; do
    name=${pair%%=*}
    case ${parameters[$name]-} in
      *export*) __patchbay_saved+=("export $name=${(Pq)name}") ;;
      ?*) __patchbay_saved+=("typeset -g +x $name=${(Pq)name}") ;;
      *) __patchbay_saved+=("unset $name") ;;
    esac
    export "$pair"
  done
  __patchbay_options=$-
  __patchbay_mark begin
}

__patchbay_end() {
  eval "${(F)__patchbay_saved}"
  # A sourced script may have turned these on, and the human's next slip would end the shell.
  [[ $__patchbay_options == *e* ]] || set +e
  [[ $__patchbay_options == *u* ]] || set +u
  __patchbay_mark "end;$__patchbay_status"
  __patchbay_command= __patchbay_run=
  __patchbay_install
}

if [[ -o zle ]] && zmodload zsh/zleparameter && autoload -Uz +X add-zle-hook-widget 2> /dev/null ||
  ((${+functions[add-zle-hook-widget]})); then
  zle -N __patchbay_trigger
  for __patchbay_keymap in main emacs viins vicmd; do
    bindkey -M "$__patchbay_keymap" '\e[24;8~' __patchbay_trigger
  done
  add-zle-hook-widget line-init __patchbay_line_init
  __patchbay_install
else
  __patchbay_mark 'unsupported;this zsh is older than 5.3, or has line editing turned off'
fi
