# shellcheck shell=bash
# Fetches the programs that the tests and linters need into a cache. Source it.

tools="${XDG_CACHE_HOME:-$HOME/.cache}/jmhmin-dev"

# Installs a conda-forge package once, and prints its prefix. Further arguments go to micromamba.
conda_package() {
  local prefix="$tools/${1//=/-}"
  if [ ! -e "$prefix/.complete" ]; then
    if ! command -v micromamba >/dev/null; then
      echo "error: $1 is missing. Install it, or install micromamba so that it can be fetched." >&2
      return 1
    fi
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@" >&2 || return 1
    touch "$prefix/.complete"
  fi
  echo "$prefix"
}

# Puts a program on the PATH, from the given package if it is not there yet.
need() {
  local program="$1" prefix
  shift
  if ! command -v "$program" >/dev/null; then
    prefix="$(conda_package "$@")" || return 1
    export PATH="$PATH:$prefix/bin"
  fi
}

# Fetches a jar, or another artifact, from Maven Central once, and prints its path.
maven_jar() {
  local folder="$tools/jars/${1//:/_}"
  if ! compgen -G "$folder/*" >/dev/null; then
    mkdir -p "$folder"
    (cd "$folder" && mvn --batch-mode --quiet org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy \
      "-Dartifact=$1" -DoutputDirectory=. >&2) || return 1
  fi
  compgen -G "$folder/*"
}

# Fetches a version of Maven itself from Maven Central once, and prints its home.
maven_distribution() {
  local home="$tools/apache-maven-$1" archive
  if [ ! -x "$home/bin/mvn" ]; then
    archive="$(maven_jar "org.apache.maven:apache-maven:$1:tar.gz:bin")" && tar -xzf "$archive" -C "$tools" || return 1
  fi
  echo "$home"
}

rust_target() {
  case "$1" in
    linux-x86_64) echo x86_64-unknown-linux-gnu ;;
    linux-aarch_64) echo aarch64-unknown-linux-gnu ;;
    osx-x86_64) echo x86_64-apple-darwin ;;
    osx-aarch_64) echo aarch64-apple-darwin ;;
    windows-x86_64) echo x86_64-pc-windows-gnu ;;
    *)
      echo "error: $1 is no platform. Name linux-x86_64, linux-aarch_64, osx-x86_64, osx-aarch_64 or windows-x86_64." >&2
      return 1
      ;;
  esac
}

# Installs Rust's standard library for a target, if it is missing.
need_rust_target() {
  [ -d "$(rustc --print target-libdir --target "$1")" ] || rustup target add "$1"
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs these Debian packages if a program is missing.
need_debian() {
  local program="$1"
  shift
  PATH="$PATH:/usr/sbin"
  if ! command -v "$program" >/dev/null; then
    as_root apt-get update --quiet=2
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install --quiet=2 --no-install-recommends "$@" >&2
  fi
}
