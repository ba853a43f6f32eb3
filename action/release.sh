# shellcheck shell=bash
# Names the version, the platforms and the archives of a release. Source it.

version="$(sed -n 's/^version = "\([^"]*\)".*/\1/p' "$(dirname "${BASH_SOURCE[0]}")/../Cargo.toml")"

this_platform() {
  case "$(uname -s) $(uname -m)" in
    "Linux x86_64") echo linux-x86_64 ;;
    "Linux aarch64") echo linux-aarch_64 ;;
    "Darwin x86_64") echo osx-x86_64 ;;
    "Darwin arm64") echo osx-aarch_64 ;;
    MINGW*x86_64 | MSYS*x86_64) echo windows-x86_64 ;;
    *)
      echo "error: jmhmin has no ready binary for $(uname -sm). Build one with cargo install." >&2
      return 1
      ;;
  esac
}

program_name() {
  if [[ "$1" = windows-* ]]; then echo jmhmin.exe; else echo jmhmin; fi
}

archive_name() {
  if [[ "$1" = windows-* ]]; then echo "jmhmin-$version-$1.zip"; else echo "jmhmin-$version-$1.tar.gz"; fi
}

# Prints a file's checksum by an algorithm: md5, sha1 or sha256. Unlike sha256sum, OpenSSL is on all three systems.
checksum() {
  openssl dgst "-$1" -r <"$2" | cut -d ' ' -f 1
}
