# Tells what kind of family tree a file holds, with no more than a bare system has. So the usual
# mistakes are refused before anything is installed or built.
# shellcheck shell=bash

unzipped() {
  if [[ $(od -A n -t x1 -N 2 "$1") == ' 1f 8b' ]]; then gzip -cd <"$1"; else cat "$1"; fi 2>/dev/null
}

# Without its zero bytes, the keywords of UTF-16 read as those of ASCII.
bare_text() { unzipped "$1" | tr -d '\0' 2>/dev/null; }

require_readable() {
  [[ -e $1 ]] || die "there is no file $1."
  [[ ! -d $1 ]] || die "$1 is a directory. Name a GEDCOM, .gramps or .gpkg file, or resume with --keep."
  [[ -f $1 && -r $1 ]] || die "$1 is not a file that you can read."
  [[ -s $1 ]] || die "$1 is empty."
}

# kind_of_tree FILE: prints ged, gramps or gpkg. It goes by the content, since names are often wrong.
kind_of_tree() (
  set +o pipefail # `head` ends its pipes early.
  export LC_ALL=C
  local start ends gedcom=$'^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[[:space:]]*0 +HEAD'
  local advice='Export a GEDCOM, .gramps or .gpkg file from your genealogy program.'
  if [[ $(unzipped "$1" | head -c 262 | tail -c 5 | tr -d '\0') == ustar ]]; then
    echo gpkg # It may be gigabytes, so damage is left for the unpacking to find.
    return
  fi
  unzipped "$1" >/dev/null || die "$1 is cut short or damaged: it cannot be unzipped."
  start=$(bare_text "$1" | head -c 1000)
  if [[ $start =~ $gedcom ]]; then
    ends=$(bare_text "$1" | tr '\r' '\n' | grep -a -c -E '^[[:space:]]*0 +TRLR' || true)
    ((ends > 0)) || die "$1 is cut short: it lacks GEDCOM's last line, \"0 TRLR\"."
    ((ends == 1)) || die "$1 is $ends GEDCOM files in one, and Gramps would read only the first."
    echo ged
  elif [[ $start == *'<database'* && $start == *gramps* ]]; then
    bare_text "$1" | tail -c 1000 | grep -a -q '</database>' || die "$1 is cut short: it lacks \"</database>\"."
    echo gramps
  else
    case ${start,,} in
      pk$'\3\4'*) die "$1 is a ZIP archive. If there is a GEDCOM file in it, unpack it and name that." ;;
      'sqlite format'*) die "$1 is a program's own database. $advice" ;;
      *'<html'* | *'<!doctype html'*) die "$1 is a web page, as a failed download leaves. $advice" ;;
      *) die "$1 is not a family tree: it begins neither with GEDCOM's \"0 HEAD\" nor as Gramps' files do. $advice" ;;
    esac
  fi
)
