# Run by a shell before its prompt, after an agent has sent keys: takes what nobody read out of the terminal.

PATH=/usr/bin:/bin:$PATH
export LC_ALL=C
folder=${0%/*}
# Once this file is gone Patchbay sends no more, and the tenth of a second below lets the last of it arrive.
rm -f "$0"
exec < /dev/tty
modes=$(stty -g)
stty -icanon -echo min 0 time 1
# Only the length matters, and the text may be a password.
tr -c x x > "$folder/unread"
stty "$modes"
