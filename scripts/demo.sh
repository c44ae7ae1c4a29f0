# `./run demo` and `./run export`: a Gramps Web of its own, with the server in front of it.
# shellcheck shell=bash disable=SC2154 # common.sh and ./run set the variables.

# shellcheck source=scripts/tree_file.sh
source scripts/tree_file.sh

# In the directory of a user's tree. The draft becomes the tree by a rename, once it is complete.
KEPT_TREE=gramps-web
KEPT_DRAFT=.unfinished-gramps-import
DEMO_USAGE='Usage: ./run demo [FILE] [--keep DIRECTORY] [--encoding NAME]'

# Prints the absolute form of a path that the user gave, which need not exist.
users_file() { (cd "$called_from" && realpath -m -- "$1"); }

# Prints a string in double quotes, as JSON and --env-file read it.
double_quoted() {
  local text=${1//\\/\\\\}
  printf '"%s"' "${text//\"/\\\"}"
}

shell_quoted() {
  local quote="'\\''"
  if [[ $1 == *[^A-Za-z0-9_./-]* ]]; then printf "'%s'" "${1//\'/"$quote"}"; else printf %s "$1"; fi
}

# on_exit before|after COMMAND: adds to what use_scratch does on exit.
on_exit() {
  local trap
  eval "trap=($(trap -p EXIT))"
  # shellcheck disable=SC2064 # The commands are joined now.
  if [[ $1 == before ]]; then trap "$2; ${trap[2]}" EXIT; else trap "${trap[2]}; $2" EXIT; fi
}

# own_tree COMMAND ROOT ARGUMENTS...: replaces the shell with deploy/demo/own_tree.py.
own_tree() {
  PATH=$users_path GRAMPS_WEB_VERSION=$NEWEST_GRAMPS exec deploy/demo/gramps-web --own "$1" "$2" "$scratch/$1" "${@:3}"
}

# A signal is handled at once only while the shell waits for a background job.
interruptibly() {
  "$@" &
  wait $!
}

install_gramps() { PATH=$users_path GRAMPS_WEB_VERSION=$NEWEST_GRAMPS deploy/demo/gramps-web --install; }

holds_tree() { [[ -f $1/$KEPT_TREE/source.sha256 ]]; }

# claim_directory DIRECTORY: makes it private, and ours until the last of our processes ends.
claim_directory() {
  local lock is_new=''
  if [[ $1 == *[[:cntrl:]]* ]] || ! LC_ALL=C.UTF-8 grep -qax '.*' <<<"$1"; then
    die "the path of the directory must be UTF-8 text on one line."
  fi
  if [[ ! -e $1 ]]; then
    (umask 077 && mkdir -p "$1") 2>/dev/null || die "the directory $1 cannot be made."
    is_new=yes
  fi
  [[ -d $1 ]] || die "$1 is not a directory."
  [[ -O $1 && -r $1 && -w $1 ]] || die "the directory $1 must be your own, and writable."
  exec {lock}<"$1"
  flock --nonblock "$lock" || die "another ./run demo is using $1. Stop it first."
  holds_tree "$1" || [[ -z $(find "$1" -mindepth 1 -maxdepth 1 ! -name "$KEPT_DRAFT" -print -quit) ]] ||
    die "$1 holds other files. Name a new or empty directory for --keep."
  chmod 700 "$1"
  on_exit after "rm -rf $(shell_quoted "$1/$KEPT_DRAFT")"
  [[ -z $is_new ]] || on_exit after "rmdir --ignore-fail-on-non-empty $(shell_quoted "$1")"
}

# import_tree DIRECTORY FILE KIND ENCODING
import_tree() {
  local draft=$1/$KEPT_DRAFT
  install_gramps
  rm -rf "$draft"
  interruptibly own_tree import "$draft" "$2" --kind "$3" --encoding="$4"
  (umask 077 && sha256sum <"$2" >"$draft/source.sha256")
  mv -T "$draft" "$1/$KEPT_TREE"
  [[ ! -s $1/$KEPT_TREE/import-report.txt ]] || say "The whole report is in $1/$KEPT_TREE/import-report.txt"
}

# A write that has begun needs Gramps until it is done, so the server stops first.
stop_server() {
  trap '' INT TERM
  kill "$1" 2>/dev/null || true
  wait "$1" || true
}

# serve_demo SETTINGS WHAT ADVICE: runs the server until it is stopped, and says how to connect.
serve_demo() {
  local settings=$1 log=$scratch/server.log server url
  # An empty environment keeps the demo away from any real tree that the shell is set up for.
  in_background "$log" env -i MCP_PORT="${MCP_PORT:-}" "$GRAMPS_MCP_BINARY" --env-file "$settings"
  server=$!
  on_exit before "stop_server $server"
  await "$server" "$log" grep -qs 'Serving MCP at' "$log"
  url=$(sed -n 's/.*Serving MCP at //p' "$log")
  cat <<END

gramps-mcp is serving $2 at $url

Claude Code:
  claude mcp add --transport http gramps $url

VS Code:
  code --add-mcp '{"name":"gramps","type":"http","url":"$url"}'

Claude Desktop (in claude_desktop_config.json):
  {"mcpServers":{"gramps":{"command":$(double_quoted "$GRAMPS_MCP_BINARY"),"args":["stdio","--env-file",$(double_quoted "$settings")]}}}

$3

END
  tail -n +1 -f --pid="$server" "$log" &
  wait "$server"
}

# write_settings DIRECTORY BACKEND TREE USER PASSWORD
write_settings() (
  umask 077
  cat >"$1/demo.env" <<END
# ./run demo writes this file anew at each start.
GRAMPS_BACKEND_URL=$2
GRAMPS_MCP_TREES=$3
GRAMPS_MCP_TREE_${3^^}_USERNAME=$4
GRAMPS_MCP_TREE_${3^^}_PASSWORD=$5
GRAMPS_MCP_DATA_DIR=$(double_quoted "$1/data")
END
)

# gramps_answers URL_FILE: its port opens some seconds before that.
gramps_answers() {
  [[ -s $1 ]] || return
  (exec 3<>"/dev/tcp/127.0.0.1/$(sed 's/.*://' "$1")" && printf 'GET /ready HTTP/1.0\r\n\r\n' >&3 &&
    read -r -t 1 <&3) 2>/dev/null
}

demo_example() {
  local backend
  choose_binary
  use_scratch
  start_gramps "$NEWEST_GRAMPS" --trees example
  say "Starting Gramps Web and indexing its example tree (under a minute)"
  backend=$(gramps_url "$NEWEST_GRAMPS")
  await "${gramps_pid[$NEWEST_GRAMPS]}" "$scratch/gramps-$NEWEST_GRAMPS.log" gramps_answers "$scratch/$NEWEST_GRAMPS/url"
  write_settings "$scratch" "$backend" Example example-editor password
  serve_demo "$scratch/demo.env" "a throw-away copy of the Gramps example tree" \
    'Try: "Who were the children of Lewis Anderson Garner? Add a note to him."
Ctrl-C stops everything and discards the changes.'
}

# serve_own_tree DIRECTORY WHAT ADVICE
serve_own_tree() {
  install_gramps
  choose_binary
  say "Starting Gramps Web"
  own_tree serve "$1/$KEPT_TREE" >"$scratch/gramps.log" 2>&1 &
  await $! "$scratch/gramps.log" gramps_answers "$scratch/serve/url"
  write_settings "$1" "$(<"$scratch/serve/url")" Family assistant "$(<"$1/$KEPT_TREE/password")"
  serve_demo "$1/demo.env" "$2" "Try: \"Check my tree for mistakes, and tell me what to research next.\"
$3"
}

# demo_copy FILE KIND ENCODING
demo_copy() {
  use_scratch --on-disk # Its media files may not fit in memory.
  import_tree "$scratch" "$@"
  serve_own_tree "$scratch" "a throw-away copy of ${1##*/}" \
    "Ctrl-C stops everything and discards the changes. To keep them, start with --keep DIRECTORY."
}

# demo_kept DIRECTORY [FILE KIND ENCODING]
demo_kept() {
  local directory=$1 quoted
  quoted=$(shell_quoted "$directory")
  [[ -n $2 ]] || holds_tree "$directory" || die "$directory holds no kept tree. Name a file to import into it."
  use_scratch --on-disk
  claim_directory "$directory"
  if ! holds_tree "$directory"; then
    import_tree "$@"
  elif [[ -n $2 ]]; then
    [[ $(sha256sum <"$2") == "$(<"$directory/$KEPT_TREE/source.sha256")" ]] ||
      die "$directory holds a tree from another file, or from an earlier state of this one." \
        "Leave out the file to go on with that tree, or name a new directory."
    [[ -z $4 ]] || say "--encoding has no effect now. To import the file anew, name a new directory"
    say "${2##*/} is imported already. Going on with the kept tree and its changes"
  fi
  serve_own_tree "$directory" "the tree kept in $directory" \
    "Ctrl-C stops everything and keeps the changes. Gramps' account and its password are in demo.env there.
To go on later:  ./run demo --keep $quoted
To get a file:   ./run export $quoted family.gramps    (or .ged, or .gpkg with the media files)"
}

demo() {
  local file='' keep='' encoding='' kind=''
  while (($#)); do
    case $1 in
      -h | --help) echo "$DEMO_USAGE" && return ;;
      --keep=* | --encoding=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
      --keep | --encoding)
        [[ -n ${2:-} && $2 != --* ]] || die "$1 needs a value. $DEMO_USAGE"
        if [[ $1 == --keep ]]; then keep=$(users_file "$2"); else encoding=$2; fi
        shift
        ;;
      -* | '') die "unknown option \"$1\". $DEMO_USAGE" ;;
      *)
        [[ -z $file ]] || die "name one file, in quotes if its path has spaces. $DEMO_USAGE"
        file=$(users_file "$1")
        ;;
    esac
    shift
  done
  if [[ -n $file ]]; then
    require_readable "$file"
    kind=$(kind_of_tree "$file")
  fi
  [[ -z $encoding || $kind == ged ]] || die "--encoding is only for a GEDCOM file."
  if [[ -n $keep ]]; then
    demo_kept "$keep" "$file" "$kind" "$encoding"
  elif [[ -n $file ]]; then
    demo_copy "$file" "$kind" "$encoding"
  else
    demo_example
  fi
}

# export_tree DIRECTORY FILE
export_tree() {
  [[ $# == 2 && -n $1 && -n $2 ]] || die "name the directory of ./run demo --keep, and a new .ged, .gramps or .gpkg file."
  local directory file
  directory=$(users_file "$1")
  file=$(users_file "$2")
  holds_tree "$directory" || die "$directory holds no tree that ./run demo --keep has kept."
  [[ ${file,,} == *[^/].@(ged|gramps|gpkg) ]] || die "the name $2 must end with .ged, .gramps or .gpkg."
  [[ ! -e $file ]] || die "$file exists already. Name a new file."
  [[ -d ${file%/*}/ && -w ${file%/*}/ ]] || die "${file%/*}/ is not a directory that you can write to."
  install_gramps
  use_scratch --on-disk
  interruptibly own_tree export "$directory/$KEPT_TREE" "$file"
}
