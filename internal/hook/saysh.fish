# saysh for fish. In ~/.config/fish/config.fish: saysh hook fish | source

if status is-interactive

# Calls saysh with what the shell knows. Nothing is exported to other programs.
function __saysh_call --argument-names line
    set -lx __SAYSH_LINE "$line"
    set -lx __SAYSH_STATE "$__saysh_state"
    set -lx __SAYSH_FAILED "$__saysh_failed"
    set -lx __SAYSH_FAILED_STATUS "$__saysh_failed_status"
    set -lx __SAYSH_DEFINED
    if contains -- fix $argv[2..-1]; or not string match -qr '\S' -- "$line"
        set __SAYSH_DEFINED (functions --names) (builtin --names)
    end
    command @PROGRAM@ $argv[2..-1]
end

function __saysh_preexec --on-event fish_preexec
    set -g __saysh_line $argv[1]
end

function __saysh_postexec --on-event fish_postexec
    set -l results $status $pipestatus
    set -l result $results[1]
    test -n "$__saysh_state"; and __saysh_call "$argv[1]" hook --ran $result fish
    set -g __saysh_state
    contains 127 $results; and set result 127
    if not contains $result 0 130 148; and not string match -q '*saysh* fix*' -- "$argv[1]"
        set -g __saysh_failed $argv[1]
        set -g __saysh_failed_status $result
    end
end

function __saysh_cancel --on-event fish_cancel
    set -g __saysh_state
end

function __saysh_press
    set -l line (commandline | string collect)
    set -l reply (__saysh_call "$line" hook --press fish | string split0)
    test (count $reply) = 3; or return
    set -g __saysh_state $reply[1]
    if test -n "$reply[2]"
        # A repaint first moves up to where the prompt began.
        set -l above (math (count (fish_prompt)) + (commandline --line) - 2)
        printf '\n\e[J%s' $reply[2]
        test $above -gt 0; and string repeat -N -n $above \n
    end
    test "$reply[3]" = "$line"; or commandline --replace -- $reply[3]
    commandline -f repaint
end

function saysh
    if contains -- fix $argv
        __saysh_call "$__saysh_line" $argv
    else
        command @PROGRAM@ $argv
    end
end

bind -M default @KEY@ __saysh_press
bind -M insert @KEY@ __saysh_press

end
