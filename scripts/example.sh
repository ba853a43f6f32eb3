# shellcheck shell=bash
# Prepares a copy of the example in which a change has made one method slower. Source it.

# Commits a folder as the branch main, and then makes Tokenizer.fold compile its regex on every call.
commit_and_slow_down() {
  local file="$1/src/main/java/textkit/Tokenizer.java" slowed
  printf 'target\nbuild\n.gradle\n' >"$1/.gitignore"
  git -C "$1" init --quiet --initial-branch main
  git -C "$1" add .
  git -C "$1" -c user.name=example -c user.email= -c commit.gpgSign=false commit --quiet --message "The example"
  slowed="$(sed 's/MARKS.matcher(decomposed).replaceAll("")/decomposed.replaceAll(MARKS.pattern(), "")/' "$file")"
  echo "$slowed" >"$file"
}

copy_example() {
  mkdir -p "$1"
  cp -R "$(dirname "${BASH_SOURCE[0]}")"/../examples/textkit/{pom.xml,src} "$1"
}
