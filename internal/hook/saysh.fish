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

function __saysh_widths --argument-names text
    # Before fish 3.4, colours count as text, which only leaves more room.
    string length --visible -- "$text" 2>/dev/null; or string split \n -- "$text" | string length
end

# Counts the rows, after its first, that a text takes on the screen.
function __saysh_rows --argument-names text
    set -l rows -1
    for width in (__saysh_widths "$text")
        set rows (math --scale 0 "$rows + 1 + $width / $COLUMNS")
    end
    echo $rows
end

# Puts notes between the old line and the new. A repaint starts as far up as
# the cursor was below the prompt's top, so as many empty rows must follow them.
function __saysh_show --argument-names notes
    set -l prompt (begin; functions -q fish_mode_prompt; and fish_mode_prompt; fish_prompt; end | string collect)
    set -l start (commandline --cut-at-cursor | string collect)
    set -l line (commandline | string collect)
    set -l above (__saysh_rows "$prompt$start")
    set -l below (math (__saysh_rows "$prompt$line") - $above)
    # A line that wraps may take a row more than its width says, and too few would erase a warning.
    test (__saysh_widths "$prompt$line ")[-1] -ge (math $COLUMNS - 10); and set above (math $above + 1)
    string repeat -N -n (math $below + 1) \n
    printf '\e[J%s' $notes
    string repeat -N -n $above \n
end

function __saysh_press
    set -l line (commandline | string collect)
    set -l reply (__saysh_call "$line" hook --press fish | string split0)
    test (count $reply) = 3; or return
    set -g __saysh_state $reply[1]
    test -n "$reply[2]"; and __saysh_show $reply[2]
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
