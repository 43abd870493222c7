# saysh for zsh. In ~/.zshrc: eval "$(saysh hook zsh)"

if [[ -o interactive ]]; then

typeset -g __saysh_state __saysh_line __saysh_failed __saysh_failed_status

# Calls saysh with what the shell knows. Nothing is exported to other programs.
__saysh_call() {
	emulate -L zsh
	__SAYSH_STATE=$__saysh_state __SAYSH_FAILED=$__saysh_failed __SAYSH_FAILED_STATUS=$__saysh_failed_status \
		__SAYSH_DEFINED="${(k)aliases} ${(k)functions[(I)[^_]*]}" command @PROGRAM@ "$@"
}

__saysh_preexec() { __saysh_line=$1 }

__saysh_precmd() {
	local result=$? stages=" ${pipestatus[*]} "
	emulate -L zsh
	[[ -n $__saysh_state && -n $__saysh_line ]] && __SAYSH_LINE=$__saysh_line __saysh_call hook --ran $result zsh
	[[ $stages == *' 127 '* ]] && result=127
	if [[ -n $__saysh_line && $__saysh_line != *saysh*' fix'* ]] && (( result > 0 && result != 130 && result != 148 )); then
		__saysh_failed=$__saysh_line __saysh_failed_status=$result
	fi
	__saysh_state= __saysh_line=
}

__saysh_press() {
	emulate -L zsh
	local reply separator=$'\037'
	trap : INT # Ctrl+C is for saysh alone, or zsh would drop the line
	builtin zle -R '...'
	reply=$(__SAYSH_LINE=$BUFFER __saysh_call hook --press zsh)
	builtin zle -R ''
	[[ $reply == *$separator*$separator* ]] || { builtin zle reset-prompt; return }
	__saysh_state=${reply%%$separator*}
	reply=${reply#*$separator}
	if [[ $reply != $separator* ]]; then
		builtin zle -I
		builtin print -rn -- ${reply%%$separator*} >&2
	fi
	reply=${reply#*$separator}
	if [[ $reply != "$BUFFER" ]]; then
		BUFFER=$reply
		CURSOR=$#BUFFER
	fi
}

function saysh {
	if [[ " $* " == *' fix '* ]]; then
		__SAYSH_LINE=$__saysh_line __saysh_call "$@"
	else
		command @PROGRAM@ "$@"
	fi
}

builtin autoload -Uz add-zsh-hook
add-zsh-hook preexec __saysh_preexec
add-zsh-hook precmd __saysh_precmd

# Plug-ins that colour or complete the line skip widgets whose names start with _.
builtin zle -N saysh-press __saysh_press
builtin bindkey -M emacs '@KEY@' saysh-press
builtin bindkey -M viins '@KEY@' saysh-press
builtin bindkey -M vicmd '@KEY@' saysh-press

fi
