# Patchbay's integration for fish, read after the user's configuration. docs/terminals.md describes the protocol.

set -g __patchbay_dir $PATCHBAY_SHELL_DIR
set -e PATCHBAY_SHELL_DIR
read -g __patchbay_nonce <$__patchbay_dir/nonce
set -g __patchbay_serial 1
set -g __patchbay_status 0
# 1 only while the line editor is at the shell's own prompt, rather than in `read`.
set -g __patchbay_primary 0

function __patchbay_mark
    set -g __patchbay_serial (math $__patchbay_serial + 1)
    # A durable Terminal also keeps the marks since the last prompt in a file, for when Patchbay is not there to see them.
    if test -e $__patchbay_dir/marks
        string match -q 'prompt*' -- $argv[1]; and true >$__patchbay_dir/marks
        builtin printf '%s;%s\n' $__patchbay_serial $argv[1] >>$__patchbay_dir/marks
    end
    builtin printf '\e]7770;%s;%s;%s\a' $__patchbay_nonce $__patchbay_serial $argv[1] >/dev/tty
end

function __patchbay_preexec --on-event fish_preexec
    set -g __patchbay_primary 0
    __patchbay_mark command
end

function __patchbay_postexec --on-event fish_postexec
    set -g __patchbay_status $status
    # A line that starts with a space would stay in the history until the next.
    string match -q ' __patchbay_take;*' -- $argv[1]; and builtin history delete --exact --case-sensitive -- $argv[1]
end

function __patchbay_prompt --on-event fish_prompt
    test -e $__patchbay_dir/discard; and /bin/sh $__patchbay_dir/discard
    __patchbay_mark "prompt;$__patchbay_status;"(string replace -ra '[[:cntrl:]]' '?' -- $PWD)
    set -g __patchbay_primary 1
    __patchbay_mark ready
end

function __patchbay_trigger
    if test $__patchbay_primary = 1
        and test "$(commandline)" = '' -a (count (commandline)) -le 1
        and not commandline --search-mode
        and not commandline --paging-mode
        and not test -e $__patchbay_dir/claim
        and true >?$__patchbay_dir/claim
        __patchbay_mark taken
        # The leading space keeps it out of the history.
        commandline --replace ' __patchbay_take; eval $__patchbay_run'
        commandline --function execute
    else
        __patchbay_mark declined
    end
end

# Fetches the offer: a line that says where to run, a line with the run's tag, and the command.
function __patchbay_take
    set -g __patchbay_run
    # Should the line be entered again, it must not run the last command.
    test -e $__patchbay_dir/offer; or return
    if test -e $__patchbay_dir/preface
        read -lz preface <$__patchbay_dir/preface
        builtin printf %s $preface >/dev/tty
    end
    set -l place
    begin
        read place
        read -g __patchbay_tag
        read -gz __patchbay_command
    end <$__patchbay_dir/offer
    set -l run 'eval $__patchbay_command'
    test $place = subshell; and set run (string escape -- (status fish-path))' -c $__patchbay_command'
    set -g __patchbay_run "__patchbay_mark begin; @NO_PAGING@ PATCHBAY_RUN=\$__patchbay_tag $run; __patchbay_end"
end

function __patchbay_end
    set -l code $status
    __patchbay_mark "end;$code"
    return $code
end

set -l trigger \e\[24\;8~
string match -qr '^3\.' $version; or set trigger ctrl-alt-shift-f12
for mode in default insert
    bind --mode $mode $trigger __patchbay_trigger
end
