# saysh for bash. In ~/.bashrc: eval "$(saysh hook bash)"
# shellcheck shell=bash

if [[ $- == *i* ]]; then

# Calls saysh with what the shell knows. Nothing is exported to other programs.
__saysh_call() {
	__SAYSH_STATE=${__saysh_state-} __SAYSH_FAILED=${__saysh_failed-} __SAYSH_FAILED_STATUS=${__saysh_failed_status-} \
		command @PROGRAM@ "$@"
}

__saysh_defined() { builtin compgen -a -A function -X '_*'; }

__saysh_last_line() {
	local entry
	entry=$(HISTTIMEFORMAT='' builtin history 1)
	__saysh_line=${entry#*[0-9][ *] }
}

__saysh_prompt() {
	local status=$? stages=" ${PIPESTATUS[*]} " __saysh_line
	if [[ -n ${__saysh_state-} ]]; then
		__saysh_last_line
		__SAYSH_LINE=$__saysh_line __saysh_call hook --ran "$status" bash
		__saysh_state=
	fi
	local failure=$status
	[[ $stages == *' 127 '* ]] && failure=127
	# Before the first prompt, the status is not of the line that ends the history.
	if [[ -n ${__saysh_status-} ]] && ((failure > 0 && failure != 130 && failure != 148)); then
		__saysh_last_line
		[[ $__saysh_line == *saysh*' fix'* ]] || __saysh_failed=$__saysh_line __saysh_failed_status=$failure
	fi
	__saysh_status=$status
	return "$status"
}

# Puts notes between the old line and the new. Of the prompt, bash has erased
# the last line, and will redraw only that.
__saysh_show() {
	local prompt='' last
	if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)); then
		(builtin exit "${__saysh_status-0}") # which the prompt may show
		prompt=${PS1@P}
	fi
	prompt=${prompt//[$'\001\002']/}
	last=${prompt##*$'\n'}
	builtin printf '%s\n%s%s' "$last${READLINE_LINE//[[:cntrl:]]/ }" "$1" "${prompt%"$last"}"
}

__saysh_press() {
	local reply defined='' old_trap
	[[ $READLINE_LINE == *[![:space:]]* ]] || defined=$(__saysh_defined)
	# Ctrl+C is for saysh alone, or bash would drop the line.
	old_trap=$(builtin trap -p INT)
	builtin trap : INT
	reply=$(__SAYSH_LINE=$READLINE_LINE __SAYSH_DEFINED=$defined __saysh_call hook --press bash)
	builtin eval "${old_trap:-builtin trap - INT}"
	[[ $reply == *$'\037'*$'\037'* ]] || return 0
	__saysh_state=${reply%%$'\037'*}
	reply=${reply#*$'\037'}
	[[ $reply == $'\037'* ]] || __saysh_show "${reply%%$'\037'*}" >&2
	reply=${reply#*$'\037'}
	if [[ $reply != "$READLINE_LINE" ]]; then
		READLINE_LINE=$reply
		local LC_ALL=C # bash 4 counts bytes, and later ones stop at the end
		READLINE_POINT=${#reply}
	fi
}

function saysh {
	if [[ " $* " == *' fix '* ]]; then
		local __saysh_line
		__saysh_last_line
		__SAYSH_LINE=$__saysh_line __SAYSH_DEFINED=$(__saysh_defined) __saysh_call "$@"
	else
		command @PROGRAM@ "$@"
	fi
}

if [[ ${PROMPT_COMMAND[*]-} != *__saysh_prompt* ]]; then
	if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
		# Each element gets the real status, and the first stays the user's to set.
		PROMPT_COMMAND=("${PROMPT_COMMAND[@]:-}" __saysh_prompt)
	else
		PROMPT_COMMAND[0]=__saysh_prompt$'\n'${PROMPT_COMMAND[0]-}
	fi
fi

# bash 3 does not let a key change the line.
if ((BASH_VERSINFO[0] >= 4)) && [[ -o emacs || -o vi ]]; then
	builtin bind -m emacs -x '"@KEY@": __saysh_press'
	builtin bind -m vi-insert -x '"@KEY@": __saysh_press'
	builtin bind -m vi-command -x '"@KEY@": __saysh_press'
fi

fi
