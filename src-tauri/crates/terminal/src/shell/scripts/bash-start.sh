# Read by bash in place of ~/.bashrc. It loads the user's own files; the integration follows.

__patchbay_dir=$PATCHBAY_SHELL_DIR
unset PATCHBAY_SHELL_DIR
IFS= read -r __patchbay_nonce < "$__patchbay_dir/nonce"

# Terminals on macOS start login shells, and that is where its users keep their settings.
if [[ $OSTYPE == darwin* ]]; then
  [[ -r /etc/profile ]] && . /etc/profile
  for __patchbay_file in ~/.bash_profile ~/.bash_login ~/.profile; do
    [[ -r $__patchbay_file ]] && { . "$__patchbay_file"; break; }
  done
elif [[ -r ~/.bashrc ]]; then
  . ~/.bashrc
fi
