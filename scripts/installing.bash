# shellcheck shell=bash
# What scripts/install and scripts/uninstall share.

# Ends the one line that we add to a file that is not ours.
readonly MARK='# Added by Understudy; its scripts/uninstall removes this line.'

all_users=false
dry_run=false

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

take_shared_option() {
  case $1 in
    --all-users) all_users=true ;;
    --dry-run) dry_run=true ;;
    -h | --help)
      usage
      exit 0
      ;;
    *) fail "there is no option $1; see --help" ;;
  esac
}

# Says what a command does, and runs it unless this is a dry run.
step() {
  if $dry_run; then
    echo "Would $1"
  else
    echo "${1^}"
    "${@:2}"
  fi
}

# Sets hadoop and site: the command, and the folder of site files that it reads.
find_hadoop() {
  hadoop=$(PATH=${HADOOP_HOME:+$HADOOP_HOME/bin:}$PATH command -v hadoop) ||
    fail "found no hadoop command, in \$HADOOP_HOME/bin or on the PATH"
  local variables
  variables=$("$hadoop" envvars) || fail "\`$hadoop envvars\` failed; this needs a working client of Hadoop 3"
  site=$(sed -n "s/^HADOOP_CONF_DIR='\(.*\)'$/\1/p" <<<"$variables")
  [[ -n $site && -f $site/core-site.xml ]] || fail "Hadoop's folder of site files, '$site', has no core-site.xml"
  site=$(realpath --no-symlinks "$site")
}

# Sets folder, which is all ours; hook, the file that Hadoop's scripts read; and receipt, which lists what we created.
choose_places() {
  if $all_users; then
    folder=$site/understudy-client
    hook=$site/shellprofile.d/understudy.sh
  else
    [[ -d ${HOME:-} ]] || fail "\$HOME is not a folder"
    folder=$HOME/.understudy-client
    hook=$HOME/.hadooprc
  fi
  receipt=$folder/receipt
}

has_receipt() {
  [[ -f $receipt ]]
}

# The path, or else the nearest folder above it that exists.
require_writable() {
  local path=$1
  while [[ ! -e $path ]]; do path=$(dirname "$path"); done
  [[ -w $path ]] || fail "$(id -un) may not write to $path; nothing was changed"
}

require_editable_hook() {
  [[ -f $hook || (! -e $hook && ! -L $hook) ]] || fail "$hook is not a file; nothing was changed"
  require_writable "$hook"
  require_writable "$(dirname "$(realpath -m "$hook")")"
}

is_hooked() {
  [[ -f $hook ]] && grep -qaF "$MARK" "$hook"
}

# Replaces the hook with a command's output, in one step. It keeps its owner, its mode, and any symbolic link to it.
rewrite_hook() {
  local file draft
  file=$(realpath "$hook")
  draft=$(mktemp "$file.XXXXXX")
  if ! { "$@" >"$draft" && cp --attributes-only --preserve=mode,ownership "$file" "$draft" && mv "$draft" "$file"; }; then
    rm -f "$draft"
    fail "could not rewrite $hook, which is as it was"
  fi
}

remove_switch() {
  rm -f "$folder/switch/"{,cluster-}{mapred,yarn,hdfs}-site.xml{,.draft}
  rmdir --ignore-fail-on-non-empty "$folder/switch"
}
