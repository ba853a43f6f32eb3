# No job here has `rules`. A rule for merge requests would start a pipeline without your other jobs, and GitLab would
# then ignore whether your tests pass.
jmhmin:
  stage: test
  image: maven:3-eclipse-temurin-21
  variables:
    GIT_DEPTH: 0
    JMHMIN_PROJECT: .
    JMHMIN_RELEASE: https://github.com/YOUR_ORGANISATION/jmhmin/releases/download/v0.1.0
  before_script:
    - archive="jmhmin-0.1.0-linux-$(uname -m | sed s/aarch64/aarch_64/).tar.gz" bin="$(mktemp -d)"
    - (cd "$bin" && curl -fsSL -O "$JMHMIN_RELEASE/$archive" -O "$JMHMIN_RELEASE/SHA256SUMS" && grep -F "$archive" SHA256SUMS | sha256sum -c && tar -xzf "$archive")
    - export PATH="$bin:$PATH"
    # In a merge request's pipeline, and on the default branch, GitLab's variables name the base.
    - test -n "$CI_MERGE_REQUEST_IID" || test "$CI_COMMIT_BRANCH" = "$CI_DEFAULT_BRANCH" || base="origin/$CI_DEFAULT_BRANCH"
  script:
    - jmhmin check "./$JMHMIN_PROJECT" ${base:+"--base=$base"} --out .jmhmin-ci
  cache: { key: jmhmin-traces, paths: [.jmhmin-ci/trace, .jmhmin-ci/jmhmin.lock], when: always }
  artifacts:
    when: always
    expose_as: Performance
    paths: [.jmhmin-ci/check/summary.md]
    reports: { junit: .jmhmin-ci/check/junit.xml, codequality: .jmhmin-ci/check/code-quality.json }
