import { shellQuote } from '../support/text.js';
import { LINE_VARIABLE, STEP_VARIABLE } from '../runtime/exchanges.js';

export interface PreludeFiles {
  /** Variables, read at the start and written at the end. */
  variables: string;
  /** The shared script's functions. */
  functions: string;
  /**
   * A line for each failure and each way out: `KIND STATUS SUBSHELL FATAL STEP LINE...`, the innermost line first. The
   * command began at STEP.
   */
  notes: string;
  /** The `test` that ended the script, then `NAME=VALUE` for each of the recipes' variables in it, ended by NULs. */
  falseTest: string;
  /** What the last harness call printed. */
  lastCall: string;
  /** A file that the verbs append to, and where to write its size at a failure, before any clean-up trap adds to it. */
  journal: string;
  journalSize: string;
}

/**
 * `end`: the script reached its end. `exit`, `exec`: it ran that command. `trapped`: a trap of its own ran `exit`.
 * `unsure`: one may have. `error`: a command failed. `left`: bash left for any other reason.
 */
export type NoteKind = 'end' | 'exit' | 'exec' | 'trapped' | 'unsure' | 'error' | 'left';

const BASH_VARIABLES = [
  'BASH|BASHOPTS|BASHPID|BASH_*|COMP_*|DIRSTACK|EPOCHREALTIME|EPOCHSECONDS|EUID|FUNCNAME|GROUPS|HISTCMD|IFS|LINENO',
  'OLDPWD|OPTARG|OPTERR|OPTIND|PIPESTATUS|PPID|PWD|RANDOM|SECONDS|SHELLOPTS|SHLVL|SRANDOM|UID|_|__fm_*',
].join('|');

// Written for bash 3.2, which macOS ships. `@{` stands for bash's `${`, which a template literal would take for its own.
const HANDING_ON = String.raw`
__fm_visible() { declare -p "$1"; }
# A script that stops inside a function has locals in front of its globals. Each unset lifts one.
__fm_outermost() {
  local __fm_found __fm_next
  for _ in "@{FUNCNAME[@]}"; do
    __fm_next=$(declare -p "$1") && __fm_found=$__fm_next && unset -v "$1" || break
  done
  printf %s "$__fm_found"
}
__fm_save() {
  local __fm_name __fm_given __fm_text __fm_flags IFS=$'\n'
  for __fm_name in $__fm_environment; do declare -p "$__fm_name" &>/dev/null || echo "unset $__fm_name"; done
  for __fm_name in $(compgen -v); do
    case $__fm_name in ${BASH_VARIABLES}) continue ;; esac
    __fm_given=__fm_given_$__fm_name
    [[ -n @{!__fm_given+set} && @{!__fm_given} == "@{!__fm_name-}" ]] && continue
    __fm_text=$("$1" "$__fm_name") && [[ -n $__fm_text ]] || continue
    __fm_text=@{__fm_text#declare -} && __fm_flags=@{__fm_text%% *} && __fm_flags=@{__fm_flags//r/}
    printf 'declare -%s %s\n' "@{__fm_flags:--}" "@{__fm_text#* }"
  done
}
__fm_save_functions() {
  local __fm_name IFS=$'\n'
  # Their patterns may not parse without it.
  if shopt -q extglob; then echo 'shopt -s extglob'; fi
  for __fm_name in $(compgen -A function); do
    case $__fm_name in __fm_* | exit) ;; *) declare -f "$__fm_name" ;; esac
  done
}
`;

// A recipe may replace the EXIT trap, so every other way out takes a note too.
// The DEBUG trap also fires before a trap's own command: there, __fm_before is the recipe's last command.
const TRACKING = String.raw`
__fm_operands() {
  local __fm_rest=$1 __fm_given __fm_test='^(test|\[\[?) ' __fm_read='\$\{?#?([A-Za-z_][A-Za-z0-9_]*)(.*)'
  [[ $1 =~ $__fm_test ]] || return 0
  printf '%s\0' "$1"
  while [[ $__fm_rest =~ $__fm_read ]]; do
    __fm_name=@{BASH_REMATCH[1]} __fm_rest=@{BASH_REMATCH[2]} __fm_given=__fm_given_@{BASH_REMATCH[1]}
    case $__fm_name in ${BASH_VARIABLES}) continue ;; esac
    # What the user's environment gave may be a secret that the config does not name.
    [[ -n @{!__fm_given+set} || $__fm_rest == \[* ]] || printf '%s=%s\0' "$__fm_name" "@{!__fm_name-}"
  done
}
__fm_note() {
  local __fm_fatal=1 __fm_first=0 __fm_lines=@{3%:*} __fm_calls= __fm_at=0
  [[ -z $__fm_ended ]] || return 0
  # Only the recipe's own lines count, and not those of a file that it reads.
  while (( ++__fm_at < @{#BASH_SOURCE[@]} )); do
    [[ @{BASH_SOURCE[__fm_at]} != "$0" ]] || __fm_calls="$__fm_calls @{BASH_LINENO[__fm_at - 1]}"
  done
  if [[ $1 == error ]]; then
    [[ $- == *e* ]] || __fm_fatal=0
    __fm_first=$((${STEP_VARIABLE} - $4))
    # A function that has just returned a failure is blamed at its last command.
    (( @{3#*:} >= @{#FUNCNAME[@]} )) || __fm_lines=
    __fm_lines="$__fm_lines $__fm_calls"
  elif [[ $1 == exit || $1 == unsure ]]; then __fm_lines=$__fm_calls
  fi
  echo "$1 $2 $BASH_SUBSHELL $__fm_fatal $__fm_first $__fm_lines" >>"$__fm_notes"
  (( BASH_SUBSHELL == 0 && __fm_fatal )) || return 0
  __fm_ended=1
  trap - DEBUG
  [[ $1 != error || $4 != 1 ]] || __fm_operands "$5" >|"$__fm_false_test"
  if [[ $1 == end && $2 == 0 ]]; then __fm_save __fm_visible; else __fm_save __fm_outermost; fi >|"$__fm_variables"
  [[ -z $__fm_is_shared ]] || __fm_save_functions >|"$__fm_functions"
  [[ $2 == 0 || ! -f $__fm_journal ]] || command -p wc -c <"$__fm_journal" >|"$__fm_journal_size"
} 2>/dev/null
# Its last argument becomes $_ again.
__fm_step() {
  case $BASH_COMMAND in trap\ * | set\ * | exec\ *) __fm_heed "$1" ;; esac
  [[ @{BASH_SOURCE[1]-} == "$0" ]] || return 0
  __fm_before=$__fm_now __fm_now=$1:$((@{#BASH_SOURCE[@]} - 1)) ${LINE_VARIABLE}=$1 ${STEP_VARIABLE}=$((${STEP_VARIABLE} + 1))
}
# Our traps need -E and -T. Under those, the recipe's own would fire where plain bash lets them be.
__fm_heed() {
  [[ $BASH_COMMAND != trap\ * ]] || __fm_has_traps=1
  case $BASH_COMMAND in
    set\ -*E* | set\ *errtrace*) __fm_wants_errtrace=1 ;;
    trap\ *\ ERR | trap\ *\ ERR\ *) [[ -n $__fm_wants_errtrace ]] || set +E ;;
  esac
  case $BASH_COMMAND in
    set\ -*T* | set\ *functrace*) __fm_wants_functrace=1 ;;
    trap\ *\ RETURN | trap\ *\ RETURN\ * | trap\ *\ DEBUG) [[ -n $__fm_wants_functrace || $BASH_COMMAND == 'trap - '* ]] || set +T ;;
    exec\ [!0-9\<\>\&{]*) echo "exec 0 $BASH_SUBSHELL 0 0 $1" >>"$__fm_notes" ;;
  esac
}
__fm_return() { return "$1"; }
exit() {
  local __fm_status=$? __fm_kind=trapped __fm_running=$BASH_COMMAND
  # Within a trap, BASH_COMMAND stays the command that the trap came after.
  [[ $__fm_running != *__fm_running* ]] || __fm_kind=exit
  # But not in bash 3.
  [[ @{BASH_VERSINFO[0]} != 3 || -z $__fm_has_traps ]] || __fm_kind=unsure
  __fm_note "$__fm_kind" "@{1:-$__fm_status}" 0:0
  # With no argument, bash knows best which status is meant.
  if __fm_return "$__fm_status"; then builtin exit "$@"; else builtin exit "$@"; fi
}
__fm_end() { __fm_note end "$1" "$2"; __fm_last=$1; }
__fm_left() {
  case $3 in exit* | builtin\ exit* | command\ exit*) __fm_note exit "$1" "$2" ;; *) __fm_note left "$1" "$2" ;; esac
}
__fm_record() {
  [[ -z $__fm_ended ]] || { command "$@"; return; }
  local __fm_status=0 __fm_file=$__fm_last_call.@{BASHPID:-$RANDOM}
  command "$@" >|"$__fm_file" || __fm_status=$?
  command -p cat "$__fm_file" && command -p mv -f "$__fm_file" "$__fm_last_call"
  return "$__fm_status"
}

__fm_ended= __fm_has_traps= __fm_wants_errtrace= __fm_wants_functrace= __fm_before=0:0 __fm_now=0:0 __fm_environment=$(compgen -e)
for __fm_name in $__fm_environment; do printf -v "__fm_given_$__fm_name" %s "@{!__fm_name-}"; done
[[ ! -f $__fm_variables ]] || source "$__fm_variables"
[[ ! -f $__fm_functions ]] || source "$__fm_functions"
export ${STEP_VARIABLE}=0 ${LINE_VARIABLE}=0
set -eET -o pipefail
trap '__fm_note error $? $__fm_before @{#PIPESTATUS[@]} "$BASH_COMMAND"' ERR
trap '__fm_left $? $__fm_before "$BASH_COMMAND"' EXIT
trap '__fm_note left 143 $__fm_before; builtin exit 143' TERM
trap '{ __fm_step "$LINENO" "$_"; } 2>/dev/null' DEBUG
`;

/** Closes a script, and keeps the status of its last command. */
export const EPILOGUE = '__fm_end $? $__fm_before; builtin exit "$__fm_last"';

export interface PreludeOptions {
  /** What these commands print is kept, even where the recipe captures it. */
  recorded?: readonly string[];
  /** The script's functions are handed on too. */
  isShared?: boolean;
}

/** Runs before each script. */
export function prelude(files: PreludeFiles, { recorded = [], isShared }: PreludeOptions): string {
  return [
    `__fm_variables=${shellQuote(files.variables)}`,
    `__fm_functions=${shellQuote(files.functions)}`,
    `__fm_notes=${shellQuote(files.notes)}`,
    `__fm_false_test=${shellQuote(files.falseTest)}`,
    `__fm_last_call=${shellQuote(files.lastCall)}`,
    `__fm_journal=${shellQuote(files.journal)}`,
    `__fm_journal_size=${shellQuote(files.journalSize)}`,
    `__fm_is_shared=${isShared ? 1 : ''}`,
    ...recorded.filter((name) => /^[\w./-]+$/.test(name)).map((name) => `${name}() { __fm_record ${name} "$@"; }`),
    (HANDING_ON + TRACKING).replaceAll('@{', '${'),
  ].join('\n');
}
