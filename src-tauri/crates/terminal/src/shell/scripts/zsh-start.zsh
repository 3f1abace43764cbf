# Read by zsh as each of its start-up files, through ZDOTDIR. It loads the user's file of the same name.

if [[ -n ${PATCHBAY_SHELL_DIR-} ]]; then
  __patchbay_dir=$PATCHBAY_SHELL_DIR
  __patchbay_nonce=$(<"$__patchbay_dir/nonce")
  __patchbay_zdotdir=${PATCHBAY_USER_ZDOTDIR-}
  unset PATCHBAY_SHELL_DIR PATCHBAY_USER_ZDOTDIR
fi

if [[ -n $__patchbay_zdotdir ]]; then ZDOTDIR=$__patchbay_zdotdir; else unset ZDOTDIR; fi
# The system's zshrc on macOS has put the history under the ZDOTDIR that it saw.
[[ ${HISTFILE-} != $__patchbay_dir/* ]] || HISTFILE=${ZDOTDIR:-$HOME}/${HISTFILE:t}
[[ ! -r ${ZDOTDIR:-$HOME}/@FILE@ ]] || source "${ZDOTDIR:-$HOME}/@FILE@"

# After .zshrc, the last of these, ZDOTDIR stays the user's.
if [[ @FILE@ != .zshrc ]]; then
  __patchbay_zdotdir=${ZDOTDIR-}
  ZDOTDIR=$__patchbay_dir
fi
