# A tag such as v0.1.0 starts a release. docs/installing.md lists the secrets that Maven Central needs.
name: Release
on: { push: { tags: ["v*"] } }
permissions: { contents: read }
defaults: { run: { shell: bash } }
env:
  JMHMIN_REPOSITORY: ${{ github.repository }}

jobs:
  build:
    strategy:
      matrix:
        include:
          - { platform: linux-x86_64, system: ubuntu-latest }
          - { platform: linux-aarch_64, system: ubuntu-latest }
          - { platform: windows-x86_64, system: ubuntu-latest }
          - { platform: osx-x86_64, system: macos-latest }
          - { platform: osx-aarch_64, system: macos-latest }
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - name: Compare the tag with the version
        run: |
          # shellcheck source=action/release.sh
          source action/release.sh
          test "$GITHUB_REF_NAME" = "v${version:?}"
      - run: scripts/build-binary ${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with: { name: "binary-${{ matrix.platform }}", path: target/binaries }

  package:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 17 }
      - uses: actions/download-artifact@v4
        with: { pattern: "binary-*", merge-multiple: true, path: target/binaries }
      - env:
          KEY: ${{ secrets.SIGNING_KEY }}
        run: |
          if [ -n "$KEY" ]; then
            gpg --batch --import <<<"$KEY"
            JMHMIN_SIGNING_KEY="$(gpg --list-secret-keys --with-colons | grep -m 1 ^fpr | cut -d : -f 10)"
            export JMHMIN_SIGNING_KEY
          fi
          scripts/package --prebuilt target/package linux-x86_64 linux-aarch_64 osx-x86_64 osx-aarch_64 windows-x86_64
      - uses: actions/upload-artifact@v4
        with: { name: package, path: target/package }

  test:
    needs: package
    strategy:
      fail-fast: false
      matrix: { system: [ubuntu-latest, ubuntu-24.04-arm, macos-15-intel, macos-latest, windows-latest] }
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 17 }
      - uses: actions/download-artifact@v4
        with: { name: package, path: target/package }
      - run: scripts/try-package target/package

  publish:
    needs: test
    runs-on: ubuntu-latest
    permissions: { contents: write }
    env:
      GH_TOKEN: ${{ github.token }}
      CENTRAL_TOKEN: ${{ secrets.CENTRAL_TOKEN }}
    steps:
      - uses: actions/download-artifact@v4
        with: { name: package }
      - run: zip -qr maven-repository.zip dev -x '*/maven-metadata.xml*'
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes archives/* maven-repository.zip
      - if: env.CENTRAL_TOKEN != ''
        run: |
          curl --fail-with-body --header "Authorization: Bearer $CENTRAL_TOKEN" --form bundle=@maven-repository.zip \
            'https://central.sonatype.com/api/v1/publisher/upload?publishingType=AUTOMATIC'
